"""Size limits on input files, which prevent a read from exhausting memory."""

MAX_BYTES = 2**30
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000


def check_bytes(n_bytes: int) -> None:
    """Raise ValueError if the decompressed size `n_bytes` exceeds MAX_BYTES."""
    if n_bytes > MAX_BYTES:
        raise ValueError(f"The file is too large: the limit is {MAX_BYTES:,} bytes, decompressed.")


def check_shape(n_rows: int, n_columns: int) -> None:
    """Raise ValueError if the table exceeds MAX_COLUMNS, MAX_ROWS or MAX_CELLS."""
    for count, limit, unit, suggestion in [
        (n_columns, MAX_COLUMNS, "columns", "fewer columns"),
        (n_rows, MAX_ROWS, "rows", "a sample"),
        (n_rows * n_columns, MAX_CELLS, "cells", "a sample or fewer columns"),
    ]:
        if count > limit:
            raise ValueError(
                f"The table is too large: it has about {count:,} {unit}, and the limit is "
                f"{limit:,} {unit}. Export {suggestion}."
            )
