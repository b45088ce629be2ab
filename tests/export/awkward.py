"""Random trees on awkward names and values, and ways to run what is exported from them."""

import sqlite3
from contextlib import closing
from functools import cache

import duckdb
import numpy as np
import pandas as pd

from explorer.engine import grow
from explorer.engine.methods import METHODS
from explorer.export import check_sql, to_python, to_sql

TEXTS = [
    *("R&D", "<15", "<b>", '5" pipe', "C:\\new", "a\\", "cost_$_per_$", "O'Neil", "class", "*x*", "![a](b)"),
    *("=1+1", "年龄", "row", "t", "float", "None", "_x0", "two\nlines", "--", "?", "{x}", '"""', "ﬁ", "fi"),
    *("missing", "prediction", "select", "%s"),
]
CASES = [(method, seed) for method in METHODS for seed in range(8)]


def columns(random, rows, new):
    """A column of each kind. New rows have categories that training lacks."""
    start = pd.Timestamp("1969-12-25")
    return [
        random.normal(size=rows) * 1e-9,
        random.integers(6 + new, size=rows) / 10,
        1_700_000_001 + random.integers(40, size=rows),
        start + pd.to_timedelta(random.integers(-9, 9, size=rows) * 2999, "D"),
        start + pd.to_timedelta(random.integers(60, size=rows) * 21_600_250_001, "us"),
        random.choice(["", *TEXTS][: 14 + 9 * new], rows),
        random.choice(["007", "7", "a", "A", "b"][: 4 + new], rows),
        pd.array(random.random(rows) < 0.5, "boolean"),
    ]


def table(random, names, rows, gaps, new=False):
    frame = pd.DataFrame(dict(zip(names, columns(random, rows, new), strict=False)))
    return frame.mask(random.random(frame.shape) < gaps)


@cache
def case(method, seed):
    """A tree, its training table, and those rows followed by new ones."""
    random = np.random.default_rng([seed, list(METHODS).index(method)])
    *names, target = random.choice(TEXTS, 9, replace=False).tolist()
    rows = 900 if seed == 7 else 120
    frame = table(random, names, rows, random.choice([0, 0.2], 8))
    y = random.normal(size=rows)
    if METHODS[method].classifies:
        y = random.choice([TEXTS[:4], [1, 2, 30], [True, False], [0.1, 2.0, -1e-7]][seed % 4], rows)
    training = frame.copy()
    training[target] = y
    least = 12 if method == "linear" else 1 + seed % 2 * (seed < 7)
    tree = grow(training, target, method=method, min_leaf=least, cut=["observed", "midpoint"][seed // 2 % 2])
    return tree, training, pd.concat([frame, table(random, names, 300, 0.15, True)], ignore_index=True)


@cache
def deep(method="squared_error"):
    frame = pd.DataFrame({"x": np.arange(1200), "y": np.arange(1200) % 2})
    return grow(frame, "y", method=method), frame


def executed(source):
    namespace = {}
    exec(source, namespace)
    return namespace


def in_python(tree, frame):
    return list(map(executed(to_python(tree))["predict"], frame.to_dict("records")))


def in_sqlite(tree, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database, index=False)
        return [row[0] for row in database.execute(to_sql(tree))]


def in_duckdb(tree, frame):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("data", frame)
        return [row[0] for row in database.execute(f"SELECT prediction FROM ({to_sql(tree)})").fetchall()]


def assert_same(tree, found, frame):
    if tree.method.leaf == "line":
        np.testing.assert_allclose(found, tree.predict(frame), rtol=1e-9, atol=1e-9)
    else:
        assert found == tree.predict(frame).tolist()


def assert_runs_everywhere(tree, frame):
    for run in (in_python, in_sqlite, in_duckdb):
        assert_same(tree, run(tree, frame), frame)
    assert check_sql(tree, frame) == (len(frame), len(frame))
