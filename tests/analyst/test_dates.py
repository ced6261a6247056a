import pandas as pd
from exports import make_subscribers

from churnfs.analyst import audit, find_layout


def test_the_month_of_joining_is_no_snapshot_date():
    X, y = make_subscribers(4000)
    X["joined"] = pd.date_range("2020-01-01", periods=61, freq="MS")[60 - X.tenure]
    layout = find_layout(X, y)
    assert layout.time is None and "`keep`" in audit(X, y, layout).set_aside["joined"]
    assert "joined" in audit(X, y, layout, keep=["joined"]).usable
