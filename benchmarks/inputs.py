"""Seeded tables of every shape that is timed. The target is always the last column, y."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from explorer.tables import load_dataset


def friedman(rows: int, columns: int = 10, classes: int = 0) -> pd.DataFrame:
    """Friedman's first problem: five features matter. With `classes`, y is cut at its quantiles."""
    random = np.random.default_rng(0)
    x = random.random((columns, rows))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    y += random.normal(size=rows)
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    return pd.DataFrame(x.T).add_prefix("x").assign(y=y)


def ties(rows: int) -> pd.DataFrame:
    frame = friedman(rows)
    return (frame * 8).astype(int).assign(y=frame["y"])


def categories(rows: int, count: int) -> pd.DataFrame:
    """Three columns of text with `count` values each, and seven of numbers."""
    frame = friedman(rows)
    names = np.array([f"c{code}" for code in np.random.default_rng(1).permutation(count)])
    return frame.assign(**{name: names[(frame[name] * count).astype(int)] for name in ("x0", "x3", "x7")})


def gaps(rows: int) -> pd.DataFrame:
    frame = friedman(rows)
    return frame.mask(np.random.default_rng(1).random(frame.shape) < 0.2).assign(y=frame["y"])


def alternating(rows: int) -> pd.DataFrame:
    """Every split parts one row from the rest, so the depth is rows − 1."""
    return pd.DataFrame({"x": np.arange(rows, dtype=float), "y": np.arange(rows) % 2.0})


def real(name: str) -> pd.DataFrame:
    frame = load_dataset(name)
    return frame.rename(columns={frame.columns[-1]: "y", "y": "y_"}).dropna(subset="y")


def for_peers(frame: pd.DataFrame) -> pd.DataFrame:
    """The features with text as integer codes, the cheapest form that every peer accepts."""
    features = frame.drop(columns="y")
    text = features.select_dtypes(exclude="number")
    return features.assign(**{name: pd.factorize(column)[0] for name, column in text.items()})


SHAPES: dict[str, tuple[Callable[[], pd.DataFrame], str]] = {
    "200 × 10": (lambda: friedman(200), "squared_error"),
    "2,000 × 10": (lambda: friedman(2_000), "squared_error"),
    "100,000 × 10": (lambda: friedman(100_000), "squared_error"),
    "5,000 × 1,000": (lambda: friedman(5_000, 1_000), "squared_error"),
    "100,000 × 10, 8 values a column": (lambda: ties(100_000), "squared_error"),
    "100,000 × 10, 3 columns of 8 categories": (lambda: categories(100_000, 8), "squared_error"),
    "100,000 × 10, 3 columns of 2,000 categories": (lambda: categories(100_000, 2_000), "squared_error"),
    "100,000 × 10, a fifth missing": (lambda: gaps(100_000), "squared_error"),
    "50,000 × 10, 100 classes": (lambda: friedman(50_000, classes=100), "gini"),
    "5,000 × 1, depth 4,999": (lambda: alternating(5_000), "squared_error"),
    "diamonds": (lambda: real("diamonds"), "squared_error"),
    "penguins": (lambda: real("penguins"), "squared_error"),
    "iris": (lambda: real("iris"), "gini"),
}
