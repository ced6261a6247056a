import json
import re
from dataclasses import replace

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from exports import MARKUP_NAME, make_dirty_export, make_subscribers, write_select_input

from churnfs import recommend, write_report
from churnfs.analyst.report import compute_churn_rates, summarise
from churnfs.cli import main


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    directory = tmp_path_factory.mktemp("job")
    assert main(write_select_input(directory, *make_dirty_export()[:2])) == 0
    return directory / "out"


@pytest.fixture(scope="module")
def recommendation():
    return recommend(*make_subscribers(1500))


def parse_page(directory):
    return BeautifulSoup((directory / "report.html").read_text("utf-8"), "html.parser")


def replace_scores(recommendation, selected, everything, low, high):
    scores = recommendation.evaluation.scores.copy()
    scores.loc[("selected", "roc_auc"), "value"] = selected
    scores.loc[("all", "roc_auc"), "value"] = everything
    scores.loc[("difference", "roc_auc")] = selected - everything, low, high
    gains = pd.Series({0.1: 0.384})
    return replace(
        recommendation, evaluation=replace(recommendation.evaluation, scores=scores, gains=gains)
    )


def test_the_command_finds_the_causes_and_its_code_runs(out, monkeypatch):
    result = json.loads((out / "selection.json").read_text())
    assert set(result["selected"]) == {"usage", MARKUP_NAME}
    assert result["set_aside"].keys() == make_dirty_export()[2].keys()
    assert result["columns"]["usage"]["near_copies"] == ["usage, roughly"]
    assert result["scores"]["selected"]["roc_auc"]["low"] > 0.8 and result["signal"]
    assert not any(str(out.parent) in file.read_text("utf-8") for file in out.iterdir())
    monkeypatch.chdir(out.parent)
    variables = {}
    exec(parse_page(out).find_all("pre")[-1].text, variables)
    assert variables["pipeline"].score(variables["X"], variables["y"]) > 0.8


def test_users_text_stays_text(out):
    assert MARKUP_NAME in parse_page(out).text and not parse_page(out).find_all(
        ["script", "link", "img"]
    )
    table = pd.read_csv(out / "selected.csv")
    assert set(table["'" + MARKUP_NAME]) == {"'=1+1", "'@plus", "max"}
    assert table.usage.to_numpy() == pytest.approx(make_dirty_export()[0].usage.to_numpy())


def test_page_figures_are_consistent(out):
    rows = parse_page(out).find("th", string="Adds").find_parent("table").find_all("tr")[1:]
    adds, totals = zip(*([float(td.text) for td in row("td")[1:3]] for row in rows), strict=True)
    assert 0.5 + sum(adds) == pytest.approx(totals[-1])
    sentence = r"ROC-AUC of (\S+), against (\S+) on all usable features. The difference is (\S+)"
    actual, expected, difference = map(float, re.search(sentence, parse_page(out).text).groups())
    assert actual - expected == pytest.approx(difference)


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((0.80, 0.83, -0.04, -0.01), "is -0.030 (-0.040 to -0.010): a measurable cost."),
        ((0.83, 0.80, 0.01, 0.04), "is +0.030 (+0.010 to +0.040): a measurable gain."),
        (
            (0.8004, 0.8016, -0.01, 0.02),
            "is -0.002 (-0.010 to +0.020): too small to tell from zero.",
        ),
    ],
)
def test_the_summary_worked_example(figures, words, recommendation):
    summary = summarise(replace_scores(recommendation, *figures))
    assert summary[0].endswith("you reach 38% of those who will leave.")
    assert f"of {figures[0]:.3f}, against {figures[1]:.3f}" in summary[2] and words in summary[2]


@pytest.mark.parametrize(
    ("lists", "words"),
    [
        ([["age", "calls"]] * 3, "much the same features (stability 1.00)"),
        ([["age", "calls"]] * 2 + [["age", "income"]], "partly the same features (stability 0.50)"),
        ([["age"], ["calls"], ["income"]], "largely different features (stability -0.20)"),
    ],
)
def test_the_stability_in_words(lists, words, recommendation):
    assert words in summarise(replace(recommendation, other_lists=lists))[-1]


def test_a_dominant_feature_is_at_the_top_of_the_page(recommendation, tmp_path):
    without = replace_scores(recommendation, 0.582, 0.58, 0, 0)
    write_report(replace(recommendation, dominant=("tenure",), alternative=without), tmp_path)
    assert "0.582 without it" in parse_page(tmp_path).select_one(".caution").text
    stored = json.loads((tmp_path / "selection.json").read_text())["without_dominant"]
    assert stored["scores"]["selected"]["roc_auc"]["value"] == 0.582


def test_churn_rates_by_bin_worked_example():
    rates = compute_churn_rates(
        pd.Series([*range(12), None]), pd.Series([1, 1, 1, 0] + [0] * 8 + [1])
    )
    assert list(rates.items())[:3] == [("0 to 1", 1), ("2 to 3", 0.5), ("4 to 5", 0)]
    assert rates["empty"] == 1
