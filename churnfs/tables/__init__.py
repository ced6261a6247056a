"""The papers' data sets, type inference, encoding, and folds and samples."""

from .datasets import CATALOGUE, MissingData, load_dataset
from .encoding import TableEncoder
from .labels import encode_labels

__all__ = ["CATALOGUE", "MissingData", "TableEncoder", "encode_labels", "load_dataset"]
