import numpy as np
import pandas as pd
import pytest
from pytest import approx

from churnfs import load_dataset
from churnfs.tables.groups import could_match_by_chance, encode_groups, encode_rows, find_copies


@pytest.mark.parametrize("n_features", [2, 4, 8])
def test_find_copies_ignores_chance_matches_in_low_cardinality_table(n_features):
    X, y = load_dataset("telco")
    low_cardinality = X.loc[:, X.nunique() <= 4].iloc[:, -n_features:]
    assert low_cardinality.duplicated().mean() > 0.7
    assert len(np.unique(find_copies(low_cardinality, y.to_numpy()))) > 0.99 * len(y)


def test_find_copies_detects_replicated_low_cardinality_table(noisy_bits):
    X, y = noisy_bits
    replicated = pd.DataFrame(np.tile(X, (3, 1)))
    assert len(np.unique(find_copies(replicated, np.tile(y, 3)))) == approx(len(y), rel=0.01)


@pytest.mark.parametrize(("last_label", "expected_original"), [(0, 7), (1, 60)])
def test_find_copies_requires_equal_labels(last_label, expected_original):
    # Row 60 has the features of row 7, whose label is 0. Row 61 is a copy of row 8 in both cases.
    frame = pd.DataFrame({"minutes": [*range(60), 7, 8], "calls": [0, 1] * 30 + [1, 0]})
    labels = np.array([0] * 60 + [last_label, 0])
    assert find_copies(frame, labels).tolist() == [*range(60), expected_original, 8]


def test_encode_groups_gives_each_missing_group_its_own_number():
    assert encode_groups(["C7", None, "C7", None, "C8", np.nan]).tolist() == [0, 2, 0, 3, 1, 4]


def test_encode_rows_gives_identical_rows_one_number():
    frame = pd.DataFrame({"plan": ["a", "b", "a"], "calls": [None, 2, None]})
    assert encode_rows(frame).tolist() == [0, 1, 0]


def test_could_match_by_chance_requires_near_matches():
    frame = pd.DataFrame({"a": [0, 0, 1, 1, 7], "b": [0, 1, 0, 1, 9]})
    assert could_match_by_chance(frame).tolist() == [True, True, True, True, False]
