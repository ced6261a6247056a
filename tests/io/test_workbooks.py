import openpyxl
import pandas as pd
import pytest
from table_files import LABELLED_TABLE, assert_expected_table

from churnfs import read_table

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def test_sheet_with_target_is_selected(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as workbook:
        pd.DataFrame({"About": ["Customers"]}).to_excel(workbook, sheet_name="Cover")
        LABELLED_TABLE.to_excel(workbook, sheet_name="Data", startrow=2, startcol=1, index=False)
    assert_expected_table(*read_table(path, "Churn"))
    with pd.ExcelWriter(path, mode="a") as workbook:
        pd.DataFrame({"x": [1.234, "2,5"] * 3, "Churn": [True, False] * 3}).to_excel(
            workbook, sheet_name="More", index=False
        )
    with pytest.raises(ValueError, match=r"\['Data', 'More'\]"):
        read_table(path, "Churn")
    assert read_table(path, "Churn", sheet="More")[0].x[:2].tolist() == [1.234, 2.5]


@pytest.fixture
def workbook():
    workbook = openpyxl.Workbook()
    for row in [["calls", "Churn"], [3, "yes"], [4, "no"]]:
        workbook.active.append(row)
    return workbook


@pytest.mark.parametrize("cell", ["AZ1048576", "XFD1048576"])
def test_huge_used_range_raises_with_last_cell(cell, workbook, tmp_path):
    workbook.active[cell] = "outside"
    workbook.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match=f"last cell of sheet1 is {cell}, .* Delete"):
        read_table(tmp_path / "t.xlsx", "Churn")


@pytest.mark.parametrize("cell", ["Z1048576", "XFD3"])
def test_distant_cell_within_the_limit_is_read(cell, workbook, tmp_path):
    workbook.active[cell] = "n/a"
    workbook.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", "Churn")[0].calls.tolist() == [3, 4]


def test_styled_empty_cell_and_empty_sheet_are_ignored(workbook, tmp_path):
    workbook.active["XFD1048576"].number_format = "0.00"
    workbook.create_sheet("Empty")
    workbook.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx", "Churn")[0].to_dict("list") == {"calls": [3, 4]}
