import pytest

from sidestep.errors import SidestepError
from sidestep.importers import table
from sidestep.importers.table import read_table

NAMES = ["a", "b", "label"]
NO_NAMES = ["", "", ""]


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "log").write_bytes(text.encode())
        return read_table(tmp_path / "log")

    return from_text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0.5,2,F\n1.25,-3,L", NO_NAMES),
        ("\ufeffa,b,label\r\n0.5,2,F\r\n1.25,-3,L\r\n", NAMES),
        ("a;b;label\n0,5;2;F\n1,25;-3;L\n", NAMES),
        ('a,b,label\n"0,5","2","F"\n"1,25",\u22123,L\n', NAMES),
        ("0,5\t2\tF\n1,25\t-3\tL\n", NO_NAMES),
        ("  0.5    2  F\n  1.25  -3  L \n", NO_NAMES),
        ("0.5, 2, F;\n1.25, -3, L;\n", NO_NAMES),
        ("a,b,label,\n0.5,2,F,\n\n,,,\n1.25,-3,L,\n", NAMES),
        ("My robot,,\nRate,5,\n\na,b,label\ncm,cm,\n0.5,2,F\n1.25,-3,L\n", NAMES),
        ("My robot, day two\n0.5,2,F\n1.25,-3,L\n", NO_NAMES),
        ("# a,b,label\n0.5,2,F\n# paused\n1.25,-3,L\n", NAMES),
        ("a,b,label\n0.5,2,F\na,b,label\n1.25,-3,L\n", NAMES),
    ],
)
def test_one_table_however_it_is_written(read, text, names):
    columns = read(text).columns
    assert [column.name for column in columns] == names
    assert [column.values.tolist() for column in columns] == [[0.5, 1.25], [2, -3], ["F", "L"]]


def test_a_header_may_be_numbers(read):
    assert read("-30,0,30,label\n5,2,7,F\n").lines.tolist() == [2]
    assert read("0,1,2\n0.5,0.2,0.7\n").lines.tolist() == [2]
    assert read("1,2,3,F\n5,2,7,F\n").lines.tolist() == [1, 2]


def test_a_stray_word_has_its_line_even_far_down(read, monkeypatch):
    monkeypatch.setattr(table, "BATCH_CELLS", 30)
    column = read("a,b,label\n\n" + "1,2,F\n" * 50 + "1,oops,F\n").columns[1]
    with pytest.raises(SidestepError, match="Line 53 has 'oops' in b"):
        column.numbers()


def test_a_first_row_with_a_stray_word_is_not_a_header(read):
    assert read("err,2,F\n1,2,F\n3,4,L\n").columns[0].stray == (1, "err")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of numbers"),
        ("a,b,label\n", "no rows of numbers"),
        ("1,2,F\n1,2,F\n1,2,F\n1,2\n", "Line 4 has 2 cell"),
        ("1,2,F\n1,2,3,F\n1,2,F\n1,2,F\n", "Line 2 has 4 cell"),
        ("a,b,c\n1,2,3,F\n1,2,3,F\n", "header of 3 names"),
        ("1.250;F\n980;L\n", "thousands separator"),
        ('"1,250",F\n980,L\n', "thousands separator"),
        ("F 1 x 1\nx -3 4 a b\n2.5 0 -3", "Line"),
        ("1\0,2", "not a text table"),
        pytest.param("1," * 30_000, "limit", id="wide"),
        pytest.param("\n" * 5_000_002, "limit", id="long"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(SidestepError, match=message):
        read(text)
