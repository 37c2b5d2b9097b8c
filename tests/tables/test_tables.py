"""Text files as people save them give the clean file's values, or a message."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import byhand as bh
from byhand.tables import limits
from byhand.tables.reading import find_column

CLEAN = "name,x,y\nAnn,1.5,1200\nBo,2.25,950\nCy,3,1480\n"
X, Y = [1.5, 2.25, 3], [1200, 950, 1480]


def column(*cells, separator=";"):
    return f"id{separator}v\n" + "".join(f"p{at}{separator}{v}\n" for at, v in enumerate(cells))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        "name,x,y\nAnn,1.5,1200,\nBo,2.25,950,\nCy,3,1480,\n",
        "name;x;y\nAnn;1,5;1.200\nBo;2,25;950\nCy;3,0;1.480\n",
        "name;x;y\nAnn;1,5;1\xa0200\nBo;2.25;950\nCy;3;1'480\n",
        'name,x,y\nAnn,1.5,"1,200"\nBo,2.25,950\nCy,3,"1,480"\n',
        'name,x,y\nAnn,"1,5",1.200\nBo,"2,25",950\nCy,3,1.480\n',
        'name, x, y\nAnn, 1.5%, "$1,200.00"\nBo, 2.25%, $950\nCy, 3%, $1480\n',
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Heights, spring term\n\n" + CLEAN,
        "Heights,,\n" + CLEAN,
        "Exported,2024-01-05\nRows,3\n\n" + CLEAN,
        ",Measured,\n" + CLEAN,
        CLEAN.replace("y\n", "y\n,m,kg\n", 1),
        CLEAN + "Total,6.75,3630\n",
        CLEAN + "\nMean,2.25,1210\nMax,3,1480\n\nSource: a survey\n",
        CLEAN + "Class average,2.25,1210\nSt. Dev.,0.75,265\nVariance,0.56,70300\n",
        CLEAN.replace("y\n", "y\nTotal,6.75,3630\n", 1),
        "```csv\n" + CLEAN + "```\n",
        ",name,x,y\n0,Ann,1.5,1200\n1,Bo,2.25,950\n2,Cy,3,1480\n",
        '"name" "x" "y"\n"1" "Ann" 1.5 1200\n"2" "Bo" 2.25 950\n"3" "Cy" 3 1480\n',
        ",,,\n,name,x,y\n,Ann,1.5,1200\n,Bo,2.25,950\n,Cy,3,1480\n",
    ],
)
def test_every_way_of_saving_gives_the_same_table(read, text):
    assert read(text).to_dict("list") == {"name": ["Ann", "Bo", "Cy"], "x": X, "y": Y}


@pytest.mark.parametrize("above", ["", "Survey, spring term\n", "Version,2\n\n", "Source,Lab\n"])
@pytest.mark.parametrize("names", ["x,y\n", "x,y\ncm,kg\n"])
def test_the_header_of_two_columns_is_told_from_a_title(read, above, names):
    assert read(f"{above}{names}1,5\n2,7\n4,6\n").to_dict("list") == {
        "x": [1, 2, 4],
        "y": [5, 7, 6],
    }


def test_trailing_commas_do_not_shift_columns(read):
    table = read("x,y,z\n1,30,7,\n2,50,4,\n3,40,9,\n")
    assert table.to_dict("list") == {"x": [1, 2, 3], "y": [30, 50, 40], "z": [7, 4, 9]}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["größe", "temp (°C)", "£", "€", "m²", "año", "µg", "O’Hara", "x"])
def test_small_files_keep_their_letters(read, encoding, name):
    assert list(read(f"{name},y\n1,2\n3,4\n".encode(encoding))) == [name, "y"]


def test_an_accent_far_down_and_another_alphabet(read):
    late = ("x,town\n" + "1,Bern\n" * 50_000 + "2,Zürich\n").encode("cp1252")
    assert read(late)["town"].iloc[-1] == "Zürich"
    assert list(read("рост;вес\n1;2\n".encode("cp1251"), encoding="cp1251")) == ["рост", "вес"]


def test_rows_keep_their_spreadsheet_numbers(read):
    assert read('Title\n\nx,y,note\n1,2,"a\nb"\n\n3,4,c\n5,6,d\n').index.tolist() == [4, 6, 7]


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "NaN", ".", "-", "?", "None", "#DIV/0!"])
def test_missing_marks_are_counted(read, mark):
    table = read(f"x,y\n1.5,2.5\n2,{mark}\nNA,NA\n,\n3,5\n4,4\n")
    fit = bh.regress(x="x", y="y", data=table)
    assert (fit.n, fit.n_dropped) == (3, 2)


def test_own_missing_marks(read):
    assert read(column(4, -99, "absent", "-99.0"), missing=[-99, "Absent"])["v"].count() == 1
    assert read(column(4, -99, 5), missing=-99)["v"].sum() == 9


def test_words_that_could_be_categories_stay(read):
    assert read(column("None", "Mild", "Severe"))["v"].tolist() == ["None", "Mild", "Severe"]
    assert read(column("EU", "NA", "AS"))["v"].tolist() == ["EU", "NA", "AS"]
    assert read(column("male", "NA", "female"))["v"].count() == 2
    assert read(column("TRUE", "false", ""))["v"].tolist() == [True, False, pd.NA]


@pytest.mark.parametrize("name", ["Max", "SD", "Average", "Total Energies"])
def test_a_last_row_named_like_a_summary_is_data(read, name):
    assert len(read(CLEAN + f"{name},2,1000\n")) == 4


def test_subtotals_are_left_out_only_if_they_add_up(read):
    text = "n,x,y\na,1,2\nb,2,5\nTotal,3,7\nc,3,4\nd,4,4\nTotal,7,8\nGrand total,10,15\n"
    assert read(text)["n"].tolist() == list("abcd")
    assert "rows 4, 7 and 8" in read(text).attrs["notes"][0]
    assert len(read("knee,x\nPartial,1\nPartial,2\nTotal,4\nPartial,3\nTotal,3\n")) == 5
    assert len(read(CLEAN + "Max Weber,3,1480\n")) == 4


def test_a_column_is_found_without_its_unit_and_suggested_by_a_word(read):
    table = read("Sleep (hours),Steps,How long do you study?,t (s),t (min)\n1,2,3,4,5\n")
    assert find_column(table, "sleep") == "Sleep (hours)"
    with pytest.raises(bh.DataError, match="Did you mean 'How long do you study"):
        find_column(table, "study")
    with pytest.raises(bh.DataError, match="could mean"):
        find_column(table, "t")


def test_an_odd_first_row_is_not_taken_for_a_header(read):
    assert read("name,score\nAnn,absent\nBo,3\nCy,4\n")["name"].tolist() == ["Ann", "Bo", "Cy"]


def test_years_and_repeats_as_column_names(read):
    assert list(read("Bank\n\nland,2019,2020\nA,1.5,2\nB,3,4\n")) == ["land", "2019", "2020"]
    assert list(read("x,x,,y\n1,2,3,4\n")) == ["x column A", "x column B", "column C", "y"]
    assert list(read("1,2\n5,6\n7,8\n", header_row=1)) == ["1", "2"]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_doubtful_thousands_mark_stops_only_its_own_column(read, separator):
    text = "a;b;y\n1;4;1.200\n2;6;950\n3;5;1.480\n".replace(";", separator)
    table = read(text)
    with pytest.raises(bh.DataError, match=r"'y', row 2: '1.200' could be 1.2 or 1200.*decimal="):
        find_column(table, "y")
    with pytest.raises(bh.DataError, match="1.2 or 1200"):
        bh.regress(x="a", y="y", data=table)
    assert bh.regress(x="a", y="b", data=table).slope == 0.5
    assert read(text, decimal=",")["y"].tolist() == Y
    assert read(text, decimal=".")["y"].tolist() == [1.2, 950, 1.48]


def test_three_decimals_in_an_ordinary_csv_are_decimals(read):
    assert read(column("1.200", "2.345", separator=","))["v"].tolist() == [1.2, 2.345]


@pytest.mark.parametrize(
    ("separator", "cells"),
    [
        (",", ("1.234", "950", "1.481")),
        (",", ("1.200", "0", "1.480")),
        (",", ("1.200 €", "2.950 €")),
        ("\t", ("1.200", "2.950")),
    ],
)
def test_points_that_may_well_mark_thousands(read, separator, cells):
    with pytest.raises(bh.DataError, match="could be 1.2.* or 12"):
        find_column(read(column(*cells, separator=separator)), "v")


def test_a_thousands_point_far_below_whole_numbers(read):
    assert read("x;y\n" + "1,5;950\n" * 500 + "2,5;1.200\n")["y"].iloc[-1] == 1200


@pytest.mark.parametrize("odd", ["about 5", "<0.5", "5%", "1-2", "(7)", "10²", "1,2,3"])
def test_an_odd_cell_is_named_until_it_is_mended(read, odd):
    table = read(column(4, odd, 6, 7))
    with pytest.raises(bh.DataError, match="Column 'v', row 3: "):
        find_column(table, "v")
    assert find_column(table.drop(3), "v") == "v"


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-02-01", "2024-03-13"),
        ("2024/2/1", "2024/3/13"),
        ("01/02/2024", "13/03/2024"),
        ("2/1/2024", "3/13/2024"),
        ("2/1/24 12:00 AM", "3/13/24 0:00"),
        ("01.02.2024", "13.03.2024"),
        ("1 Feb 2024", '"March 13, 2024"'),
        ("2024/02/01 1:00:00 AM GMT+1", "2024/03/12 7:00:00 PM GMT-5"),
        ("01-Feb-24", "13-Mar-24"),
        ("2024-02-01T01:00+01:00", "2024-03-13T00:00Z"),
    ],
)
def test_dates(read, cells):
    found = read(column(*cells, "NA"))["v"].tolist()
    assert found == [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-03-13"), pd.NaT]


def test_months_in_six_digits(read):
    assert read(column(202311, 202312, 202401))["v"].dt.month.tolist() == [11, 12, 1]
    assert read(column(202311, 202312, 202313))["v"].tolist() == [202311, 202312, 202313]


def test_day_and_month_are_never_guessed(read):
    text = column("01/01/2024", "01/02/2024", "01/03/2024")
    with pytest.raises(bh.DataError, match="row 3: .*1 February 2024 or 2 January 2024.*dates="):
        find_column(read(text), "v")
    assert read(text, dates="dmy")["v"].dt.month.tolist() == [1, 2, 3]
    assert read(text, dates="mdy")["v"].dt.day.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (("13/01/2024", "01/13/2024"), "not a date that fits"),
        (("2024-01-05", "soon", "2024-01-07"), "row 3: 'soon'"),
        (("24-01-31", "24-02-15"), "could be"),
        (("25/12/65", "13/01/71"), "century"),
    ],
)
def test_other_doubtful_dates(read, cells, reason):
    with pytest.raises(bh.DataError, match=reason):
        find_column(read(column(*cells)), "v")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows of data"),
        ("1,2\n3,4\n5,6\n", "no row of column names"),
        ("x,y\n1,2\n1,5,2\n3,4\n", "Row 3 .* more cells"),
        ("x,y\n1,30,7\n2,50,4\n3,40,9\n", "Row 2 .* more cells"),
        ("x,y\n" + "1,2\n" * 300 + "1,5,2,5\n", "Row 302 .* more cells"),
        ('x,y,z\n1,2,a\n3,4,"\n5,6,"\n7,8,b\n', "Row 3 .* quotation mark"),
        ('x,y\n1,2\n3,"4\n5,6\n', "quotation mark"),
        ("<html><table></table></html>", "HTML"),
        (b"PK\x03\x04 cut short", "cannot be opened"),
        (bytes(range(256)) * 9, "is not text"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_files_that_cannot_be_read(read, content, reason):
    with pytest.raises(bh.DataError, match=reason):
        read(content)


def test_a_mistyped_file_name(tmp_path):
    (tmp_path / "survey.csv").touch()
    with pytest.raises(bh.DataError, match="Did you mean 'survey.csv'"):
        bh.read_table(tmp_path / "survay.csv")


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ROWS", "MOST_CELLS", "MOST_COLUMNS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(bh.DataError, match="limit"):
        read(CLEAN)


def test_column_names_forgive_case_and_spaces_unless_that_is_ambiguous(read):
    table = read("Body  Mass ,age,AGE\n1,2,3\n")
    assert find_column(table, " body mass") == "Body Mass"
    assert find_column(table, "AGE") == "AGE"
    with pytest.raises(bh.DataError, match="could mean 'age' or 'AGE'"):
        find_column(table, "Age")
    with pytest.raises(bh.DataError, match="Did you mean 'Body Mass'"):
        find_column(table, "bodymas")


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    thousandths=st.lists(st.integers(-(10**10), 10**10), min_size=3, max_size=8),
    decimals=st.integers(0, 3),
    marks=st.sampled_from(["..", ".,", ",.", ", ", ".'", ",,"]),
)
def test_a_number_is_read_rightly_or_refused(tmp_path_factory, thousandths, decimals, marks):
    decimal, group = marks[0], marks[1].replace(marks[0], "")
    values = [round(each / 1000, decimals) for each in thousandths]
    spelling = str.maketrans({".": decimal, ",": group})
    file = tmp_path_factory.getbasetemp() / "numbers.csv"
    cells = (f"{value:,.{decimals}f}".translate(spelling) for value in values)
    file.write_text(column(*cells), encoding="utf-8")
    table = bh.read_table(file, totals="keep")
    if table.attrs["unread"]:
        table = bh.read_table(file, decimal=decimal, totals="keep")
    assert table["v"].tolist() == pytest.approx(values, rel=1e-15)


@pytest.mark.parametrize("names", ["year,value", "m,kg", "K,Na", "source,count", "2019,2020"])
@pytest.mark.parametrize("above", ["", "Title\n", "Title,\n\n", "Source: a survey, 2024\n\n"])
def test_names_that_look_like_something_else(read, above, names):
    table = read(f"{above}{names}\n1,5\n2,7\n4,6\n")
    assert list(table) == names.split(",")
    assert table.to_numpy().tolist() == [[1, 5], [2, 7], [4, 6]]


def test_dates_in_eight_digits(read):
    days = read(column(20240131, "", 20240201, 20240202))["v"]
    assert days.diff().dt.days.iloc[-1] == 1
    assert days.iloc[0] == pd.Timestamp("2024-01-31")
    assert read(column(20240131, 20245000, 20240202))["v"].dtype == "int64"


def test_an_unlabelled_row_of_means_under_a_gap(read):
    text = "x,y\n1,2\n3,4\n5,7\n7,1\n\n"
    assert len(read(text + "4,3.5\n")) == 4
    assert len(read(text + "4,3.6\n")) == 5
