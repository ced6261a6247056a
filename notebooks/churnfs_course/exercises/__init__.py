"""Exercise checkers, one module per notebook, so that student copies contain no answers."""

from ._checking import check

__all__ = ["check"]
