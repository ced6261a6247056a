import datetime
import gzip
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from table_files import (
    CLEAN_CSV,
    FILES_DIRECTORY,
    LABELLED_TABLE,
    assert_expected_table,
    read_column,
    read_content,
)

from churnfs import read_table
from churnfs.io import read_export

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def test_gzip_zip_parquet_and_arff_give_the_same_table(tmp_path):
    assert_expected_table(*read_content(gzip.compress(CLEAN_CSV.encode()), name="t.tsv.gz"))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("export/t.csv", CLEAN_CSV)
        archive.writestr("__MACOSX/export/._t.csv", "junk")
    assert_expected_table(*read_table(tmp_path / "t.zip", "Churn"))
    assert_expected_table(
        *read_content(LABELLED_TABLE.astype({"Plan": "category"}).to_parquet(), name="t.parquet")
    )
    attribute_types = ["string", "{None,Plus}", "string", "integer", "numeric", "{Yes,No}"]
    header = "".join(
        f"@attribute {n} {type_name}\n"
        for n, type_name in zip(LABELLED_TABLE, attribute_types, strict=True)
    )
    rows = CLEAN_CSV.split("\n", 1)[1].replace(",,", ",?,").replace("São Paulo", "'São Paulo'")
    assert_expected_table(
        *read_content(f"% a comment\n@relation t\n{header}@data\n{rows}", name="t.arff")
    )


def test_assumed_encoding_is_reported_and_can_be_overridden():
    assert "Windows-1252" in read_export(FILES_DIRECTORY / "gbk.csv", "churn").notes[1]
    assert read_table(FILES_DIRECTORY / "gbk.csv", "churn", encoding="gbk")[0].city[0] == "北京市"


@pytest.mark.parametrize("word", ["北京市", "กรุงเทพ", "Ελλάδα", "😀😀", "±§¶†‡", "Ã©", "ğİş", "é"])
@pytest.mark.parametrize("n_rows", [2, 3000])
def test_valid_utf_8_is_decoded_as_utf_8(word, n_rows):
    assert read_column([word] * n_rows).unique().tolist() == [word]


def test_arff_dates_integers_and_trailing_commas_are_read():
    text = (
        "@relation r\n@attribute 'last seen' DATE 'dd/MM/yyyy HH:mm'\n@attribute n integer\n"
        "@attribute Churn {no,yes}\n@data\n'01/02/2024 08:30',1.5,yes,\n?,2,no,\n"
    )
    X, _ = read_content(text, name="t.arff")
    assert (
        X.iloc[0].tolist() == [pd.Timestamp("2024-02-01 08:30"), 1.5] and X["last seen"].isna()[1]
    )


def test_parquet_directory_with_int96_timestamps_is_read(tmp_path):
    ends = pa.array([datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 1)])
    for month in ("jan", "feb"):
        (directory := tmp_path / "export" / f"month={month}").mkdir(parents=True)
        table = pa.table({"end": ends, "Churn": [0, 1]})
        parquet.write_table(table, directory / "part.parquet", use_deprecated_int96_timestamps=True)
    (tmp_path / "export" / "_SUCCESS").touch()
    X, _ = read_table(tmp_path / "export", "Churn")
    assert X.end.dt.year.tolist() == [9999, 2024] * 2 and set(X.month) == {"jan", "feb"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])
def test_byte_order_mark_selects_encoding_without_note(encoding):
    X, y = read_content(f"\ufeff{CLEAN_CSV}".encode(encoding))
    assert_expected_table(X, y)
    assert len(X.attrs["notes"]) == 1


@pytest.mark.parametrize("encoding", ["shift_jis", "cp1251"])
def test_text_invalid_in_utf_8_and_windows_1252_requires_encoding(encoding):
    word = {"shift_jis": "東京、大阪", "cp1251": "Ѓорче Петров"}[encoding]  # both have byte 0x81
    content = ("city,Churn\n" + f"{word},0\n{word},1\n" * 20).encode(encoding)
    with pytest.raises(ValueError, match="not text in UTF-8, UTF-16 or Windows-1252"):
        read_content(content)
    assert read_content(content, encoding=encoding)[0].city[0] == word


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_arff_tabs_and_trailing_comments_are_read(newline):
    lines = [
        "@relation\tr % it's a comment",
        "\t@attribute\t'% used'\tinteger\t% of the plan",
        "@attribute\tseen\tdate\t'dd/MM/yyyy' % day first",
        "@attribute note string%text",
        "@attribute\tChurn\t{no,\tyes} % {the label}",
        "@data % rows",
        "1.5,01/02/2024,'it\\'s 5%\toff',yes, % don't",
        '2,\t?,"10% off",no%',
    ]
    X, y = read_content(newline.join(lines), name="t.arff")
    assert X["% used"].tolist() == [1.5, 2] and X.seen[0] == pd.Timestamp("2024-02-01")
    assert X.note.tolist() == ["it's 5%\toff", "10% off"] and y.tolist() == [1, 0]
