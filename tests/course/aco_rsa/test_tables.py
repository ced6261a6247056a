import pandas as pd
import pytest

from churnfs_course.aco_rsa import tables


def test_drop_duplicate_datasets_keeps_one_copy():
    runs = pd.DataFrame({"dataset": ["bigml", "bigml_compact", "mine.csv"]})
    assert tables.drop_duplicate_datasets(runs).dataset.tolist() == ["bigml", "mine.csv"]
    assert tables.drop_duplicate_datasets(runs[1:]).dataset.tolist() == [
        "bigml_compact",
        "mine.csv",
    ]


def test_add_search_measures_matches_known_values():
    run = {"method": "aco-rsa", "diversity": [2, 4, 0], "convergence": [0.3, 0.2, 0.1]}
    run["algorithms"] = ["aco", "aco", "rsa"]  # the first is the random start, not a turn
    row = tables.add_search_measures(pd.DataFrame([run])).iloc[0]
    measures = row[["exploration", "height", "aco_turns", "rsa_turns"]].tolist()
    assert measures == pytest.approx([50, 0.2, 1, 1])
