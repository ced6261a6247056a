import pytest
from table_files import read_column, read_content

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


@pytest.mark.parametrize("note_index", range(3))
@pytest.mark.parametrize("second_note", [None, 'x"', '"x'])
@pytest.mark.parametrize("distance", [1, 9])
def test_unterminated_quote_raises_with_line_number(note_index, second_note, distance):
    header = ["Churn", "calls"]
    header.insert(note_index, "note")
    rows = [{"Churn": "yes" if i % 2 else "no", "calls": str(i), "note": "ok"} for i in range(20)]
    rows[5]["note"] = '"too dear'
    rows[5 + distance]["note"] = second_note or "ok"
    lines = [header, *([row[name] for name in header] for row in rows)]
    with pytest.raises(ValueError, match="line 7"):
        read_content("".join(",".join(line) + "\n" for line in lines))


def test_cell_above_default_csv_field_limit_is_read():
    assert read_column(["a" * 200_000, "b"]).str.len().tolist() == [200_000, 1]
