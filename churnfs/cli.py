"""The `churnfs` command. It imports the heavy libraries late, so that `--help` is quick."""

import argparse
import io
import sys
import warnings
from pathlib import Path
from typing import Any, NoReturn

from ._utils.resources import NOTEBOOKS, list_notebooks

FORMATS = "CSV or TSV (also .zip or .gz), Excel, Parquet or ARFF"
READING_OPTIONS = ("positive", "sheet", "decimal", "dates", "encoding")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"churnfs: {message} (see {self.prog} --help)\n")


def _make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="churnfs", description="Feature selection for churn prediction.")
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, description: str) -> Any:
        # An option that is not given is not passed on, so each default is written only once.
        unset = argparse.SUPPRESS
        return commands.add_parser(
            name, help=description, description=description, argument_default=unset
        )

    add_option = add_command("select", "choose features from a file of customers").add_argument
    add_option("path", metavar="FILE", help=FORMATS)
    add_option(
        "--target", required=True, metavar="COLUMN", help="says who churned, or on what date"
    )
    add_option(
        "--positive", metavar="LABEL", help="the label that means churn, if that is not plain"
    )
    add_option("--id", metavar="COLUMN", help="identifies the customer (default: look for one)")
    add_option("--time", metavar="COLUMN", help="the snapshot date (default: look for one)")
    add_option("--out", metavar="DIR", help="where the report goes (default: report)")
    add_option("--model", choices=["boosting", "logistic", "knn"], help="default: boosting")
    list_option: dict[str, Any] = {"action": "extend", "nargs": "+", "metavar": "COLUMN"}
    add_option("--keep", **list_option, help="always select these, even if the audit objects")
    add_option("--drop", **list_option, help="never select these")
    add_option("--size", type=int, metavar="N", help="recommend exactly this many features")
    add_option("--seed", type=int, help="default: 0")
    add_option("--population", type=int, metavar="N", help="of the search for knn (default: 20)")
    add_option("--iterations", type=int, metavar="N", help="of the search for knn (default: 50)")
    _add_reading_options(add_option)

    add_option = add_command("predict", "rank new customers by their risk of churn").add_argument
    add_option("report", metavar="REPORT", help="the directory that `churnfs select` wrote")
    add_option("new", metavar="FILE", help=f"the new customers: {FORMATS}")
    add_option("--out", metavar="FILE", default="risks.csv", help="default: risks.csv")
    add_option("--id", metavar="COLUMN", help="identifies the customer (default: the report's)")
    _add_reading_options(add_option)

    add_option = add_command("notebooks", "copy the notebooks into a directory").add_argument
    add_option("directory", metavar="DIR")
    add_option("--no-solutions", action="store_true", help="leave the solutions out")

    description = (
        "mark submitted notebooks with nbgrader, which runs them, and print the marks as CSV"
    )
    add_command("mark", description).add_argument("directory", metavar="DIR")
    return parser


def _add_reading_options(add_option: Any) -> None:
    add_option("--sheet", help="the sheet, if several could be meant")
    add_option("--decimal", choices=[".", ","], metavar="MARK", help="'.' or ',', if ambiguous")
    add_option("--dates", choices=["day-first", "month-first", "year-first"], help="if ambiguous")
    add_option("--encoding", help="if not UTF-8, UTF-16 or Windows-1252")


def _run_select(path: str, target: str, out: str = "report", **options: Any) -> None:
    from .analyst import read_export, recommend, write_report
    from .analyst.folder import check_output
    from .analyst.report import summarise

    check_output(out, path)
    reading = {name: options.pop(name) for name in READING_OPTIONS if name in options}
    export = read_export(path, target, **reading)
    recommendation = recommend(export.X, export.y, **options)
    files = write_report(recommendation, out, export)

    for note in [*export.notes, *recommendation.layout.notes]:
        print(note)
    for name, reason in recommendation.set_aside.items():
        print(f"Set aside {name!r}: {reason}.")
    for name, remark in recommendation.audit.remarks.items():
        print(f"Note on {name!r}: {remark}.")
    headline, advice, *details = summarise(recommendation)
    print("", headline, advice, sep="\n")
    for name in recommendation.selected:
        print(f"  {name!r}")
    print(*details, "", f"Wrote {', '.join(map(str, files))}.", sep="\n")


def _run_predict(**options: Any) -> None:
    from .analyst import predict

    with warnings.catch_warnings(action="ignore"):  # the notes are printed below
        risks = predict(**options)
    for note in risks.attrs["notes"]:
        print(note)
    print(f"Wrote the risks of {len(risks):,} rows to {options['out']}.")


def _copy_notebooks(directory: str, no_solutions: bool = False) -> None:
    names = list_notebooks()
    if no_solutions:
        names = [name for name in names if not name.startswith("solutions/")]
    copies = {
        Path(directory).expanduser() / name: (NOTEBOOKS / name).read_bytes() for name in names
    }
    for copy, content in copies.items():
        if copy.exists() and copy.read_bytes() != content:
            raise FileExistsError(
                f"{copy} differs from the original, so nothing was copied. Choose another DIR."
            )
    for copy, content in copies.items():
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
    print(f"{len(copies)} notebooks are in {directory}. Open them with: jupyter lab {directory}")


def _mark_submissions(directory: str) -> None:
    from churnfs_course.marking import mark_submissions

    from .io.spreadsheet import to_csv

    marks = to_csv(mark_submissions(Path(directory).expanduser())).decode("utf-8-sig")
    print(*marks.splitlines(), sep="\n")


def main(arguments: list[str] | None = None) -> int:
    """Run the command. Return the exit status: 0, or 1 for an error, or 130 after Ctrl-C."""
    options = vars(_make_parser().parse_args(arguments))
    commands: dict[str, Any] = {
        "select": _run_select,
        "predict": _run_predict,
        "notebooks": _copy_notebooks,
        "mark": _mark_submissions,
    }
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show
    try:
        commands[options.pop("command")](**options)
    except KeyboardInterrupt:
        print("churnfs: stopped.", file=sys.stderr)
        return 130
    except Exception as error:
        kind = (
            ""
            if isinstance(error, ValueError | OSError | ImportError)
            else f"{type(error).__name__}: "
        )
        print("churnfs:", *f"{kind}{error}".splitlines(), file=sys.stderr)
        return 1
    return 0
