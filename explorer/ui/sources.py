"""Where the table comes from: a built-in dataset, a file, or points drawn by hand."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.tables import DATASETS, identifier_columns, load_dataset
from explorer.ui.choices import MOST_DRAWN, OWN_DATA
from explorer.ui.uploads import Upload

SMALL_ROWS = 300  # up to which no rows are held out, and the table can be edited in place
_SHARED_ROWS = 60_000
BRUSHES = ("A", "B", "C")
_FIRST_POINTS = {
    False: "000822001828002820004272005080006074007642008848",
    True: "002025003045002268006018016270017855017084018676",
}


@dataclass(frozen=True, eq=False)
class Source:
    key: tuple[Any, ...]  # names the content
    title: str
    story: str
    frame: pd.DataFrame
    load: str  # Python that gives the frame
    shared: bool  # whether other visitors may have the same, so that results can be cached for all
    target: str
    test_share: float
    settings: Mapping[str, Any] = field(default_factory=dict)  # good ones for this target
    own: bool = False  # a user's file, which may have columns that identify rows

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """Columns that are left out at first, with the reason."""
        return identifier_columns(self.frame) if self.own else {}


def _call(function: str, first: str, keywords: Mapping[str, Any]) -> str:
    return f"{function}({', '.join([repr(first), *(f'{k}={v!r}' for k, v in keywords.items())])})"


def recipe_of(values: Mapping[str, Any]) -> dict[str, Any]:
    """The generator's arguments that the visitor has changed."""
    names = {"rows": "rows", "noise": "noise", "draw": "seed"}
    generated = DATASETS[values["data"]].generator
    return {argument: values[name] for name, argument in names.items() if generated and name in values}


def built_in(
    name: str, recipe: dict[str, Any], keep: Callable[[bool, Any, Callable[[], Source]], Source]
) -> Source:
    dataset, key = DATASETS[name], ("built-in", name, *recipe.items())
    shared = recipe.get("rows", 0) <= _SHARED_ROWS

    def make() -> Source:
        load = _call("load_dataset", name, recipe)
        frame, about = load_dataset(name, **recipe), (dataset.target, dataset.test_share, dataset.settings)
        return Source(key, dataset.title, dataset.story, frame, load, shared, *about)

    return keep(shared, key, make)


def uploaded(upload: Upload) -> Source:
    frame = upload.reading.frame
    load = _call("read_table", upload.name, upload.overrides)
    story = f"{len(frame):,} rows and {frame.shape[1]:,} columns."
    test = 0.2 if len(frame) > SMALL_ROWS else 0.0
    key = ("upload", upload.name, upload.digest)
    return Source(key, upload.name, story, frame, load, upload.shared, _likely_target(frame), test, own=True)


def _likely_target(frame: pd.DataFrame) -> str:
    """The last column that holds numbers or a few classes."""
    for name in reversed(frame.columns):
        column = frame[name]
        if column.dtype.kind in "iuf" and column.notna().any():
            return str(name)
        if column.dtype.kind != "M" and 0 < column.nunique() <= min(100, max(2, len(frame) // 2)):
            return str(name)
    return str(frame.columns[-1])


def drawn(points: str | None, plane: bool) -> Source:
    """Six digits a point, so that a link holds them: two each for its class, and for x and y in tenths."""
    points = _FIRST_POINTS[plane] if points is None else points
    pairs = [int(points[at : at + 2]) for at in range(0, len(points), 2)]
    brush, x, y = np.array(pairs, int).reshape(-1, 3).T
    if plane:
        frame = pd.DataFrame({"x1": x / 10, "x2": y / 10, "class": np.array(BRUSHES)[brush % len(BRUSHES)]})
        settings: dict[str, Any] = {"method": "gini", "min_gain": 0.0, "min_leaf": 1, "max_depth": None}
    else:
        frame = pd.DataFrame({"x": x / 10, "y": y / 10})
        settings = {"method": "squared_error", "min_gain": 1.0, "min_leaf": 2, "max_depth": None}
    load, story = f"pd.DataFrame({frame.to_dict('list')!r})", "Points that you paint on the Data page."
    key, settings["cut"] = ("drawn", plane, points), "midpoint"
    return Source(key, OWN_DATA["drawn"], story, frame, load, False, frame.columns[-1], 0.0, settings)


def with_points(points: str | None, plane: bool, stroke: list[list[float]], brush: int) -> str:
    """The drawing with a stroke added; past the limit, the oldest points go."""
    tenths = np.clip(np.round(np.array(stroke, float).reshape(-1, 2) * 10), 0, 99).astype(int)
    added = "".join(f"{brush:02}{x:02}{y:02}" for x, y in tenths)
    return ((_FIRST_POINTS[plane] if points is None else points) + added)[-6 * MOST_DRAWN :]
