"""Seeded random tables and settings, and what it means for two trees to be the same."""

import numba
import numpy as np
import pandas as pd

from explorer.engine.methods import METHODS

ALL = list(METHODS)
JIT = not numba.config.DISABLE_JIT


def sized(compiled, plain):
    """A size for compiled runs, or a smaller one for runs with the JIT off."""
    return compiled if JIT else plain


def mixed_table(seed, method, rows=None, gaps=None):
    """Numbers with and without ties, few and many categories, and gaps; the target y depends on them."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(4, sized(60, 30)))
    columns = {
        "smooth": random.normal(size=rows),
        "tied": random.integers(0, 5, rows) / 2,
        "few": random.integers(0, random.integers(2, 6), rows),
        "many": random.integers(0, random.integers(7, 14), rows),
    }
    if method == "id3":
        columns["smooth"] = columns["smooth"].round().clip(-3, 3) + 0.0
    signal = sum(random.normal() * np.sin(2 * values) for values in columns.values())
    signal = signal + random.normal(size=rows) * random.choice([0.1, 1])
    frame = pd.DataFrame(columns).assign(
        few=[f"c{code}" for code in columns["few"]], many=[f"k{code:02}" for code in columns["many"]]
    )
    if gaps or (gaps is None and seed % 2):
        frame = frame.mask(random.random(frame.shape) < 0.15)
    if METHODS[method].classifies:
        y = np.array(list("qbma"))[np.floor(signal).astype(int) % random.integers(2, 5)]
    else:
        y = signal.round() if seed % 3 else signal
    return frame[random.permutation(list(frame))[: random.integers(1, 5) if rows < 60 else 4]].assign(y=y)


def random_settings(seed, method):
    random = np.random.default_rng([seed, 1])
    gains = [0, 0, 0.05, 0.25] if METHODS[method].classifies else [0, 0, 0.5, 2]
    choices = {
        "min_gain": gains,
        "min_leaf": [1, 1, 2, 4],
        "max_depth": [None, None, None, 0, 2, 3],
        "max_leaves": [None, None, None, 1, 3, 7],
        "cut": ["observed", "midpoint"],
    }
    return {"method": method} | {name: among[random.integers(len(among))] for name, among in choices.items()}


def numeric_table(seed, rows, classes=0, columns=4):
    """Numbers that float32 holds exactly, since scikit-learn rounds to it."""
    random = np.random.default_rng(seed)
    x = random.integers(0, 2**16, (rows, columns)) / 2**14
    y = np.sin(2 * x[:, 0]) + x[:, 1] * x[:, -1] / 8 + random.normal(size=rows) / 3
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def assert_same(a, b):
    """The same splits, stop reasons and numbers, and the same child for gaps and categories."""
    pd.testing.assert_frame_equal(a.nodes(), b.nodes(), rtol=1e-8, atol=1e-9)
    for field in ("threshold", "missing", "children", "grain"):
        np.testing.assert_array_equal(a.records[field], b.records[field])
    assert _routes(a) == _routes(b)


def _routes(tree):
    starts = tree.records["routes"]
    return [tree.routes[at : at + 2 + tree.routes[at]].tolist() for at in starts[starts >= 0]]


def mean_loss(method, predicted, actual):
    actual = np.asarray(actual)
    if METHODS[method].classifies:
        return np.mean(predicted != actual)
    return np.mean(np.abs(predicted - actual) ** (1 if method == "absolute_error" else 2))
