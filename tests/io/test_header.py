import pytest
from table_files import read_content

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def test_duplicate_and_missing_names_are_made_unique():
    X, _ = read_content("a,a,,a (2),a,Churn\n1,2,3,4,5,Churn\n6,7,8,9,0,No\n")
    assert X.columns.is_unique and X.iloc[0].to_dict() == {
        "a": 1,
        "a (3)": 2,
        "column 3": 3,
        "a (2)": 4,
        "a (4)": 5,
    }


def test_header_is_found_below_title_rows_in_wide_file():
    rows = "".join(f"{i % 2}" + ",0.12345678901234567" * 100 + "\n" for i in range(200))
    assert read_content("Report\n" * 9 + "Churn" + ",x" * 100 + "\n" + rows)[0].shape == (200, 100)
