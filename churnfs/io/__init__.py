"""Reading a customer table from a CSV, workbook, Parquet or ARFF file.

`formats` extracts the raw cells from a file, and `cells` infers and parses each column's type.
"""

from .cells import ColumnType
from .table import ParsedFile, ReadingNote, read_export, read_table

__all__ = ["ColumnType", "ParsedFile", "ReadingNote", "read_export", "read_table"]
