"""Our stored results, and the tables that the papers print."""

import pandas as pd

from .._utils.checks import check_choice
from .._utils.resources import DATA
from . import store

STUDIES = (
    "aco_rsa",
    "all_rows",
    "equal_budget",
    "test_functions",
    "hrlr_vs",
    "aco_rsa_duke100k",
    "equal_budget_duke100k",
)


def stored_results(study: str) -> pd.DataFrame:
    """Load our own runs of one of the papers' experiments.

    Parameters
    ----------
    study : str
        The experiment: "aco_rsa", "all_rows", "equal_budget", "test_functions", "hrlr_vs",
        "aco_rsa_duke100k" or "equal_budget_duke100k".

    Returns
    -------
    DataFrame
        The rows that `run_study` or `run_functions` gave.

    Examples
    --------
    >>> stored_results("aco_rsa").run.nunique()
    20
    """
    check_choice("study", study, STUDIES)
    return store.to_frame(store.read_records(DATA / "results" / f"{study}.jsonl.gz"))


def printed_table(name: str) -> pd.DataFrame:
    """Load a table of figures as a paper prints them, misprints and all.

    Parameters
    ----------
    name : str
        The name of a file in data/papers, such as "aco_rsa_table3".

    Returns
    -------
    DataFrame
        The paper's figures.

    Examples
    --------
    >>> printed_table("aco_rsa_table1").rows.tolist()[:2]
    [3333, 7043]
    """
    check_choice("table", name, sorted(path.stem for path in (DATA / "papers").glob("*.csv")))
    return pd.read_csv(DATA / "papers" / f"{name}.csv")
