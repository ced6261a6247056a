from churnfs.search import Hybrid
from churnfs.search.methods import get_method_name, resolve_method


def test_hyphenated_name_resolves_to_hybrid():
    assert resolve_method("aco-gwo", {}) == (Hybrid, {"first": "aco", "second": "gwo"})


def test_get_method_name_accepts_string_or_class():
    assert (get_method_name("pso"), get_method_name(Hybrid)) == ("pso", "Hybrid")
