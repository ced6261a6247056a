import pytest
from table_files import FILES_DIRECTORY, read_content

from churnfs import read_table

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def test_numeric_codes_are_kept_as_text():
    X, _ = read_table(FILES_DIRECTORY / "kept_as_typed.csv", "churn")
    assert X.postcode[:2].tolist() == ["02345", "2345"] and X.phone[0] == "+440000000001"


def test_decimal_mark_is_inferred_only_from_unambiguous_columns():
    X, _ = read_content('a,b,Churn\n"1,250","29,85",0\n7,"0,5",1\n')
    assert X.a.tolist() == [1.25, 7]
    X, _ = read_content("a,phone,Churn\n1.200,555.123.456,0\n7,555.123.999,1\n")
    assert X.a.tolist() == [1.2, 7]
