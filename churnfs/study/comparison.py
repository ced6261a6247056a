"""Tables, significance tests and figures that compare the methods of a study."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from html import escape
from math import floor, log2
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.utils import check_scalar

from .._utils.checks import abbreviate_list, check_choice, check_names
from .._utils.files import write_file_set
from ..tables.datasets import CATALOGUE
from . import statistics
from .typeset import Table, disable_mathjax, format_mean_and_deviation

DEFAULT_MEASURES = ["gap", "error", "accuracy", "fitness", "n_selected"]
LOWER_IS_BETTER = {"gap", "error", "value", "fitness", "n_selected", "evaluations", "seconds"}
LOWER_IS_BETTER |= {"evaluations_to_optimum", "fpr", "weighted_fpr", "mae", "rmse", "rae", "rrse"}
MANIFEST_NAME = "comparison.json"  # lists the files of a saved comparison
MAX_BUDGET_RATIO = 1.05  # of the most evaluations to the fewest, for budgets to count as equal


def compare(
    rows: pd.DataFrame,
    measures: Iterable[str] | None = None,
    *,
    control: str | None = None,
    higher_is_better: bool | None = None,
    alpha: float = 0.05,
) -> Comparison:
    """Compare methods by their means, ranks and significance tests.

    Parameters
    ----------
    rows : DataFrame
        A row for each run, with `dataset`, `method` and `run`, as `run_study`, `run_benchmark` and
        `run_functions` give. Data sets with the same value in a column `table` count only once in
        Friedman's test.
    measures : str or list of str, default=None
        The columns to compare; the first is drawn in the critical-difference diagram. None takes
        a benchmark's `gap`, or a study's test `accuracy` and `fitness`; and `n_selected`.
    control : str, default=None
        The method that each of the others is tested against. None takes the first.
    higher_is_better : bool, default=None
        None means False for the built-in costs, errors, sizes and times, and otherwise True.
    alpha : float, default=0.05
        The significance level.

    Returns
    -------
    Comparison
        It displays in a notebook, and its `save` writes LaTeX, CSV and PDF files.

    Examples
    --------
    >>> rows = pd.DataFrame({"dataset": "d", "method": ["a", "b"] * 2, "run": [0, 0, 1, 1]})
    >>> rows["accuracy"] = [0.91, 0.85, 0.93, 0.89]
    >>> compare(rows).tables["accuracy"].cells.to_numpy()
    array([['0.920 ± 0.014', '0.870 ± 0.028']], dtype=object)
    """
    rows = _validate_rows(rows)
    if measures is None:
        available = [name for name in DEFAULT_MEASURES if name in rows and rows[name].notna().any()]
        measures = [name for name in available if not (name == "fitness" and "gap" in available)]
    numeric = rows.select_dtypes(["number", "bool"]).dropna(axis=1, how="all").columns
    measures = check_names("measure", measures, numeric)
    control = rows.method.iloc[0] if control is None else str(control)
    check_choice("control", control, rows.method.unique())
    check_scalar(alpha, "alpha", Real, min_val=0, max_val=1, include_boundaries="neither")
    directions = {
        name: name not in LOWER_IS_BETTER if higher_is_better is None else higher_is_better
        for name in measures
    }
    return Comparison(rows.astype(dict.fromkeys(measures, float)), directions, control, alpha)


def _validate_rows(rows: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(rows, pd.DataFrame) or not {"dataset", "method", "run"} <= set(rows):
        raise ValueError("rows must be a DataFrame with the columns dataset, method and run.")
    if rows.empty:
        raise ValueError("rows is empty: there are no runs to compare.")
    rows = rows.reset_index(drop=True).astype({"dataset": str, "method": str}).infer_objects()
    tables = rows.dataset.map(lambda name: CATALOGUE.get(name, {}).get("same_rows_as", name))
    rows["table"] = rows.get("table", tables).fillna(tables)
    if "classifier" in rows and rows.classifier.nunique() > 1:
        rows["dataset"] += (" (" + rows.classifier + ")").fillna("")
    if "seed" in rows:  # run 0 of one seed has a different split from run 0 of the next
        rows["run"] = rows.groupby(["seed", "run"], dropna=False).ngroup()
    duplicates = rows[rows.duplicated(["dataset", "method", "run"])]
    if len(duplicates):
        method, dataset = duplicates[["method", "dataset"]].iloc[0]
        raise ValueError(
            f"Method {method!r} has the same run twice on {dataset!r}. If rows contains several "
            "studies, select one, or give their methods distinct labels."
        )
    return rows


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The tables, tests and figures that `compare` returns.

    Parameters
    ----------
    rows : DataFrame
        The runs.
    higher_is_better : dict
        For each measure, whether higher values are better.
    control : str
        The method that each of the others is tested against.
    alpha : float
        The significance level.

    Attributes
    ----------
    tables : dict of Table
        For each measure: its means and deviations, "<measure>-wilcoxon" and "<measure>-ranks".
    figures : dict of Figure
        Those of "critical-difference", "convergence", "success" and "size" that the rows allow.
    notes : list of str
        The budget, and the limitations of the tests.

    Examples
    --------
    >>> from churnfs.study.published import stored_results
    >>> comparison = compare(stored_results("aco_rsa"), "fitness", control="aco-rsa")
    >>> comparison.wilcoxon("fitness").query("method == 'random'").outcome.unique().tolist()
    ['win', 'tie']
    """

    rows: pd.DataFrame
    higher_is_better: dict[str, bool]
    control: str
    alpha: float

    def summary(self, measure: str, statistic: str = "mean") -> pd.DataFrame:
        """Aggregate `measure` over the runs: a row for each data set, a column for each method."""
        rows = self.rows
        table = rows.groupby(["dataset", "method"])[measure].agg(statistic).unstack()
        return table.loc[rows.dataset.unique(), rows.method.unique()]

    @property
    def paired(self) -> bool:
        """Whether a run's methods share a split. On a landscape or a function they share none."""
        return "optimum" not in self.rows and "error" not in self.rows

    def wilcoxon(self, measure: str) -> pd.DataFrame:
        """Test the control against each other method on each data set, and give its outcome."""
        check_choice("measure", measure, self.higher_is_better)
        tests = []
        for dataset, runs in self.rows.dropna(subset=measure).groupby("dataset", sort=False):
            scores = runs.pivot(index="run", columns="method", values=measure)
            scores = scores if self.higher_is_better[measure] else -scores
            for method in runs.method.unique():
                if self.control in scores and method != self.control:
                    sign, p = statistics.run_wilcoxon_test(
                        scores[self.control], scores[method], self.paired
                    )
                    outcome = "tie" if p >= self.alpha else "win" if sign > 0 else "loss"
                    tests.append((dataset, method, p, outcome))
        return pd.DataFrame(tests, columns=["dataset", "method", "p", "outcome"])

    def ranks(self, measure: str) -> pd.DataFrame:
        """Rank the methods on each independent table, by their mean rank on its data sets.

        Methods without the measure are dropped, and then data sets that lack some method.
        """
        check_choice("measure", measure, self.higher_is_better)
        means = self.summary(measure).dropna(axis=1, how="all").dropna()
        if means.empty:
            return means
        means = means.round(statistics.TIE_DECIMALS)
        by_dataset = statistics.rank_methods(means, self.higher_is_better[measure])
        table_by_dataset = self.rows.groupby("dataset").table.first()
        return statistics.rank_methods(by_dataset.groupby(table_by_dataset, sort=False).mean())

    @cached_property
    def tables(self) -> dict[str, Table]:
        """The tables, by name."""
        tables = {}
        for measure in self.higher_is_better:
            tables[measure] = self._make_means_table(measure)
            if len(tests := self.wilcoxon(measure)):
                tables[f"{measure}-wilcoxon"] = self._make_wilcoxon_table(measure, tests)
            if min((ranks := self.ranks(measure)).shape) > 1:
                tables[f"{measure}-ranks"] = self._make_ranks_table(measure, ranks)
        return tables

    def _make_means_table(self, measure: str) -> Table:
        means, deviations = self.summary(measure), self.summary(measure, "std")
        signed_means = means.round(statistics.TIE_DECIMALS) * (
            1 if self.higher_is_better[measure] else -1
        )
        cells = means.apply(
            lambda row: format_mean_and_deviation(row, deviations.loc[row.name]), axis=1
        )
        runs = self.rows.groupby(["dataset", "method"], sort=False)[measure]
        best_label = "highest" if self.higher_is_better[measure] else "lowest"
        title = (
            f"{measure}: mean ± standard deviation over the runs, with the {best_label} in bold."
        )
        bold = signed_means.eq(signed_means.max(axis=1), axis=0)
        return Table(title, runs.agg(mean="mean", std="std", runs="count"), cells, bold)

    def _make_wilcoxon_table(self, measure: str, tests: pd.DataFrame) -> Table:
        counts = pd.crosstab(tests.method, tests.outcome)
        counts = counts.reindex(index=tests.method.unique(), columns=["win", "tie", "loss"])
        cells = counts.fillna(0).astype(int).astype(str).rename_axis(index="against", columns=None)
        title = (
            f"{measure}: the data sets on which {self.control} wins, ties and loses, by Wilcoxon's "
            f"{'signed-rank' if self.paired else 'rank-sum'} test at the {self.alpha:g} level."
        )
        return Table(title, tests.set_index("dataset"), cells)

    def _make_ranks_table(self, measure: str, ranks: pd.DataFrame) -> Table:
        friedman = statistics.friedman(ranks)
        numbers = friedman.ranks.sort_values(kind="stable").to_frame("rank")
        cells = numbers.map("{:.2f}".format).set_axis(["mean rank"], axis=1)
        title = f"{measure}: mean ranks on {len(ranks)} independent data sets."
        if ranks.shape[1] > 2:
            title += f" Friedman's test gives p = {friedman.p:.2g}."
        if self.control in ranks:
            holm = statistics.holm(ranks, self.control, alpha=self.alpha)
            numbers = numbers.join(holm.drop(columns="rank"))
            cells["Holm's p"] = holm.adjusted_p.map("{:.2g}".format)
            cells[f"{self.control} is"] = holm.outcome.replace(
                "no clear difference", "not distinct"
            )
        return Table(title, numbers.assign(friedman_p=friedman.p), cells.fillna(""))

    @cached_property
    def figures(self) -> dict[str, Any]:
        """The figures, by name."""
        from . import figures  # matplotlib is slow to import

        rows, by_name = self.rows, {}
        ranks = self.ranks(next(iter(self.higher_is_better)))
        if len(ranks) and ranks.shape[1] > 1:
            diagram = figures.plot_critical_difference(ranks.mean(), len(ranks), self.alpha)
            by_name["critical-difference"] = diagram
        if "trace" in rows:
            searches = rows[rows.trace.map(lambda x: pd.api.types.is_list_like(x) and len(x) > 0)]
            if len(searches):
                by_name["convergence"] = figures.plot_convergence(searches)
                by_name["success"] = figures.plot_success_rate(searches)
        score = "accuracy" if "accuracy" in rows else "score"
        if {score, "n_selected"} <= set(rows):
            by_name["size"] = figures.plot_score_and_size(rows, score)
        return by_name

    @cached_property
    def notes(self) -> list[str]:
        """The evaluation budgets, and the limitations of the tests."""
        # Under the null hypothesis, n wins out of n have a two-sided p-value of 2 ** (1 - n).
        min_sample_size = floor(1 - log2(self.alpha)) + 1
        notes = self._describe_budgets()
        n_tables = len(self.ranks(next(iter(self.higher_is_better))))
        if n_tables < min_sample_size:
            notes.append(
                f"There are too few independent data sets ({n_tables}) for the ranks and "
                f"Friedman's test to mean much: it takes {min_sample_size} straight wins "
                "to be significant."
            )
        n_runs = self.rows.groupby(["dataset", "method"]).size().min()
        if n_runs < min_sample_size:
            notes.append(f"There are too few runs ({n_runs}) to trust a tie in Wilcoxon's test.")
        if self.paired:
            notes.append(
                "A data set's runs share rows, so Wilcoxon's test speaks of other splits of these "
                "rows, and not of new rows."
            )
        return notes

    def _describe_budgets(self) -> list[str]:
        if "evaluations" not in self.rows or not (self.rows.evaluations > 0).any():
            return []
        searches = self.rows[self.rows.evaluations > 0]
        budgets = searches.groupby("method", sort=False).evaluations.mean()
        if budgets.max() <= MAX_BUDGET_RATIO * budgets.min():
            return [f"The budgets are equal: {budgets.mean():,.0f} evaluations in a run."]
        counts = abbreviate_list(
            [f"{method} {count:,.0f}" for method, count in budgets.items()], 20
        )
        return [f"The budgets are not equal. Mean evaluations in a run: {counts}."]

    def save(self, folder: str | Path) -> list[Path]:
        """Write each table as .tex and .csv, each figure as .pdf, and the notes as notes.txt.

        Parameters
        ----------
        folder : str or Path
            It is created if necessary. Files of the same names are replaced, and the unedited files
            of an earlier comparison, which comparison.json lists, are removed.

        Returns
        -------
        list of Path
            The files.
        """
        contents = {"notes.txt": "".join(f"{note}\n" for note in self.notes).encode()}
        for name, table in self.tables.items():
            stem = re.sub(r"[^\w-]", "_", name)
            contents[f"{stem}.tex"] = table.to_latex().encode()
            contents[f"{stem}.csv"] = table.to_csv()
        for name, figure in self.figures.items():
            contents[f"{name}.pdf"] = figure.to_bytes("pdf")
        return sorted(write_file_set(Path(folder).expanduser(), contents, MANIFEST_NAME, {}))

    def __repr__(self) -> str:
        return "\n\n".join([*self.notes, *map(repr, self.tables.values())])

    def _repr_html_(self) -> str:
        parts = [disable_mathjax(f"<p>{escape(note)}</p>") for note in self.notes]
        parts += [table._repr_html_() for table in self.tables.values()]
        for name, figure in self.figures.items():
            source = "data:image/png;base64," + b64encode(figure.to_bytes("png")).decode()
            parts.append(f'<p><img alt="The {name} figure" src="{source}"></p>')
        return "\n".join(parts)
