"""The scikit-learn selectors: wrappers, filters, and the forward search of `churnfs select`."""

from .filter import FILTERS, FilterSelector
from .forward import ForwardSelector
from .wrapper import WRAPPERS, WrapperSelector

__all__ = ["FILTERS", "WRAPPERS", "FilterSelector", "ForwardSelector", "WrapperSelector"]
