import pandas as pd
import pytest

from explorer.tables import identifier_columns, load_dataset, read_table


def test_the_id_of_the_lenses_file_is_named_and_a_sole_feature_is_not(textbook):
    assert list(identifier_columns(read_table(textbook / "tables/lenses.data"))) == ["x0"]
    assert identifier_columns(load_dataset("lihang_5_2")) == {}
    assert list(identifier_columns(load_dataset("lihang_5_2").assign(who=list("abcdefghij")))) == ["who"]


@pytest.mark.parametrize(
    ("name", "cells", "named"),
    [
        ("n", range(6), True),
        ("who", list("abcdef"), True),
        ("学号", [907, 12, 55, 31, 8, 70], True),
        ("paid", [907, 12, 55, 31, 8, 70], False),
        ("year", range(2001, 2007), False),
        ("day", pd.date_range("2024-01-01", periods=6), False),
        ("town", list("abcabc"), False),
    ],
)
def test_only_identifiers_are_named(name, cells, named):
    frame = pd.DataFrame({name: cells, "x": [3, 1, 4, 1, 5, 9], "y": [2, 7, 1, 8, 2, 8]})
    assert list(identifier_columns(frame)) == [name] * named
