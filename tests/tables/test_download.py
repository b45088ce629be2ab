import csv
import io

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from explorer.tables import load_dataset, read_table, to_csv


def cells(frame, delimiter=","):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize("name", ["loan_zh", "penguins", "staircase"])
def test_a_download_has_excels_mark_and_reads_back(name):
    data = to_csv(load_dataset(name))
    assert data.startswith(b"\xef\xbb\xbf")
    assert_frame_equal(read_table(data), load_dataset(name), check_exact=True)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+2", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_text_cannot_become_a_formula(text, dtype):
    assert cells(pd.DataFrame({text: [text]}, dtype=dtype)) == [["'" + text]] * 2


def test_nor_where_excel_splits_at_semicolons():
    assert cells(pd.DataFrame({"a": ["x;=1+1"]}), ";")[1] == ["x", "'=1+1"]


def test_negative_numbers_stay_numbers():
    frame = pd.DataFrame({"a": [-1.5, None], "b": pd.array([-2, "x"], dtype=object), "c": ["-3", None]})
    assert cells(frame)[1:] == [["-1.5", "-2", "-3"], ["", "x", ""]]
