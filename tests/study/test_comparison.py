import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from bs4 import BeautifulSoup
from scipy import stats
from study_rows import make_rows

from churnfs import compare


def test_paired_and_unpaired_wilcoxon_match_scipy():
    rows = make_rows()
    for table, test in (rows, stats.wilcoxon), (rows.assign(optimum=0), stats.ranksums):
        scores = table.set_index(["dataset", "method"]).accuracy.sort_index()
        for row in compare(table).wilcoxon("accuracy").itertuples():
            control_scores, other_scores = (
                scores[row.dataset, "a"].values,
                scores[row.dataset, row.method].values,
            )
            assert row.p == pytest.approx(test(control_scores, other_scores).pvalue, abs=0.025)
            assert row.outcome == "tie" or (row.outcome == "win") == (
                control_scores.mean() > other_scores.mean()
            )
            assert (row.outcome == "tie") == (row.p >= 0.05)


def test_friedman_and_holm_match_scikit_posthocs():
    rows = make_rows()
    means = rows.pivot_table("accuracy", "dataset", "method")
    numbers = compare(rows).tables["accuracy-ranks"].numbers
    assert numbers.friedman_p.iloc[0] == pytest.approx(stats.friedmanchisquare(*means.T.values)[1])
    assert numbers["rank"].to_dict() == (-means).rank(axis=1).mean().to_dict()
    raw = scikit_posthocs.posthoc_siegel_friedman(means)["a"].drop("a").sort_values()
    holm = (raw * [3, 2, 1]).cummax().clip(upper=1)
    assert numbers.adjusted_p[holm.index].tolist() == pytest.approx(holm.tolist())


def test_tables_match_worked_example():
    rows = pd.DataFrame({"dataset": "d", "method": ["a"] * 6 + ["b"] * 6, "run": [*range(6)] * 2})
    rows["fitness"] = [1, 2, 3, 4, 5, 6, 3, 5, 7, 9, 11, 13]
    tables = compare(rows, control="b").tables
    assert r"d & \textbf{3.5 $\pm$ 1.9} & 8.0 $\pm$ 3.7 \\" in tables["fitness"].to_latex()
    assert tables["fitness-wilcoxon"].cells.loc["a", ["win", "tie", "loss"]].tolist() == list("001")


def test_data_sets_from_one_table_count_once():
    rows = make_rows(n_tables=6)
    assert not any("too few" in note for note in compare(rows).notes)
    names = {"table 0": "bigml", "table 1": "bigml_compact"}
    for shared in rows.replace({"dataset": names}), rows.assign(table=rows.dataset.str[-1] > "0"):
        comparison = compare(shared)
        assert len(comparison.ranks("accuracy")) < 6
        assert "too few independent data sets" in comparison.notes[1]


def test_notes_state_evaluation_budgets():
    rows = make_rows()
    assert compare(rows).notes[0] == "The budgets are equal: 5 evaluations in a run."
    rows.loc[rows.method == "b", "evaluations"] = 50
    assert "not equal. Mean evaluations in a run: a 5, b 50" in compare(rows).notes[0]


@pytest.mark.parametrize("shape", [(["a"], 1, 1), (["a", "b"], 1, 2), (["a", "b", "c"], 3, 1)])
def test_minimal_studies_with_only_ties_are_saved(shape, tmp_path):
    comparison = compare(make_rows(*shape).assign(accuracy=0.5))
    assert comparison.save(tmp_path) and set(comparison.wilcoxon("accuracy").outcome) <= {"tie"}


def test_missing_measures_and_runs_are_skipped():
    rows = make_rows().assign(fitness=lambda rows: (1 - rows.accuracy).where(rows.method != "d"))
    comparison = compare(rows.drop(index=[0, 17]))
    assert list(comparison.ranks("fitness")) == ["a", "b", "c"]
    assert set(comparison.tables["fitness"].cells["d"]) == {""}


@pytest.mark.parametrize(
    ("transform", "options", "message"),
    [
        (lambda rows: pd.concat([rows, rows]), {}, "same run twice"),
        (lambda rows: rows[:0], {}, "no runs"),
        (lambda rows: rows.drop(columns="run"), {}, "columns dataset, method and run"),
        (lambda rows: rows, {"measures": "acuracy"}, "Did you mean 'accuracy'"),
        (lambda rows: rows, {"control": "z"}, "Unknown control"),
    ],
)
def test_invalid_arguments_raise(transform, options, message):
    with pytest.raises(ValueError, match=message):
        compare(transform(make_rows()), **options)


def make_single_runs(accuracy):
    """Make one run per method and data set from {dataset: {method: accuracy}}."""
    scores = pd.DataFrame(accuracy).rename_axis(index="method", columns="dataset")
    return scores.unstack().rename("accuracy").reset_index().assign(run=0)


def test_ranks_use_mean_rank_over_data_sets_of_a_table():
    rows = make_single_runs(
        {
            "first": {"a": 0.9, "b": 0.2, "c": 0.1},
            "second": {"a": 0.5, "b": 0.7, "c": 0.6},
            "third": {"a": 0.6, "b": 0.7, "c": 0.5},
        }
    )
    ranks = compare(rows.assign(table="t")).ranks("accuracy")
    assert ranks.to_dict("index") == {"t": {"a": 2, "b": 1, "c": 3}}  # of 6/3, 4/3 and 8/3


def test_runs_with_different_seeds_are_paired_separately():
    rows = pd.DataFrame({"dataset": "d", "method": ["a"] * 6 + ["b"] * 6, "run": [0, 1, 2] * 4})
    rows["seed"] = np.repeat([1, 2, 2, 1], 3)
    rows["accuracy"] = [11, 12, 13, 54, 55, 56, 50, 50, 50, 10, 10, 10]
    comparison = compare(rows)
    assert comparison.tables["accuracy"].numbers.runs.tolist() == [6, 6]
    assert comparison.wilcoxon("accuracy").to_numpy().tolist() == [["d", "b", 2 / 2**6, "win"]]


def test_save_removes_only_unedited_files_of_earlier_comparison(tmp_path):
    rows = make_rows(["a"], 1, 2).drop(columns=["trace", "n_selected"]).assign(f1=0.5, auc=0.5)
    compare(rows, ["f1", "auc"]).save(tmp_path)
    user_files = {"auc.tex": "edited", "paper.tex": "text", "data.csv": "1,2"}
    for name, text in user_files.items():
        (tmp_path / name).write_text(text)
    saved = [path.name for path in compare(rows, "accuracy").save(tmp_path)]
    assert saved == ["accuracy.csv", "accuracy.tex", "comparison.json", "notes.txt"]
    assert {path.name for path in tmp_path.iterdir()} == {*saved, *user_files}
    assert {name: (tmp_path / name).read_text() for name in user_files} == user_files


def make_minimal_rows(methods="ab", n_tables=1, runs=2):
    """Make rows whose only measure is accuracy."""
    return make_rows(list(methods), n_tables, runs)[["dataset", "method", "run", "accuracy"]]


def test_missing_seed_keeps_runs_separate():
    comparison = compare(make_minimal_rows().assign(seed=np.nan))
    assert comparison.rows.run.tolist() == [0, 1, 0, 1]


def test_classifier_is_appended_to_dataset_only_if_there_are_several():
    knn = make_minimal_rows().assign(classifier="knn")
    assert compare(knn).summary("accuracy").index.tolist() == ["table 0"]
    comparison = compare(pd.concat([knn, knn.assign(classifier="svm")]))
    assert comparison.summary("accuracy").index.tolist() == ["table 0 (knn)", "table 0 (svm)"]
    assert comparison.rows.columns.tolist() == [*knn, "table"]
    assert len(comparison.ranks("accuracy")) == 1


def test_gap_replaces_fitness_in_default_measures():
    rows = make_minimal_rows().assign(fitness=1)
    assert compare(rows).higher_is_better == {"accuracy": True, "fitness": False}
    assert compare(rows.assign(gap=0)).higher_is_better == {"gap": False, "accuracy": True}


def test_default_control_is_first_method():
    assert compare(make_minimal_rows("ba", runs=1)).control == "b"


@pytest.mark.parametrize("alpha", [-0.5, 0, 1, 1.5])
def test_alpha_outside_open_unit_interval_raises(alpha):
    with pytest.raises(ValueError, match="alpha"):
        compare(make_minimal_rows(), alpha=alpha)


def test_duplicate_run_error_names_method_and_dataset():
    rows = make_minimal_rows(n_tables=2, runs=1)
    with pytest.raises(ValueError, match="'b' has the same run twice on 'table 0'"):
        compare(pd.concat([rows, rows[1:]]))


def test_rows_without_measures_raise():
    with pytest.raises(ValueError, match="list of measures is empty"):
        compare(make_minimal_rows().drop(columns="accuracy"))


def test_results_keep_input_order():
    comparison = compare(make_single_runs({"z": {"b": 1, "a": 2}, "y": {"b": 1, "a": 2}}))
    assert comparison.wilcoxon("accuracy").dataset.tolist() == ["z", "y"]
    assert comparison.ranks("accuracy").index.tolist() == ["z", "y"]
    assert comparison.tables["accuracy"].numbers.index[0] == ("z", "b")


def test_wilcoxon_p_equal_to_alpha_is_a_tie():
    rows = make_minimal_rows(runs=3).assign(accuracy=[4, 5, 6, 0, 0, 0])
    assert compare(rows, alpha=0.25).wilcoxon("accuracy").outcome.tolist() == ["tie"]
    assert compare(rows, alpha=0.26).wilcoxon("accuracy").outcome.tolist() == ["win"]


def test_titles_and_notes_name_direction_and_test():
    rows = make_minimal_rows()
    paired, unpaired = compare(rows), compare(rows.assign(optimum=0), higher_is_better=False)
    assert "highest in bold" in paired.tables["accuracy"].title
    assert "lowest in bold" in unpaired.tables["accuracy"].title
    assert "signed-rank" in paired.tables["accuracy-wilcoxon"].title
    assert "rank-sum" in unpaired.tables["accuracy-wilcoxon"].title
    assert "share rows" in paired.notes[-1] and "share rows" not in unpaired.notes[-1]


@pytest.mark.parametrize(("higher_is_better", "expected"), [(True, "b"), (False, "a")])
def test_best_mean_is_bold(higher_is_better, expected):
    rows = make_single_runs({"d": {"a": 1, "b": 3, "c": 2}})
    bold = compare(rows, higher_is_better=higher_is_better).tables["accuracy"].bold.loc["d"]
    assert bold.index[bold].tolist() == [expected]


@pytest.mark.parametrize(("methods", "has_friedman"), [("ab", False), ("abc", True)])
def test_ranks_table_needs_two_tables_and_friedman_three_methods(methods, has_friedman):
    assert "accuracy-ranks" not in compare(make_minimal_rows(methods, 1, 1)).tables
    table = compare(make_minimal_rows(methods, 2, 1)).tables["accuracy-ranks"]
    assert ("Friedman" in table.title) == has_friedman
    assert table.cells.columns.tolist() == ["mean rank", "Holm's p", "a is"]


@pytest.mark.parametrize(("alpha", "min_size"), [(0.05, 6), (0.01, 8)])
def test_notes_warn_below_minimum_sample_size(alpha, min_size):
    for size, expected in (min_size - 1, 2), (min_size, 0):
        notes = compare(make_minimal_rows("ab", size, size), alpha=alpha).notes
        assert sum("too few" in note for note in notes) == expected


@pytest.mark.parametrize(
    ("evaluations", "expected"),
    [
        ([0, 0], []),
        ([0, 1], ["The budgets are equal: 1 evaluations in a run."]),
        ([100, 105], ["The budgets are equal: 102 evaluations in a run."]),
        ([100, 106], ["The budgets are not equal. Mean evaluations in a run: b 100, a 106."]),
    ],
)
def test_budget_note_ignores_filters_and_allows_five_percent(evaluations, expected):
    notes = compare(make_minimal_rows("ba", runs=1).assign(evaluations=evaluations)).notes
    assert [note for note in notes if "budget" in note] == expected


def test_budget_note_lists_at_most_20_methods():
    rows = make_minimal_rows(map(str, range(21)), runs=1).assign(evaluations=range(1, 22))
    assert compare(rows).notes[0].endswith("19 20 and 1 more.")


@pytest.mark.parametrize(
    ("methods", "columns", "expected"),
    [
        ("a", {}, []),
        ("ab", {}, ["critical-difference"]),
        ("a", {"n_selected": 3}, ["size"]),
        ("a", {"trace": [[], np.nan]}, []),
        ("a", {"trace": [[0.5], np.nan]}, ["convergence", "success"]),
    ],
)
def test_figures_depend_on_available_columns(methods, columns, expected):
    assert list(compare(make_minimal_rows(methods).assign(**columns)).figures) == expected


def test_representations_contain_notes_tables_and_figures():
    comparison = compare(make_minimal_rows())
    assert repr(comparison).startswith(comparison.notes[0])
    assert comparison.tables["accuracy"].title in repr(comparison)
    page = BeautifulSoup(comparison._repr_html_(), "html.parser")
    assert len(page.find_all("table")) == 2 and page.img["src"].startswith("data:image/png;base64,")


def test_comparison_is_immutable_and_compared_by_identity():
    comparison = compare(make_minimal_rows())
    assert comparison != compare(make_minimal_rows())
    with pytest.raises(AttributeError):
        comparison.alpha = 0.1


def test_measure_without_values_raises():
    with pytest.raises(ValueError, match="Unknown measure 'f1'"):
        compare(make_minimal_rows().assign(f1=np.nan), "f1")


def test_save_writes_figures_as_pdf(tmp_path):
    assert tmp_path / "critical-difference.pdf" in compare(make_minimal_rows()).save(tmp_path)
