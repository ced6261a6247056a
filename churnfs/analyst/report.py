"""A recommendation in words: a summary for the terminal, and a page to pass on."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from ..fitness.models import MODELS
from ..selectors.screening import bin_column
from ..tables.schema import infer_column_type, is_numeric
from .recommendation import Recommendation

# The bands that Nogueira and others suggest for their index: poor, intermediate and excellent.
STABILITY_WORDS = {0.75: "much the same", 0.4: "partly the same", -np.inf: "largely different"}
BARS = 6  # for one feature; more would not fit a phone


def summarise(recommendation: Recommendation) -> list[str]:
    """Give the answer in plain sentences, the headline first.

    Parameters
    ----------
    recommendation : Recommendation
        The result of `recommend`.

    Returns
    -------
    list of str
        The sentences.

    Examples
    --------
    >>> from churnfs import load_dataset, recommend
    >>> summarise(recommend(*load_dataset("telco"), size=3))[1]
    'Keep 3 of the 19 usable features.'
    """
    evaluation = recommendation.evaluation
    scores = evaluation.scores.xs("roc_auc", level=1).round(3)
    selected, of_all = scores.value["selected"], scores.value["all"]
    tested = _describe_test_rows(recommendation)
    if not recommendation.selected and evaluation.all_beat_chance:
        return [
            "No short list beats chance, although all the features together do.",
            f"{tested}, the list's ROC-AUC is {selected:.2f}, against {of_all:.2f} for all "
            "usable features. Try a larger `size`, or fewer features in `keep`.",
        ]
    if not recommendation.selected:
        return [
            "There is no signal: nothing beats chance.",
            f"{tested}, the best features ranked churners no better than guessing could "
            f"(ROC-AUC {selected:.2f}; guessing gets 0.50). No features are recommended.",
            "The features may say nothing about churn, or there may be too few rows to tell.",
        ]

    low, high = scores.low["difference"], scores.high["difference"]
    verdict = "too small to tell from zero"
    if high < 0:
        verdict = "a measurable cost"
    elif low > 0:
        verdict = "a measurable gain"
    stability = recommendation.stability()
    similarity = next(words for least, words in STABILITY_WORDS.items() if stability >= least)
    return [
        f"Call the riskiest tenth of your customers, and you reach {evaluation.gains[0.1]:.0%} of "
        "those who will leave.",
        f"Keep {len(recommendation.selected)} of the {len(recommendation.audit.usable)} usable "
        "features.",
        *_describe_dominant_feature(recommendation),
        f"{tested}, {MODELS[recommendation.options.model]} on the short list scores a ROC-AUC of "
        f"{selected:.3f}, against {of_all:.3f} on all usable features. The difference is "
        f"{selected - of_all:+z.3f} ({low:+z.3f} to {high:+z.3f}): {verdict}.",
        f"Other samples of customers give {similarity} features (stability {stability:z.2f}).",
    ]


def _describe_test_rows(recommendation: Recommendation) -> str:
    rows = "rows" if recommendation.layout.n_customers < len(recommendation.y) else "customers"
    when = " of the latest period" if recommendation.layout.time else ""
    tested = f"{recommendation.evaluation.n_rows:,} {rows}{when}"
    if len(recommendation.splits) == 1:
        return f"On {tested} that took no part in the choice"
    return f"Cross-validated on {tested}, with the choice made afresh in each fold"


def _describe_dominant_feature(recommendation: Recommendation) -> list[str]:
    alternative = recommendation.alternative
    if alternative is None:
        return []
    with_it, without = (
        each.evaluation.scores.value["selected", "roc_auc"]
        for each in (recommendation, alternative)
    )
    name, *copies = recommendation.dominant
    also = f" (and its near-copies {', '.join(map(repr, copies))})" if copies else ""
    instead = f"keep {', '.join(map(repr, alternative.selected))}"
    return [
        f"Caution: {name!r} carries much of the score. The ROC-AUC is {with_it:.3f} with it, and "
        f"{without:.3f} without it{also}. No statistic can tell a leak from a good predictor, so "
        "check that it is known before a customer leaves. If it is not, `drop` it; then "
        f"{instead if alternative.selected else 'nothing beats chance'}."
    ]


def write_pipeline_code(recommendation: Recommendation, source: dict[str, Any]) -> str:
    """Write Python that puts the selection in a scikit-learn pipeline."""
    arguments = ", ".join(f"{key}={value!r}" for key, value in source.items() if value is not None)
    flexible = recommendation.selection.flexible
    lines = [
        "from churnfs import TableModel, read_table",
        "from sklearn.compose import ColumnTransformer",
        "from sklearn.pipeline import make_pipeline",
        "",
        *([f"X, y = read_table({arguments})"] if source else []),
        f"features = {recommendation.selected!r}",
        'select = ColumnTransformer([("keep", "passthrough", features)])',
        'select.set_output(transform="pandas")',
        f"model = TableModel({recommendation.options.model!r}, flexible={flexible})",
        "pipeline = make_pipeline(select, model).fit(X, y)",
    ]
    return "\n".join(lines)


def compute_churn_rates(column: pd.Series, y: pd.Series) -> pd.Series:
    """Return the churn rate in each bin of a feature, labelled by the values in the bin."""
    column = infer_column_type(column)
    bins = bin_column(column, BARS)
    numeric = is_numeric(column)
    labels = [_describe_bin(values, numeric) for _, values in column.groupby(bins)]
    rates = y.groupby(bins).mean().set_axis(labels)
    return rates if numeric else rates.sort_values(ascending=False, kind="stable")


def _describe_bin(values: pd.Series, numeric: bool) -> str:
    if values.isna().all():
        return "empty"
    if not numeric:
        return (
            str(values.iloc[0]) if values.astype(str).nunique(dropna=False) == 1 else "all others"
        )
    ends = dict.fromkeys(_format_value(value) for value in (values.min(), values.max()))
    return " to ".join(ends)


def _format_value(value: Any) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value.date())
    if pd.api.types.is_number(value) and not pd.api.types.is_bool(value):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)


def render_page(recommendation: Recommendation, source: dict[str, Any], notes: list[str]) -> str:
    """Write the report as one HTML page that needs no network."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    # Differences are taken after rounding, so that the figures on the page add up.
    contributions = recommendation.contributions().round({"roc_auc": 3})
    contributions["adds"] = np.diff(contributions.roc_auc, prepend=0.5)
    X, y = recommendation.X, recommendation.y
    return environment.get_template("report.html").render(
        r=recommendation,
        name=source.get("path", "your table"),
        summary=summarise(recommendation),
        cautions=_describe_dominant_feature(recommendation),
        contributions=contributions,
        rates={name: compute_churn_rates(X[name], y) for name in recommendation.selected},
        notes=[*notes, *recommendation.layout.notes],
        code=write_pipeline_code(recommendation, source),
    )
