import gzip

import pytest
from table_files import (
    CLEAN_CSV,
    read_content,
)

from churnfs.io import limits

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def test_size_limit_applies_to_decompressed_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="1,000 bytes"):
        read_content(gzip.compress(CLEAN_CSV.encode() * 100), name="t.csv.gz")
