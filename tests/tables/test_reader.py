import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from explorer import InputError, limits
from explorer.tables import inspect_table, load_dataset, read_table

CLEAN = "town,size,price\nOslo,1.5,1200\nBern,2.25,900\nOslo,3,15000\nRome,4.5,70\n"
FRAME = pd.DataFrame(
    {"town": ["Oslo", "Bern", "Oslo", "Rome"], "size": [1.5, 2.25, 3, 4.5], "price": [1200, 900, 15000, 70]}
)
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "chinese commas": CLEAN.replace(",", "，"),
    "runs of spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("15000", '"15,000"'),
    "thousands spaces": CLEAN.replace("15000", "15\u202f000"),
    "full-width digits": CLEAN.replace("900", "９００"),
    "spaces round cells": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",900", ', "900"'),
    "trailing comma on data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing comma on all": CLEAN.replace("\n", ",\n"),
    "blank leading columns": "".join(f",,{line}\n" for line in CLEAN.split()),
    "title": "House prices, 2024\n\n" + CLEAN,
    "title as Excel saves it": "House prices,,\n,,\n" + CLEAN,
    "title with no gap": "房价表\n" + CLEAN,
    "export details": "Exported,2024-01-05\nRows,4\n\n" + CLEAN,
    "group names": "Place,House,\n" + CLEAN,
    "units": HEADER + "\n,m2,EUR\n" + BODY,
    "units and dashes": HEADER + "\n-,m2,-\n" + BODY,
    "dashes for units": HEADER + "\n,-,-\n" + BODY,
    "empty rows": CLEAN.replace("\nBern", "\n\n  \n,,\nBern") + ",,\n\n",
    "comments": "# made by hand\n" + CLEAN.replace("\nBern", "\n# checked\nBern"),
    "total": CLEAN + "合计,11.25,17170\n",
    "remark": CLEAN + ",,\nSource: survey,,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "two files joined": CLEAN.replace("Oslo,3", HEADER + "\nOslo,3"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_file(way):
    assert_frame_equal(read_table(SAVED[way].encode()), FRAME)


@pytest.mark.parametrize(
    ("way", "words"),
    [
        ("title", "row 1 “House prices 2024”"),
        ("total", "row 6 “合计 11.25 17170”"),
        ("units", "row 2"),
        ("comments", "row 4 “# checked”"),
        ("empty rows", "Empty rows"),
        ("blank leading columns", "Empty columns"),
        ("two files joined", "repeat of the header"),
        ("thousands commas", "thousands"),
    ],
)
def test_whatever_is_skipped_or_changed_is_said(way, words):
    assert words in " ".join(inspect_table(SAVED[way].encode()).notes)


def test_the_reading_says_how_and_its_answers_serve_as_overrides():
    data = ("Title\n\n" + SAVED["decimal commas"]).encode("utf-16")
    reading = inspect_table(data)
    how = {"encoding": "utf-16", "delimiter": ";", "header": 3, "first_row": 4, "last_row": 7, "decimal": ","}
    assert {name: getattr(reading, name) for name in how} == how
    assert_frame_equal(read_table(data, **how), FRAME)
    assert inspect_table(CLEAN.encode()).notes == ()


def test_guesses_about_rows_and_names_can_be_overruled():
    assert len(read_table(SAVED["total"].encode(), last_row=6)) == 5
    assert list(read_table(b"1,2\n3,4\n", header=1)) == ["1", "2"]
    assert read_table(b"a,b\nc,d\n", header=0, names=["p", "q"])["p"].tolist() == ["a", "c"]
    assert read_table(b'a,b\n"5,1\n', quote="")["a"].tolist() == ['"5']


@pytest.mark.parametrize(
    ("word", "encoding"),
    [(word, "gbk") for word in ("男", "价格", "收入(元)")]
    + [("年齡 類別", "big5")]
    + [(word, "cp1252") for word in ("Größe", "café", "€")]
    + [("年龄", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")],
)
def test_one_foreign_word_among_many_plain_ones_is_decoded(word, encoding):
    frame = load_dataset("penguins").replace("Gentoo", word)
    assert_frame_equal(read_table(frame.to_csv(index=False).encode(encoding)), frame)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_byte_order_mark_may_start_in_chinese(encoding):
    frame = FRAME.rename(columns={"town": "城市名称"})
    assert_frame_equal(read_table(frame.to_csv(index=False).encode(encoding)), frame)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("shift", range(6))
def test_chinese_far_down_a_long_file_is_decoded(encoding, shift):
    frame = pd.DataFrame({"a" * (shift + 1): ["none"] * 20_000 + ["北京", "上海"] * 10_000})
    assert_frame_equal(read_table(frame.to_csv(index=False).encode(encoding)), frame)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_cells_padded_with_nul_are_text(encoding):
    data = CLEAN.replace("Oslo", "北京\0\0\0").encode(encoding)
    assert_frame_equal(read_table(data), FRAME.replace("Oslo", "北京"))


def test_textbook_files_have_no_header(textbook):
    for path in [*(textbook / "harrington").iterdir(), textbook / "tables/lenses.data"]:
        expected = pd.read_csv(path, sep=r"\s+" if path.suffix == ".data" else "\t", header=None)
        expected.columns = [*(f"x{i}" for i in range(expected.shape[1] - 1)), "y"]
        assert_frame_equal(read_table(path), expected, check_dtype=False, check_exact=True)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1\t2\t3\n4\t5\t6\n", ["x0", "x1", "y"], 2),
        ("?,2\n3,4\n5,6\n", ["x0", "y"], 3),
        ("a,no\nb,yes\na,no\nb,no\n", ["x0", "y"], 4),
        ("a, a ,,a_2\n1,2,3,4\n", ["a", "a_3", "column_3", "a_2"], 1),
        (",y\n0,5\n1,6\n", ["column_1", "y"], 2),
        ("#,y\n1,5\n2,6\n", ["#", "y"], 2),
        ("town,2021,2022\nOslo,5,6\nBern,7,8\n", ["town", "2021", "2022"], 2),
        ("0,1,2\n.5,.6,.7\n.1,.2,.3\n", ["0", "1", "2"], 2),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["column_1", "a", "b"], 2),
        ("town\nNew York\nOslo\nLa Paz\n", ["town"], 3),
        ("about 1,2,3\n4,5,6\n7,8,9\n1,2,3\n", ["x0", "x1", "y"], 4),
        ("a,b\nx,p,\nz,q,\nx,q,\n", ["a", "b"], 3),
        ("a,b\nx\0,1\nz,2\n", ["a", "b"], 2),
        ("a,b,c\nx,-,-\ny,1,2\nz,3,4\n", ["a", "b", "c"], 3),
        ("floor\xa0area,y\n1,2\n", ["floor area", "y"], 1),
        ("x\n0.5\n", ["x"], 1),
        ('a,b\n"two\nlines",1\nc,2\n', ["a", "b"], 2),
        ("a,b\nTotal,1\nPart,2\nTotal,3\n", ["a", "b"], 3),
        ("a,b,c\nx,,\ny,1,2\nz,3,4\nw,,\n", ["a", "b", "c"], 4),
    ],
)
def test_names_and_rows(text, names, rows):
    frame = inspect_table(text.encode()).frame
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_awkward_text_stays_as_typed(delimiter, quoting):
    words = ["R&D", "<15", '5" pipe', "C:\\new", "a\\", "O'Neil", "![a](b)", "=1+1", "年龄", "a, b; c", "#1"]
    frame = pd.DataFrame(dict.fromkeys(words, words)).assign(y=range(len(words)))
    assert_frame_equal(read_table(frame.to_csv(index=False, sep=delimiter, quoting=quoting).encode()), frame)


def test_floats_are_exact_in_a_file_of_many_blocks():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60_000, 3)) * [1, 1e-200, 1e9], columns=["a", "b", "c"])
    assert_frame_equal(read_table(frame.to_csv(index=False).encode()), frame, check_exact=True)


def test_a_frame_can_be_edited():
    frame = read_table(CLEAN.encode())
    frame.loc[0] = ["Graz", 9.5, 1]
    assert frame.loc[0].tolist() == ["Graz", 9.5, 1]


def test_paths_gzip_and_zip(tmp_path):
    (tmp_path / "表.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", CLEAN)
    assert_frame_equal(read_table(str(tmp_path / "表.gz")), FRAME)
    assert_frame_equal(read_table(tmp_path / "t.zip"), FRAME)


@pytest.mark.parametrize(
    ("source", "overrides", "message"),
    [
        (b"", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n8,9\n", {}, "Row 3 has 3 cells"),
        (b"1 2 3\n4 5 6\n7 8\n1 2 3\n", {}, "Row 3 has 2 cells"),
        (b'a,b\n1,x\n2,"y\n3,z\n', {}, "Line 3 has a quote"),
        (b'[{"a": 1}]', {}, "JSON"),
        (bytes(range(256)), {}, "text"),
        ("a\n年龄".encode("gbk"), {"encoding": "utf-8"}, "Line 2 is not utf-8"),
        ("no/such.csv", {}, "Cannot open"),
        (".", {}, "not a file"),
        (5, {}, "path or as bytes"),
        (b"a\n1", {"encoding": "hex"}, "not an encoding"),
        (b"a\n1", {"sep": ","}, "delimiter"),
        (b"a\n1", {"header": -1}, "row number"),
        (b"a\n1", {"header": 9}, "past the end"),
        (b"a\n1", {"types": {"b": "number"}}, "“b”"),
    ],
)
def test_refusals_name_the_cause(source, overrides, message):
    with pytest.raises(InputError, match=message):
        read_table(source, **overrides)


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS", "FILE_BYTES", "UNPACKED_BYTES"])
def test_a_table_at_a_limit_is_read_and_one_past_it_is_refused(monkeypatch, limit):
    data = gzip.compress(CLEAN.encode())
    sizes = {"ROWS": 4, "COLUMNS": 3, "CELLS": 12, "FILE_BYTES": len(data), "UNPACKED_BYTES": len(CLEAN)}
    size = sizes[limit]
    monkeypatch.setattr(limits, limit, size)
    assert len(read_table(data)) == 4
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(InputError, match=f"limit is {size - 1}"):
        read_table(data)


def test_a_zip_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv", CLEAN)
    with pytest.raises(InputError, match="unpacked"):
        read_table(file.getvalue())
