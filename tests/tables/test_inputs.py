import polars as pl
import pytest
from synthetic_tables import make_signal_table

from churnfs import FilterSelector, NeighbourClassifier, WrapperSelector
from churnfs.tables.inputs import to_frame


@pytest.mark.parametrize("selector", [WrapperSelector(keep="region"), FilterSelector()])
def test_polars_frame_matches_pandas_frame(selector, customers):
    X, y = customers[0].drop(columns="tier"), customers[1]
    expected = selector.fit(X, y).get_feature_names_out().tolist()
    table = pl.from_pandas(X).with_columns(pl.col("joined").cast(pl.Date))
    selected = selector.fit(table, pl.Series(y.tolist())).transform(table)
    assert selected.equals(table.select(expected))


@pytest.mark.parametrize("model", [WrapperSelector(), FilterSelector(), NeighbourClassifier()])
def test_reordered_integer_column_names_raise_value_error(model):
    X, y = make_signal_table(100)
    X.columns = [0, 1, 2, 3]
    apply_model = getattr(model.fit(X, y), "transform", None) or model.predict
    with pytest.raises(ValueError, match="in that order"):
        apply_model(X[[3, 2, 1, 0]])


def test_to_frame_infers_numeric_columns_of_mixed_rows():
    assert to_frame([[1, "plus"], [2, "basic"]])[0].sum().item() == 3
