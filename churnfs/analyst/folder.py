"""A report's directory: writing its three files without harming any other."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.files import compute_sha256, finish_file_set, read_hashes, write_file_set
from ..io import ParsedFile, spreadsheet
from ..io.new_rows import describe_types
from ..io.text import to_text
from .recommendation import Recommendation
from .report import render_page, summarise

TABLE, PAGE, SELECTION = "selected.csv", "report.html", "selection.json"
FORMAT = "churnfs selection 2"
READABLE_FORMATS = ("churnfs selection 1", FORMAT)


def write_report(
    recommendation: Recommendation, out: str | Path = "report", export: ParsedFile | None = None
) -> list[Path]:
    """Write selected.csv, report.html and selection.json, or if interrupted keep the earlier ones.

    Parameters
    ----------
    recommendation : Recommendation
        The result of `recommend`.
    out : str or Path, default="report"
        The directory. An earlier report in it is replaced only if its files are unedited.
    export : ParsedFile, default=None
        The file that the table came from, so that its cells are written as they were typed.

    Returns
    -------
    list of Path
        The three files.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from churnfs import load_dataset, recommend
    >>> with TemporaryDirectory() as directory:
    ...     files = write_report(recommend(*load_dataset("telco")), directory)
    >>> [file.name for file in files]
    ['selected.csv', 'report.html', 'selection.json']
    """
    X, y = recommendation.X, recommendation.y
    export = export or ParsedFile(X, y, X, describe_types(X), X.attrs.get("notes", []), {})
    directory = check_output(out, export.source.get("path"))
    source = dict(export.source)
    if source:  # whoever gets the report need not learn our paths
        source["path"] = Path(source["path"]).name

    identifier = recommendation.layout.identifier
    names = dict.fromkeys(([identifier] if identifier else []) + recommendation.selected)
    cells = pd.concat([*(to_text(export.cells[name]) for name in names), to_text(y)], axis=1)
    contents = {
        TABLE: spreadsheet.to_csv(cells),
        PAGE: render_page(recommendation, source, export.notes).encode(),
    }
    result = _serialise_recommendation(recommendation) | {
        "types": {name: export.types[name]._asdict() for name in recommendation.selected},
        "notes": [*export.notes, *recommendation.layout.notes],
        "settings": source
        | {
            "model": recommendation.options.model,
            "flexible": recommendation.selection.flexible,
            "seed": recommendation.options.seed,
        },
        "format": FORMAT,
    }
    return write_file_set(directory, contents, SELECTION, result)


def _serialise_recommendation(recommendation: Recommendation) -> dict[str, Any]:
    evaluation, layout = recommendation.evaluation, recommendation.layout
    curve = recommendation.selection.curve
    without = None
    if alternative := recommendation.alternative:
        without = {"dropped": list(recommendation.dominant), "selected": alternative.selected}
        without |= {"scores": _serialise_scores(alternative)}  # type: ignore[dict-item]
    return {
        "selected": recommendation.selected,
        "set_aside": recommendation.set_aside,
        "reasons": recommendation.audit.reasons,
        "remarks": recommendation.audit.remarks,
        "signal": bool(recommendation.selected),
        "summary": summarise(recommendation),
        "scores": _serialise_scores(recommendation),
        "without_dominant": without,
        "columns": recommendation.contributions().to_dict("index"),
        "sizes": [
            {"size": size, "columns": curve.index[:size].tolist(), "roc_auc": score}
            for size, score in enumerate(curve, start=1)
        ],
        "stability": {
            "index": recommendation.stability(),
            "chosen": recommendation.share_chosen().to_dict(),
        },
        "identifier": layout.identifier,
        "time": layout.time,
        "rows": {
            "all": len(recommendation.y),
            "test": evaluation.n_rows,
            "customers": layout.n_customers,
        },
    }


def _serialise_scores(recommendation: Recommendation) -> dict[str, Any]:
    scores = recommendation.evaluation.scores
    by_list = {name: scores.loc[name].to_dict("index") for name in scores.index.unique(0)}
    return by_list | {"majority_rate": recommendation.evaluation.majority_rate}


def read_selection(directory: str | Path) -> dict[str, Any]:
    """Read a report's selection.json, from this or any earlier release."""
    file = Path(directory).expanduser() / SELECTION
    finish_file_set(file.parent, SELECTION)
    if not file.is_file():
        raise FileNotFoundError(f"{directory} is not a report: it has no {SELECTION}.")
    try:
        selection = json.loads(file.read_bytes())
        file_format = selection["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{file} is damaged, or was not made by churnfs.") from error
    if file_format not in READABLE_FORMATS:
        raise ValueError(f"{file} has the format {file_format!r}. Upgrade churnfs to read it.")
    if "reasons" not in selection:  # earlier releases stored only "reason: explanation"
        messages = selection["set_aside"].items()
        selection["reasons"] = {name: message.partition(":")[0] for name, message in messages}
    return selection


def check_output(out: str | Path, source: str | Path | None = None) -> Path:
    """Refuse a directory in which a report would replace its input, or a file of the user.

    Parameters
    ----------
    out : str or Path
        The directory, which need not exist.
    source : str or Path, default=None
        The input file.

    Returns
    -------
    Path
        The directory.

    Examples
    --------
    >>> check_output("new report").name
    'new report'
    """
    directory = Path(out).expanduser()
    nearest = next(filter(Path.exists, [directory, *directory.absolute().parents]))
    if not nearest.is_dir():
        raise NotADirectoryError(f"{directory} is not a directory, and cannot be made one.")
    finish_file_set(directory, SELECTION)
    hashes = read_hashes(directory / SELECTION)
    for path in filter(Path.exists, (directory / name for name in (TABLE, PAGE, SELECTION))):
        if source and path.resolve() == Path(source).expanduser().resolve():
            raise FileExistsError(f"Cannot overwrite {path}: it is the input. Set another `out`.")
        if path.name == SELECTION and hashes:
            continue
        if hashes.get(path.name) != compute_sha256(path.read_bytes()):
            cause = f"its SHA-256 does not match {SELECTION}" if hashes else "it is not in a report"
            raise FileExistsError(
                f"Cannot overwrite {path}: {cause}. Move it, or set another `out`."
            )
    return directory
