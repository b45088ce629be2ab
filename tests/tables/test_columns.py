import csv
import io

import numpy as np
import pandas as pd
import pytest

from explorer import InputError
from explorer.tables import inspect_table, read_table


def file(cells, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("v", "n"), *zip(cells, range(len(cells)), strict=True)])
    return text.getvalue().encode()


def values(cells, delimiter=",", **overrides):
    return [None if pd.isna(v) else v for v in read_table(file(cells, delimiter), **overrides)["v"]]


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "EU", "NA"],
        ["None", "Full"],
        ["true", "false", "TRUE"],
        ["007", "07", "7"],
        ["123456789012345678", "", "123456789012345679"],
        ["1班", "2班", "3班"],
        ["1.2.10", "1.3.11"],
        ["0x10", "0x11"],
        ["10-20", "20-30"],
        ["5 kg", "5 g", "7 kg", "7 g"],
    ],
)
def test_text_and_codes_stay_as_typed(cells):
    assert values(cells) == [cell or None for cell in cells]


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "-", "NaN", "#DIV/0!", "#N/A", "无"])
def test_gap_marks_among_numbers(mark):
    assert values(["1.5", mark, "3"]) == [1.5, None, 3]
    assert inspect_table(file(["1.5", mark, "3"])).columns[0].gaps == 1


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200.50", "-$3", "($4)", "$50-"], [1200.5, -3, -4, -50]),
        (["12%", "0.7%"], [0.12, 0.007]),
        (["5 kg", "7.5kg"], [5, 7.5]),
        (["−1", "+2", "1E3", "inf"], [-1, 2, 1000, np.inf]),
        (["1,234", "12,5"], [1.234, 12.5]),
        (["1,234", "12.5"], [1234, 12.5]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["1e300", "20240103"], [1e300, 20240103]),
    ],
)
def test_dressed_numbers(cells, expected):
    assert values(cells, "\t") == expected


@pytest.mark.parametrize(
    ("cell", "delimiter", "point", "comma"), [("1,234", "\t", 1234, 1.234), ("1.234", ";", 1.234, 1234)]
)
def test_an_ambiguous_mark_is_asked_about(cell, delimiter, point, comma):
    with pytest.raises(InputError, match=f"{cell}.*decimal"):
        values([cell, "5"], delimiter)
    assert values([cell, "5"], delimiter, decimal=".") == [point, 5]
    assert values([cell, "5"], delimiter, decimal=",") == [comma, 5]


def test_a_few_odd_cells_are_named_by_row_and_value():
    cells = [*map(str, range(1000))]
    cells[700] = "about 5"
    about = inspect_table(file(cells)).columns[0]
    assert (about.type, about.gaps, about.odd_cells) == ("number", 1, ((702, "about 5"),))
    with pytest.warns(UserWarning, match="row 702 “about 5”"):
        assert values(cells)[699:702] == [699, None, 701]
    assert values(cells, types={"v": "category"}) == cells


def test_a_repeated_word_among_few_numbers_is_a_level():
    cells = ["0", "1", "2"] * 30 + ["3+", "3+"]
    about = inspect_table(file(cells)).columns[0]
    assert (about.type, about.gaps, about.odd_count) == ("category", 0, 2)


def test_types_and_gap_marks_can_be_overruled():
    assert values(["007", "08"], types={"v": "number"}) == [7, 8]
    assert values(["-999", "5"], missing=["-999"]) == [None, 5]
    assert values(["NA", "EU"], missing=["NA"]) == [None, "EU"]


def test_categories_that_look_equal_are_equal_and_near_misses_are_named():
    assert values(["caf\u00e9", " cafe\u0301\u3000", "#REF!"]) == ["caf\u00e9", "caf\u00e9", None]
    assert values(["La Paz", "La\xa0Paz"]) == ["La Paz", "La Paz"]
    assert "“Oslo” / “oslo”" in inspect_table(file(["Oslo", "oslo"])).notes[0]


def test_text_that_never_repeats_is_tidied_too():
    names = [f"cafe\u0301 {i}" for i in range(400)]
    tidy = [f"caf\u00e9 {i}" for i in range(400)]
    assert values([*names, " Oslo ", "", "#REF!"]) == [*tidy, "Oslo", None, None]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y年%m月%d日",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%m/%d/%y",
        "%d-%b-%y",
        "%B %d, %Y",
    ],
)
@pytest.mark.parametrize("clock", ["", " %H:%M:%S", " %I:%M %p"])
def test_dates(form, clock):
    times = pd.to_datetime(["2024-01-02 00:05", "2023-12-25 12:30", "1999-03-04 23:00"])
    cells = [*times.strftime(form + clock), ""]
    assert values(cells) == [*(times if clock else times.normalize()), None]


def test_eight_digits_are_a_date_when_asked():
    cells = ["20240103", "20231231"]
    assert values(cells, types={"v": "date"}) == [pd.Timestamp(2024, 1, 3), pd.Timestamp(2023, 12, 31)]


def test_zones_become_utc():
    assert values(["2024-01-02T08:00:00+08:00", "2024-01-02T00:00:00Z"]) == [pd.Timestamp("2024-01-02")] * 2


def test_an_ambiguous_day_and_month_are_named_not_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    with pytest.raises(InputError, match=r"“v”.*01/02/2024.*date_order"):
        values(cells)
    reading = inspect_table(file(cells))
    assert (reading.frame["v"].tolist(), len(reading.questions)) == (cells, 1)
    assert values(cells, date_order="dmy")[0] == pd.Timestamp("2024-02-01")
    assert values(cells, date_order="mdy")[0] == pd.Timestamp("2024-01-02")
