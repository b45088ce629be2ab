import datetime
import decimal
import gzip
import io
import random

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from explorer import InputError, limits
from explorer.tables import inspect_table, load_dataset, read_table


def workbook(sheets, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        edit(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_keeps_its_values_and_a_cover_is_passed_over():
    day = datetime.datetime(2024, 1, 2)
    rows = [
        ["报表"],
        [],
        [None, "code", "x", "day", "ok"],
        [None, "007", 1.234, day, True],
        [None, "7", "#N/A", day, False],
    ]
    data = workbook({"Cover": [["Read me"]], "数据": rows, "More": [["a", "b"], [1, 2]]})
    reading = inspect_table(data)
    expected = pd.DataFrame({"code": ["007", "7"], "x": [1.234, None], "day": day, "ok": ["TRUE", "FALSE"]})
    assert_frame_equal(reading.frame, expected)
    assert (reading.sheets, reading.sheet, reading.header) == (("Cover", "数据", "More"), "数据", 3)
    assert_frame_equal(read_table(data, decimal=","), expected)
    assert list(read_table(data, sheet="More")) == ["a", "b"]
    with pytest.raises(InputError, match="Cover, 数据, More"):
        read_table(data, sheet="Less")


def test_numbers_typed_as_text_are_not_guessed():
    data = workbook({"S": [["a", "b"], ["39,1", "3.750"], ["40,2", "3.800"]]})
    with pytest.raises(InputError, match="decimal"):
        read_table(data)
    assert read_table(data, decimal=",").loc[0].tolist() == [39.1, 3750]


def test_a_merged_cell_fills_its_rows():
    data = workbook(
        {"S": [["town", "y"], ["Oslo", 1], [None, 2], ["Bern", 3]]}, lambda s: s.merge_cells("A2:A3")
    )
    assert read_table(data)["town"].tolist() == ["Oslo", "Oslo", "Bern"]


def test_one_far_off_cell_is_refused_before_the_sheet_is_loaded():
    with pytest.raises(InputError, match="limit"):
        read_table(workbook({"S": [["a"], [1]]}, lambda sheet: sheet.cell(1_000_000, 4000, "x")))


def test_parquet_keeps_its_types():
    frame = load_dataset("penguins").assign(day=pd.Timestamp("2024-01-02"), code="12", id=2**60 + 1)
    data = frame.assign(cost=decimal.Decimal("1.10"), parts=[[1]] * len(frame)).to_parquet()
    reading = inspect_table(data)
    assert_frame_equal(reading.frame, frame.assign(id=str(2**60 + 1), cost=1.1))
    assert "“parts” was left out" in reading.notes[0]
    retyped = read_table(data, types={"year": "category", "code": "number"})
    assert retyped.loc[0, ["year", "code"]].tolist() == ["2007", 12]


def test_packed_formats_are_held_to_the_unpacked_limit(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    for data in pd.DataFrame({"a": ["x" * 100] * 1000}).to_parquet(), workbook({"S": [["a"]] * 1000}):
        with pytest.raises(InputError, match="unpacked"):
            read_table(data)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(data) + 1)
        piece = rng.choice([rng.randbytes(1), *(bytes([code]) for code in b'",;\t\n\r -./#0%'), b""])
        data[at : at + rng.choice([0, 1, 1, 1, 20])] = piece
    return bytes(data)


def fuzz(seed, runs):
    """The outcomes of reading damaged files. Any error but InputError escapes."""
    rng = random.Random(seed)
    frame = load_dataset("loan_zh").head(4).assign(x=[1.5, None, -3, 1e9], day="13/01/2024", cost="1,200 €")
    texts = [
        frame.to_csv(index=False, sep=sep).encode(code) for sep in ",; " for code in ("utf-8", "gb18030")
    ]
    samples = [
        *texts,
        b"1\t2\n3\t4\n",
        b"a\n1\n",
        texts[0].decode().encode("utf-16"),
        gzip.compress(texts[0]),
    ]
    samples += [frame.to_parquet(), workbook({"S": [list(frame), *frame.fillna(0).to_numpy().tolist()]})]
    options = [
        {"header": 0},
        {"header": 2},
        {"first_row": 3},
        {"last_row": 2},
        {"decimal": ","},
        {"quote": ""},
    ]
    options += [{"types": {"x": "date", "day": "number"}}, {"format": "text"}, {"missing": ["1"]}, *[{}] * 6]
    for _ in range(runs):
        try:
            reading = inspect_table(damaged(rng.choice(samples), rng), **rng.choice(options))
        except InputError:
            yield "refused"
        else:
            assert reading.frame.size and list(reading.frame) == [column.name for column in reading.columns]
            yield "read"


def test_only_input_errors_come_out_of_damaged_files():
    assert set(fuzz(seed=0, runs=250)) == {"read", "refused"}
