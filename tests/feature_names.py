"""Fit a selector and return the names of the selected features."""

from churnfs import FilterSelector, WrapperSelector


def select_by_filter(X, y, method="hrlr-vs", **settings):
    selector = FilterSelector(method, **settings).fit(X, y)
    assert set(selector.ranking_[: selector.support_.sum()]) == set(
        selector.get_feature_names_out()
    )
    return selector.ranking_[: selector.support_.sum()]


def select_by_wrapper(X, y, **settings):
    return WrapperSelector(**settings).fit(X, y).get_feature_names_out().tolist()
