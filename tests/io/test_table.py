import gzip

import pandas as pd
import pytest
from table_files import (
    CLEAN_CSV,
    FILES_DIRECTORY,
    assert_expected_table,
    read_column,
    read_content,
)

from churnfs import read_table
from churnfs.io import ReadingNote

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


EUROPEAN_CSV = """\
City;Plan;Joined;Calls;Total;Churn
Zürich;None;31.01.2024;3;1.234,50 €;yes
São Paulo;Plus;01.12.2023;1.200; ;NO
Zürich;;06.05.2022;0;-0,25 €; no
"""


AMERICAN_CSV = """\
City,Plan,Joined,Calls,Total,Churn
Zürich,None,1/31/2024,3,"$1,234.50",True.
São Paulo,Plus,12/1/2023,"1,200",N/A,False.
ZÜRICH ,,5/6/2022,0,($0.25),False.
"""


VARIANTS = {
    "clean": CLEAN_CSV,
    "european": EUROPEAN_CSV.encode("cp1252"),
    "american": AMERICAN_CSV,
    "tabs in UTF-16": CLEAN_CSV.replace(",", "\t").encode("utf-16"),
    "pipes": CLEAN_CSV.replace(",", "|"),
    "byte-order mark and CRLF": CLEAN_CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": CLEAN_CSV.replace("\n", "\r"),
    "titles": "sep=,\nChurn\nReport on,Churn\n\n" + CLEAN_CSV,
    "empty rows": CLEAN_CSV.replace("Yes\n", "Yes\n\n,,,,,\n"),
    "spaces": CLEAN_CSV.replace(",", " , "),
    "separator at the end": CLEAN_CSV.replace("\n", ",\n"),
    "separator at the end of the data": CLEAN_CSV.replace("No\n", "No,\n").replace("Yes", "Yes,"),
    "header again": CLEAN_CSV.replace("Yes\n", "Yes\n" + CLEAN_CSV.splitlines()[0] + "\n"),
    "named months": CLEAN_CSV.replace("2024-01-31", "31 Jan 2024").replace(
        "2023-12-01", '"Dec 1, 2023"'
    ),
    "padding": CLEAN_CSV.replace("Plus", "Plus\0\0"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_text_variants_give_the_same_table(variant):
    assert_expected_table(*read_content(VARIANTS[variant], " churn"))


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.234", "5"], {"decimal": ","}, [1234, 5]),
        (["1.234", "5"], {"decimal": "."}, [1.234, 5]),
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        (["1 234,5", "\N{MINUS SIGN}2", "3-", "1e3", "1'000"], {}, [1234.5, -2, -3, 1000, 1000]),
        ([f"US${i}.5" for i in range(30)], {}, [i + 0.5 for i in range(30)]),
        ([f"{i} GB" for i in range(30)], {}, list(range(30))),
        ([f"C{i}" for i in range(30)], {}, [f"C{i}" for i in range(30)]),
        (["01.02.2024"], {"dates": "month-first"}, [pd.Timestamp("2024-01-02")]),
        (["24-01-15"], {"dates": "year-first"}, [pd.Timestamp("2024-01-15")]),
        (["2024-01-15T10:00:00Z"], {}, [pd.Timestamp("2024-01-15 10:00")]),
        (["12%", "0.5 %"], {}, [0.12, 0.005]),
        (["00123", "45000"], {}, ["00123", "45000"]),
        (["1:30:00", "0:00:05"], {}, [pd.Timedelta("90min"), pd.Timedelta("5s")]),
        (["2025-03", "Apr 2025"], {}, [pd.Timestamp("2025-03-01"), pd.Timestamp("2025-04-01")]),
        (["01JAN2010:08:30:00"], {}, [pd.Timestamp("2010-01-01 08:30")]),
        (["TRUE", "1", "TRUE", "0"], {}, ["TRUE", "TRUE", "TRUE", "0"]),
        (["$5", "USD 7"], {}, [5, 7]),
        (["None", "1", "2"], {}, ["None", "1", "2"]),
        (["NA", "EU", "eu ", "EU"], {}, ["NA", "EU", "EU", "EU"]),
        (
            ["01/02/24", "03/03/24"],
            {"dates": "day-first"},
            [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-03-03")],
        ),
    ],
)
def test_cell_formats_are_parsed(cells, options, expected):
    assert read_column(cells * 2, **options).tolist() == expected * 2


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1.234", "5"], "'1.234'.*`decimal`"),
        (["01/02/2024", "3/4/2024"], "`dates`"),
        (["24-01-15", "23-12-30"], "year-first"),
        (["13/1/24", "1/13/24"], "both"),
    ],
)
def test_ambiguous_cells_raise(cells, message):
    with pytest.raises(ValueError, match=message):
        read_column(cells)


def test_invalid_cells_and_unlabelled_rows_are_reported():
    with pytest.warns(ReadingNote, match="such as 'soon'"):
        assert read_column([*range(30), "soon"]).isna().tolist() == [False] * 30 + [True]
    with pytest.warns(ReadingNote, match="2 rows have no label"):
        X, y = read_content(CLEAN_CSV + "Bern,Plus,2020-01-01,1,1,n/a\nTotal,,,many,1234.25,\n")
    assert_expected_table(X, y)
    assert "2 rows have no label" in X.attrs["notes"][1]


@pytest.mark.parametrize(
    ("name", "labels", "positive", "expected"),
    [
        ("c", ["1.0", "0", "Y", "no"], None, [1, 0, 1, 0]),
        ("c", ["Gone", "Here", "gone ", "New"], "GONE", [1, 0, 1, 0]),
        ("c", ["1", "0", "0"], 0, [0, 1, 1]),
        ("c", ["Gone", "Here", "Here"], None, r"'Here' \(2\), 'Gone' \(1\).*`positive`"),
        ("c", ["0", "1", "2"], None, "`positive`"),
        ("is_not_churned", ["yes", "no"], None, "`positive`"),
        ("c", ["Yes", "Y", "No", "Pending"], "Yes", [1, 1, 0, 0]),
        ("Is active", ["yes", "no"], None, "`positive`"),
        ("c", ["yes", "no"], "maybe", "not positive='maybe'"),
        ("c", ["yes", "Y"], None, "one class"),
    ],
)
def test_labels_are_inferred_or_set_by_positive(name, labels, positive, expected):
    text = f"x,{name}\n" + "".join(f"1,{label}\n" for label in labels)
    if isinstance(expected, list):
        assert read_content(text, name, positive=positive)[1].tolist() == expected
    else:
        with pytest.raises(ValueError, match=expected):
            read_content(text, name, positive=positive)


@pytest.mark.parametrize(
    "placeholder", ["9999-12-31 23:59:59.9999999", "00/01/1900", "1900-01-00", "9999-99-99"]
)
def test_placeholder_in_a_date_label_means_staying(placeholder):
    text = f"x,left\n1,2024-03-01 10:00:00 PST\n2,{placeholder}\n3,3 januari 2024\n"
    assert read_content(text, "left")[1].tolist() == [1, 0, 1]


def test_date_column_is_a_valid_target():
    X, y = read_table(FILES_DIRECTORY / "label_is_a_date.csv", "cancelled_on")
    assert (len(X), y.sum(), y[0]) == (60, 20, 1)
    text = "x,{}\n1,03/04/2024\n2,\n3,9999-12-31\n4,NULL\n"
    assert read_content(text.format("left"), "left")[1].tolist() == [1, 0, 0, 0]
    with pytest.raises(ValueError, match="'filled' or 'empty'"):
        read_content(text.format("renewed"), "renewed")
    assert read_content(text.format("renewed"), "renewed", positive="empty")[1].tolist() == [
        0,
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (CLEAN_CSV.replace("Churn", "Churned?"), "t.csv", r"Did you mean 'Churned\?'"),
        (CLEAN_CSV.replace("1200", "1,200"), "t.csv", "Line 3 has 7 cells"),
        (
            CLEAN_CSV.replace(",None", ',"None').replace(",,2022", ',a",2022'),
            "t.csv",
            "line 2 is unterminated",
        ),
        ("x,Churn,Churn\n1,0,1\n2,1,0\n", "t.csv", "2 different columns"),
        ("", "t.csv", "empty"),
        (bytes(range(256)), "t.csv", "not text"),
        (CLEAN_CSV, "t.xlsx", "t.xlsx"),
        (CLEAN_CSV, "t.zip", "not a zip"),
        (
            "Churn" + ",x" * 2001 + "\n1\n0\n",
            "t.csv",
            "about 2,002 columns, and the limit is 2,000 columns",
        ),
        (gzip.compress(b"x,Churn\n" + b"1,0\n" * 2_000_100), "t.csv.gz", "2,000,000 rows"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_invalid_file_error_names_the_cause(content, name, message):
    with pytest.raises(ValueError, match=message):
        read_content(content, name=name)


def test_two_digit_years_and_short_rows_are_reported():
    with pytest.warns(ReadingNote, match="1941 to 2040"):
        assert read_column(["25/03/55", "14-Jul-07"]).dt.year.tolist() == [1955, 2007]
    with pytest.warns(ReadingNote, match="too few cells, first on line 3"):
        read_content("Churn,a,b\n1,2,3\n0,5\n")


@pytest.mark.parametrize(
    ("file", "first_rows", "note"),
    [
        ("two_line_note.csv", {"note": ["rang, cross, hung up\nwill ring back"], "calls": [1]}, ""),
        ("list_beside_money.csv", {"spend": [1250, 950], "products": ["1,2", "3"]}, "as lists"),
        ("address_beside_decimal.csv", {"address": ["10.100.200.100"], "ratio": [1.2]}, ""),
        ("bracketed_percent.csv", {"growth": [-0.12, 0.12, -0.12]}, ""),
        ("three_currencies.csv", {"spend": ["$10", "¥1000", "£10"]}, "mixes currencies"),
        ("no_end_date.csv", {"contract_end": [pd.Timestamp("9999-12-31")], "calls": [1]}, ""),
        ("sas_dates.csv", {"joined": [pd.Timestamp("2010-01-01"), pd.Timestamp("2011-03-02")]}, ""),
        ("r_row_names.tsv", {"calls": [0, 1], "fee": [0.5, 1.5]}, ""),
        (
            "dates_and_levels.arff",
            {"joined": [pd.Timestamp("2021-03-01")], "area": ["408", "415"]},
            "",
        ),
        ("stray_cell.xlsx", {"calls": [0, 1, 2]}, ""),
        (
            "durations_and_flags.xlsx",
            {"talk_time": [pd.Timedelta("1min")], "paperless": ["True", "False"] * 2},
            "",
        ),
    ],
)
def test_edge_case_files_are_parsed(file, first_rows, note):
    X, y = read_table(FILES_DIRECTORY / file, "churn")
    assert X.columns.tolist() == list(first_rows) and (len(X), y.sum()) == (60, 30)
    assert {
        name: X[name].head(len(rows)).tolist() for name, rows in first_rows.items()
    } == first_rows
    assert note in X.attrs["notes"][-1] and len(X.attrs["notes"]) == 1 + bool(note)
