"""The engine against its peers. Each group yields rows.

Run it on an idle machine: LightGBM and XGBoost slow down many times over when they share their cores.
Times run from a DataFrame, so they include encoding and sorting. Trees are grown in full unless a row
says otherwise. scikit-learn grows a single tree on one core, since it cannot use more.
"""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

from benchmarks.inputs import SHAPES, categories, for_peers, friedman, real
from benchmarks.measure import CORES, Row, peak_alone, race, seconds
from explorer import export, views
from explorer.engine import grow, grow_forest, prune, pruning_path, sweep, using_threads
from explorer.tables import read_table


def _size(frame: pd.DataFrame) -> str:
    return f"{len(frame):,} × {frame.shape[1] - 1:,}"


def _sklearn(frame: pd.DataFrame, method: str = "squared_error", **settings: Any) -> Any:
    kind = DecisionTreeClassifier if method in ("gini", "entropy") else DecisionTreeRegressor
    return kind(criterion=method, random_state=0, **settings).fit(for_peers(frame), frame["y"])


def _against_sklearn(frame: pd.DataFrame, method: str, target: float, label: str = "") -> Row:
    ours, theirs = partial(grow, frame, "y", method=method), partial(_sklearn, frame, method)
    return race(f"Grow {method}, against scikit-learn", label or _size(frame), ours, theirs, target)


def reading() -> Iterator[Row]:
    for frame in (friedman(200_000).round(6), real("diamonds"), pd.concat([real("diamonds")] * 10)):
        data = frame.to_csv(index=False).encode()
        yield race(
            "Read CSV, against pandas",
            f"{_size(frame)}, {len(data) / 1e6:.0f} MB",
            partial(read_table, data),
            lambda data=data: pd.read_csv(io.BytesIO(data)),  # type: ignore[misc]
        )


def _on_cores(fit: Callable[..., Any], frame: pd.DataFrame, **settings: Any) -> Any:
    with using_threads(CORES):
        return fit(frame, "y", **settings)


def _memory(what: str, label: str, ours: float, theirs: float, target: float | None = None) -> Row:
    return Row(what, label, ours, theirs, target, at_most=True, unit="bytes")


def least_squares() -> Iterator[Row]:
    for rows, target in ((20_000, 8), (100_000, 15), (1_000_000, 15)):
        yield _against_sklearn(friedman(rows), "squared_error", target)


def scaling() -> Iterator[Row]:
    """Time and memory as the rows grow tenfold, up to the limit on cells."""
    smaller: tuple[float, int] | None = None
    for rows in (90_000, 900_000, 9_000_000):
        frame = friedman(rows)
        label, table = _size(frame), frame.memory_usage().sum()
        time = seconds(partial(grow, frame, "y"), budget=15)
        peak = peak_alone(partial(_on_cores, grow), frame)
        if smaller:
            yield _memory("Peak memory with the table, over the table's", label, table + peak, table, 4)
            yield Row("Time, over a tenth of the rows", label, time, smaller[0], at_most=True)
            yield _memory("Memory added, over a tenth of the rows", label, peak, smaller[1])
        smaller = time, peak


def methods() -> Iterator[Row]:
    classes, narrow = friedman(100_000, classes=3), friedman(100_000, 5)
    for method in ("gini", "entropy"):
        yield _against_sklearn(classes, method, 10)
    yield _against_sklearn(friedman(100_000), "absolute_error", 2)
    for values in (2, 3):
        label = f"20,000 × 10, {values} target values"
        yield _against_sklearn(friedman(20_000, classes=values), "absolute_error", 1, label)
    for method in ("id3", "c45"):
        yield race(f"Grow {method}", _size(classes), partial(grow, classes, "y", method=method))
    linear, plain = (partial(grow, narrow, "y", method=m, min_leaf=20) for m in ("linear", "squared_error"))
    row = race("Grow linear, over squared_error", f"{_size(narrow)}, min_leaf 20", linear, plain, 20)
    yield row._replace(at_most=True)
    frame = friedman(100_000)
    for ours, theirs, value in (("max_depth", "max_depth", 4), ("max_leaves", "max_leaf_nodes", 31)):
        yield race(
            "Grow squared_error, against scikit-learn",
            f"{_size(frame)}, {ours} {value}",
            partial(grow, frame, "y", **{ours: value}),  # type: ignore[arg-type]
            partial(_sklearn, frame, **{theirs: value}),  # type: ignore[arg-type]
            15,
        )


def shapes() -> Iterator[Row]:
    for label, (make, method) in SHAPES.items():
        frame = make()
        yield _against_sklearn(frame, method, 1, label)
        tree, model = grow(frame, "y", method=method), _sklearn(frame, method)
        yield race(
            "Predict, against scikit-learn",
            label,
            partial(tree.predict, frame),
            lambda model=model, frame=frame: model.predict(for_peers(frame)),  # type: ignore[misc]
            1,
        )


def _lightgbm(frame: pd.DataFrame, depth: int, min_leaf: int) -> object:
    import lightgbm

    settings = {
        "num_leaves": min(2**depth, len(frame) // min_leaf),
        "max_depth": depth,
        "min_data_in_leaf": min_leaf,
        "learning_rate": 1,
        "num_threads": CORES,
        "force_col_wise": True,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(frame.drop(columns="y"), frame["y"]), 1)


def _xgboost(frame: pd.DataFrame, depth: int, min_leaf: int) -> object:
    import xgboost

    settings = {"max_depth": depth, "min_child_weight": min_leaf, "eta": 1, "lambda": 0, "nthread": CORES}
    rows = xgboost.DMatrix(frame.drop(columns="y"), frame["y"], nthread=CORES)
    return xgboost.train(settings | {"tree_method": "exact"}, rows, 1)


def _ydf(frame: pd.DataFrame, depth: int, min_leaf: int) -> object:
    import ydf

    settings = {
        "max_depth": depth + 1,
        "min_examples": min_leaf,
        "validation_ratio": 0.0,
        "num_threads": CORES,
    }
    return ydf.CartLearner(label="y", task=ydf.Task.REGRESSION, **settings).train(frame, verbose=0)


def peers() -> Iterator[Row]:
    """One tree of the same depth and leaf size from each peer that is installed."""
    races = (
        ("lightgbm", "LightGBM", _lightgbm, 100_000, 2),
        ("xgboost", "XGBoost exact", _xgboost, 100_000, 2),
        ("ydf", "YDF", _ydf, 100_000, 2),
        ("lightgbm", "LightGBM", _lightgbm, 1_000_000, 1),
    )
    for module, name, fit, rows, target in races:
        if find_spec(module):
            frame = friedman(rows)
            fit(frame[:1000], 2, 20)
            for depth in (8, 12):
                yield race(
                    f"Grow squared_error, against {name}",
                    f"{_size(frame)}, max_depth {depth}, min_leaf 20",
                    partial(grow, frame, "y", max_depth=depth, min_leaf=20),
                    partial(fit, frame, depth, 20),
                    target,
                )


def candidates() -> Iterator[Row]:
    for frame in (friedman(200), friedman(100_000), friedman(1_000_000)):
        tree = grow(frame, "y", max_depth=2)
        yield race("Replay the root's search", _size(frame), partial(tree.search, 0))
        yield race("Table of the root's candidates", _size(frame), partial(tree.candidates, 0))
    tree = grow(categories(100_000, 2_000), "y", max_depth=2)
    yield race(
        "Table of the root's candidates", "100,000 × 10, 2,000 categories", partial(tree.candidates, 0)
    )


def pruning() -> Iterator[Row]:
    frame = friedman(10_000)
    model, tree = DecisionTreeRegressor(), grow(frame, "y")
    yield race(
        "Grow and find the pruning path, against scikit-learn",
        "10,000 leaves",
        lambda: pruning_path(grow(frame, "y")),
        lambda: model.cost_complexity_pruning_path(for_peers(frame), frame["y"]),
        1,
    )
    large, classes = grow(friedman(100_000), "y"), grow(friedman(100_000, classes=3), "y", method="c45")
    paths = partial(pruning_path, large), partial(pruning_path, tree)
    yield race("Pruning path", "100,000 leaves, over 10,000", *paths, 20)._replace(at_most=True)
    yield race("Prune by alpha", "100,000 leaves", partial(prune, large, alpha=10))
    yield race("Prune by 10,000 held-out rows", "100,000 leaves", partial(prune, large, holdout=frame))
    yield race(
        "Prune by confidence", f"{classes.n_leaves:,} leaves", partial(prune, classes, confidence=0.25)
    )


def sweeps() -> Iterator[Row]:
    frame = friedman(20_000)
    folds, gains, sizes = np.arange(len(frame)) % 5, np.geomspace(0.1, 1000, 20), [1, 4, 16, 64]
    search = GridSearchCV(
        DecisionTreeRegressor(),
        {"min_impurity_decrease": gains / len(frame), "min_samples_leaf": sizes},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit(folds),
        n_jobs=CORES,
        refit=False,
    )
    yield race(
        "Sweep 20 tolS × 4 tolN × 5 folds, against GridSearchCV",
        _size(frame),
        partial(sweep, frame, "y", min_gain=gains, min_leaf=sizes, folds=folds),
        partial(search.fit, for_peers(frame), frame["y"]),
        40,
    )


def _sklearn_forest(frame: pd.DataFrame, method: str) -> Any:
    kind = RandomForestClassifier if method == "gini" else RandomForestRegressor
    return kind(max_features=3, n_jobs=CORES, random_state=0).fit(for_peers(frame), frame["y"])


def forests() -> Iterator[Row]:
    for frame, method in ((friedman(20_000), "squared_error"), (friedman(20_000, classes=3), "gini")):
        label = f"{_size(frame)}, {method}, 100 trees"
        ours = partial(_on_cores, grow_forest, method=method, max_features=3)
        theirs = partial(_sklearn_forest, method=method)
        yield race(
            "Grow a forest, against scikit-learn", label, partial(ours, frame), partial(theirs, frame), 3
        )
        predictions = partial(ours(frame).predict, frame), partial(theirs(frame).predict, for_peers(frame))
        yield race("Predict with a forest, against scikit-learn", label, *predictions, 1)
        peaks = peak_alone(ours, frame), peak_alone(theirs, frame)
        yield _memory("A forest's memory, over scikit-learn's", label, *peaks, 1)


def exports() -> Iterator[Row]:
    frame = friedman(20_000)
    tree, model = grow(frame, "y", min_leaf=4), _sklearn(frame, min_samples_leaf=4)
    label = f"{tree.n_leaves:,} leaves"
    rules = partial(export.to_rules, tree), partial(export_text, model, max_depth=99)
    yield race("to_rules, against scikit-learn's export_text", label, *rules)
    for write in (export.to_sql, export.to_python, export.to_json):
        yield race(write.__name__, label, partial(write, tree))
    yield race("from_json", label, partial(export.from_json, export.to_json(tree)))


def drawing() -> Iterator[Row]:
    for frame in (friedman(200), friedman(100_000)):
        tree = grow(frame, "y", min_leaf=4)
        label = f"{_size(frame)}, {tree.n_leaves:,} leaves"
        yield race("draw_tree, to SVG", label, lambda tree=tree: views.draw_tree(tree)._repr_svg_())  # type: ignore[misc]
        for plot in (views.plot_fit, views.plot_candidates):
            yield race(plot.__name__, label, partial(plot, tree))


def first_start() -> Iterator[Row]:
    """A new process that grows a tree, replays a search and predicts: with nothing compiled, then again."""
    script = (
        "import pandas as pd, explorer.engine as engine;"
        "frame = pd.DataFrame({'x': [1.0, 2, 3], 'y': [1.0, 2, 4]});"
        "tree = engine.grow(frame, 'y'); tree.candidates(0); tree.predict(frame)"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        run = partial(subprocess.run, [sys.executable, "-c", script], env=environment, check=True)
        yield Row("First tree in a new process, compiling", "3 × 1", seconds(run, most=1))
        yield Row("First tree in a new process, once compiled", "3 × 1", seconds(run, budget=2))


_ALL = (
    reading,
    least_squares,
    scaling,
    methods,
    shapes,
    peers,
    candidates,
    pruning,
    sweeps,
    forests,
    exports,
    drawing,
    first_start,
)
GROUPS: dict[str, Callable[[], Iterator[Row]]] = {group.__name__: group for group in _ALL}
