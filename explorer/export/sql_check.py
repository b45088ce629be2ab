"""Run a tree's SQL in SQLite, and count the rows on which it agrees with the tree."""

import sqlite3
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.engine.features import Feature
from explorer.engine.table import target_column
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.export.sql import Query, is_text, quoted
from explorer.export.wording import label

_BATCH = 50_000


class Agreement(NamedTuple):
    agree: int
    rows: int


def check_sql(tree: Tree, frame: pd.DataFrame) -> Agreement:
    """Compare `to_sql` with `tree.predict` on these rows, in an in-memory SQLite database."""
    query = Query(tree)
    expected = tree.estimate(tree.schema.encode(frame))
    found = _run(query.select("data"), [query.features[j] for j in query.used], frame)
    if tree.schema.classes:
        labels = np.array(_storable(tree.schema.target, tree.schema.classes), object)
        same = labels[expected.astype(np.intp)] == np.array(found, object)
    else:  # an equation's dates may differ in their last bit
        slack = 1e-9 * (tree.method.leaf == "line")
        scale = np.abs(tree.records["value"]).max()
        same = np.isclose(np.array(found, float), expected, slack, slack * scale, equal_nan=True)
    return Agreement(int(same.sum()), len(frame))


def _run(sql: str, features: list[Feature], frame: pd.DataFrame) -> list[Any]:
    columns = ", ".join(f"{quoted(f.name)} {_type(f)}" for f in features) or "unused"
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(f"CREATE TABLE data ({columns})")
            # Outside a trigger SQLite compares each literal with all before it: minutes on a large tree.
            database.execute("CREATE TABLE result (prediction)")
            database.execute("CREATE TABLE signal (unused)")
            database.execute(
                "CREATE TRIGGER run AFTER INSERT ON signal "
                f"BEGIN INSERT INTO result SELECT prediction FROM ({sql}); DELETE FROM data; END"
            )
            for start in range(0, len(frame), _BATCH):
                batch = frame.iloc[start : start + _BATCH]
                cells = [_cells(f, target_column(batch, f.name)) for f in features] or [[None] * len(batch)]
                database.executemany(
                    f"INSERT INTO data VALUES ({','.join('?' * len(cells))})", zip(*cells, strict=True)
                )
                database.execute("INSERT INTO signal VALUES (1)")
            return [row[0] for row in database.execute("SELECT prediction FROM result ORDER BY rowid")]
    except sqlite3.Error as error:
        raise InputError(f"SQLite cannot run this tree: {error}. Use fewer features or leaves.") from error


def _type(feature: Feature) -> str:
    if feature.kind == "number":
        return "REAL"
    return "TEXT" if feature.kind == "date" or is_text(feature) else "NUMERIC"


def _cells(feature: Feature, column: pd.Series) -> list[Any]:
    """A column as a database would hold it: numbers, ISO dates in UTC, labels, and None for a gap."""
    if feature.kind == "number":  # SQLite stores NaN as NULL
        return Feature(feature.name, "number").encode(column).tolist()
    codes, values = pd.factorize(column)
    if feature.kind == "date":
        distinct = pd.to_datetime(values, format="ISO8601", utc=True).tz_localize(None).astype(str).tolist()
    else:
        distinct = _storable(feature, values.tolist())
    return np.array([*distinct, None], object)[codes].tolist()


def _storable(feature: Feature, labels: Any) -> list[Any]:
    text, plain = is_text(feature), [v.item() if isinstance(v, np.generic) else v for v in labels]
    return [v if not text and isinstance(v, int | float) and abs(v) < 2**63 else label(v) for v in plain]
