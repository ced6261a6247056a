"""The analyst's job: from a file of customers to a short list of features, and on to their risks.

`recommend` runs the steps from `layout` to `evaluation`, and notebook 10 shows them one by one.

=================  ======================================================================
layout.py          who the customers are (identifiers.py), and the periods (dates.py)
audit.py           the features that a model must not use; leaks.py has the rules for leaks
splitting.py       training and test sets that share no customer
selection.py       the call to `ForwardSelector`
evaluation.py      scores on the test sets, with confidence intervals
recommendation.py  `recommend`, and what it returns
report.py          the page, and its summary in plain words
folder.py          writing the report's directory, and reading it back
prediction.py      `predict`: the risks of new customers
=================  ======================================================================
"""

from ..io import read_export, read_table
from .audit import audit
from .evaluation import evaluate
from .folder import write_report
from .layout import find_layout
from .prediction import predict
from .recommendation import Recommendation, recommend
from .selection import Options, select_features
from .splitting import make_splits

__all__ = [
    "Options",
    "Recommendation",
    "audit",
    "evaluate",
    "find_layout",
    "make_splits",
    "predict",
    "read_export",
    "read_table",
    "recommend",
    "select_features",
    "write_report",
]
