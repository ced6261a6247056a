import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold

from churnfs.tables.splitting import count_rarest_class, make_folds, sample_stratified


def test_sample_stratified_keeps_proportions_and_every_class():
    labels = np.repeat([0, 1, 2], [8000, 1997, 3])
    rows = sample_stratified(labels, 100, 6, np.random.default_rng(0))
    assert np.bincount(labels[rows]).tolist() == [77, 20, 3] and len(set(rows)) == len(rows)


def test_sample_stratified_keeps_minimum_class_size():
    labels = np.repeat([0, 1], [990, 10])
    rows = sample_stratified(labels, 100, 6, np.random.default_rng(0))
    assert np.bincount(labels[rows]).tolist() == [94, 6]


def test_sample_takes_whole_groups():
    groups = np.arange(1000) // 4
    labels = (groups < 50).astype(int)
    rows = sample_stratified(labels, 200, 1, np.random.default_rng(0), groups)
    assert np.bincount(labels[rows]).tolist() == [160, 40] and len(set(groups[rows])) == 50


def test_folds_without_groups_are_those_of_scikit_learn():
    labels = np.random.default_rng(0).integers(0, 3, 100)
    expected = StratifiedKFold(4, shuffle=True, random_state=7).split(labels, labels)
    np.testing.assert_equal(make_folds(labels, 4, 7), list(expected))


def test_folds_keep_groups_whole_and_spread_those_that_ever_churn():
    groups = np.tile(np.arange(100), 3)
    labels = (np.arange(300) >= 280).astype(int)
    for train, test in make_folds(labels, 5, 0, groups):
        assert not set(groups[train]) & set(groups[test])
        assert (len(train), len(test), labels[test].sum()) == (240, 60, 4)


@pytest.mark.parametrize("size", [None, 10, 11])
def test_sample_has_every_row_unless_size_is_smaller(size):
    rows = sample_stratified(np.arange(10) % 2, size, 1, np.random.default_rng(0))
    assert rows.tolist() == list(range(10))


@pytest.mark.parametrize(
    ("class_sizes", "size", "min_per_class", "expected"),
    [([10, 10, 10], 10, 1, [3, 4, 3]), ([10, 90], 10, 8, [8, 8]), ([10, 90], 20, 5, [5, 15])],
)
def test_sample_class_counts_worked_examples(class_sizes, size, min_per_class, expected):
    labels = np.repeat(np.arange(len(class_sizes)), class_sizes)
    rows = sample_stratified(labels, size, min_per_class, np.random.default_rng(0))
    assert np.bincount(labels[rows]).tolist() == expected


@pytest.mark.parametrize(
    ("labels", "groups", "expected"),
    [
        ([0, 0, 1, 1, 1], [0, 1, 2, 2, 2], 1),
        ([0, 0, 1, 1, 2], [0, 1, 2, 3, 4], 1),
        ([0, 0, 1, 1], [0, 1, 0, 1], 2),
        ([0, 0], [0, 1], 0),
        ([], [], 0),
    ],
)
def test_rarest_class_is_counted_in_distinct_groups(labels, groups, expected):
    assert count_rarest_class(np.array(labels, int), np.array(groups, int)) == expected
