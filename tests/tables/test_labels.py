import pytest

from churnfs.tables.labels import encode_labels


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([1, 1, 0], 1),
        (["Yes", "Yes", "No"], "Yes"),
        ([True, False, True], True),
        (["a", "b", "b"], "a"),
        ([2, 2, "x"], "x"),
    ],
)
def test_encode_labels_selects_positive_class(labels, positive):
    classes, numbers = encode_labels(labels)
    assert classes[1] == positive and classes[numbers].tolist() == labels


def test_encode_labels_returns_classes_and_codes():
    classes, codes = encode_labels(["stayed", "left", "stayed"])
    assert classes.tolist() == ["stayed", "left"] and codes.tolist() == [0, 1, 0]
