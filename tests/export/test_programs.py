import datetime
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from export.awkward import (
    CASES,
    assert_runs_everywhere,
    assert_same,
    case,
    deep,
    executed,
    in_duckdb,
    in_python,
    in_sqlite,
)

from explorer import InputError
from explorer.engine import grow, grow_forest
from explorer.export import check_sql, sql, to_python, to_rules, to_sql, to_textbook

HALVES = [0, 0, 1, 1]


@pytest.fixture
def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


@pytest.mark.parametrize(("method", "seed"), CASES)
def test_python_and_both_databases_predict_as_the_tree_does(method, seed):
    tree, _, rows = case(method, seed)
    assert tree.n_leaves > 1
    assert_runs_everywhere(tree, rows)


@pytest.mark.parametrize("cut", ["observed", "midpoint"])
@pytest.mark.parametrize(
    "x",
    [
        [0.3, 0.3, 0.1 + 0.2, 0.1 + 0.2],
        [1e308, 1e308, 1.7e308, 1.7e308],
        [5e-324, 5e-324, 1e-323, 1e-323],
        [20240103, 20240104, 20240105, 20240106],
        [2**53, 2**53 + 1, 2**53 + 2, 2**53 + 4],
        np.float32([0.1, 0.1, 0.10000001, 0.10000001]),
        [1, 1, np.nan, np.nan],
        pd.Categorical([10**17, 10**17, 10**17 + 1, 10**17 + 1]),
        [1, 1, 1, 1],
    ],
)
def test_neighbouring_values_are_parted_exactly(x, cut):
    frame = pd.DataFrame({"x": x, "y": HALVES})
    assert_runs_everywhere(grow(frame, "y", cut=cut), frame)


def test_both_databases_read_every_literal_exactly(database):
    random = np.random.default_rng(0)
    values = random.normal(size=60_000) * 10.0 ** random.integers(-323, 308, 60_000)
    values = [*values.tolist(), *random.random(40_000).round(7).tolist(), 1.7976931348623157e308, 2.0**-1022]
    assert [database.execute(f"SELECT {sql.double(v)}").fetchone()[0] for v in values] == values
    few = values[::100]
    assert list(duckdb.connect().execute(f"SELECT {', '.join(map(sql.double, few))}").fetchone()) == few


def test_a_deep_tree_stays_flat():
    tree, frame = deep()
    assert tree.depth == 1199
    assert_runs_everywhere(tree, frame)


def test_a_large_tree_nests_only_a_few_levels():
    frame = pd.DataFrame(np.random.default_rng(0).random((8000, 3)), columns=["a", "b", "y"])
    tree = grow(frame, "y")
    assert max(len(line) - len(line.lstrip()) for line in to_sql(tree).splitlines()) <= 8
    assert_runs_everywhere(tree, frame.head(500))


@pytest.mark.parametrize("features", [199, 1100])
def test_a_path_through_many_features(features):
    frame = pd.DataFrame(np.eye(features + 1, features)).add_prefix("x")
    frame = frame.assign(y=np.arange(features + 1.0) ** 2)
    tree, rows = grow(frame, "y"), frame.iloc[::50]
    assert tree.depth == features
    assert_same(tree, in_sqlite(tree, rows), rows)
    assert_same(tree, in_python(tree, rows), rows)
    if features > 200:
        assert len(to_sql(tree)) < 100 * features
        assert_same(tree, in_duckdb(tree, rows), rows)


@pytest.mark.parametrize("method", ["squared_error", "linear"])
@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%d %H:%M:%S+00:00"],
)
def test_dates_as_they_are_stored(form, method):
    days = pd.Series(pd.date_range("1896-02-28", periods=400, freq="183D"))
    frame = pd.DataFrame({"day": days, "y": np.sin(np.arange(400) / 20)})
    tree = grow(frame, "y", method=method, min_leaf=9)
    assert_runs_everywhere(tree, pd.DataFrame({"day": days.dt.strftime(form)}))
    as_dates = pd.DataFrame({"day": days.dt.date})
    assert_same(tree, in_duckdb(tree, as_dates), frame)
    assert_same(tree, in_python(tree, as_dates), frame)


def test_python_counts_zoned_dates_in_utc():
    times = pd.date_range(
        "2024-01-01", periods=4, freq="h", tz=datetime.timezone(datetime.timedelta(hours=8))
    )
    frame = pd.DataFrame({"at": times, "y": HALVES})
    tree = grow(frame, "y")
    assert in_python(tree, frame) == HALVES
    assert check_sql(tree, frame) == (4, 4)


def test_numbers_and_text_in_one_column_of_labels():
    frame = pd.DataFrame({"size": [7, 7, "XL", 2.5], "y": [1, 1, "big", "odd"]})
    tree = grow(frame, "y")
    rows = pd.DataFrame({"size": ["7", 7.0, np.int64(7), "XL", "2.5", None, "new"]})
    assert in_python(tree, rows) == tree.predict(rows).tolist()
    assert check_sql(tree, rows) == (7, 7)
    assert in_duckdb(tree, frame.astype(str)) == in_sqlite(tree, frame) == ["1", "1", "big", "odd"]


def test_python_takes_every_kind_of_gap_and_imports_nothing():
    source = to_python(grow(pd.DataFrame({"x": [1, 2, None, None], "y": HALVES}), "y"))
    predict = executed(source)["predict"]
    assert [predict({"x": x}) for x in (1, None, float("nan"), pd.NA, np.float32("nan"))] == [0, 1, 1, 1, 1]
    assert "import" not in source


@pytest.mark.parametrize("names", [["Prediction", "y"], ["x", "prediction"]])
def test_a_column_named_prediction_does_not_hide_the_result(names, database):
    frame = pd.DataFrame(zip([5, 6, 7, 8], HALVES, strict=True), columns=names)
    frame.to_sql('my "table"', database, index=False)
    result = pd.read_sql(to_sql(grow(frame, names[1]), 'my "table"'), database)
    assert result.columns.str.lower().is_unique
    assert result["prediction"].tolist() == HALVES


def test_a_column_that_the_table_lacks_is_an_error(database):
    database.execute("CREATE TABLE data (other)")
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        database.execute(to_sql(grow(pd.DataFrame({"x": range(4), "y": HALVES}), "y")))


@pytest.mark.parametrize(("name", "cause"), [("Age", "ignores case"), ("", "empty"), ("a\0", "NUL")])
def test_names_that_sql_cannot_spell_are_refused(name, cause):
    frame = pd.DataFrame({name: range(4), "age": 1, "y": HALVES})
    with pytest.raises(InputError, match=cause):
        to_sql(grow(frame, "y"))
    assert in_python(grow(frame, "y"), frame) == HALVES


def test_the_check_notices_wrong_sql(monkeypatch):
    frame = pd.DataFrame({"x": range(4), "y": HALVES})
    tree = grow(frame, "y")
    assert check_sql(tree, frame.head(0)) == (0, 0)
    monkeypatch.setattr(sql.Query, "number", lambda self, value: "0")
    assert check_sql(tree, frame) == (2, 4)


@pytest.mark.parametrize("export", [to_sql, to_python, to_rules, to_textbook])
def test_a_forest_is_refused(export):
    with pytest.raises(InputError, match="takes a tree"):
        export(grow_forest(pd.DataFrame({"x": range(4), "y": HALVES}), "y", trees=2))
