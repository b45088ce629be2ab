"""Trees side by side: where two differ, and how much many vary."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.engine.compiled import Flags, Floats
from explorer.engine.conditions import branches
from explorer.engine.cutting import cut
from explorer.engine.growing import grow_table
from explorer.engine.methods import METHODS, Settings
from explorer.engine.threads import each
from explorer.engine.tree import Tree


def differing_splits(a: Tree, b: Tree) -> tuple[Flags, Flags]:
    """For each tree, the splits that the other does not make in the same place."""
    differs = a.records["children"] > 0, b.records["children"] > 0
    pairs = [(0, 0)]
    while pairs:
        i, j = pairs.pop()
        if differs[0][i] and differs[1][j] and _test(a, i) == _test(b, j):
            differs[0][i] = differs[1][j] = False
            pairs += zip(a.children(i), b.children(j), strict=True)
    return differs


def _test(tree: Tree, node: int) -> list[tuple[object, ...]]:
    return [
        (
            c.feature.name,
            c.feature.edges,
            c.up_to and c.up_to.value,
            c.missing and c.feature.gaps,
            {c.feature.labels[code] for code in c.codes} if c.feature.labels else c.codes,
        )
        for c in branches(tree, node)
    ]


def moved_rows(a: Tree, b: Tree, frame: pd.DataFrame) -> pd.DataFrame:
    """The rows whose prediction differs, as columns A and B, the largest moves first."""
    both = pd.DataFrame({"A": a.predict(frame), "B": b.predict(frame)}, index=frame.index)
    if a.schema.classes or b.schema.classes:
        return both[both["A"] != both["B"]]
    if both.empty:
        return both
    move = (both["B"] - both["A"]).abs().to_numpy()
    order = np.argsort(-move, kind="stable")
    return both.iloc[order[move[order] > 1e-9 * np.ptp(both.to_numpy()) + 1e-14 * both["A"].abs().max()]]


def root_winners(trees: Sequence[Tree]) -> dict[int, list[Tree]]:
    """The trees by the feature of their first split (-1 for a lone root), the commonest first."""
    winners = dict[int, list[Tree]]()
    for tree in trees:
        winners.setdefault(int(tree.records["feature"][0]), []).append(tree)
    return dict(sorted(winners.items(), key=lambda item: -len(item[1])))


def bias_and_variance(
    samples: Sequence[pd.DataFrame], target: Hashable, settings: Settings, probe: pd.DataFrame, truth: Floats
) -> pd.DataFrame:
    """Squared bias and variance against the number of leaves, from trees grown on fresh samples.

    Both are means over the `probe` rows, whose noise-free target is `truth`. Of the stopping rules
    only min_leaf is kept.
    """
    settings = replace(settings, min_gain=0.0, max_depth=None, max_leaves=None)
    most = min(max(2, len(samples[0]) // settings.min_leaf), 512)
    sizes = np.unique(np.geomspace(1, most, 18).round().astype(int)).tolist()

    def fits(sample: pd.DataFrame) -> list[Floats]:
        tree = grow_table(METHODS[settings.method].encode(sample, target), replace(settings, max_leaves=most))
        x = tree.schema.encode(probe)
        return [cut(tree, replace(settings, max_leaves=size)).estimate(x) for size in sizes]

    predicted = np.array(list(each(fits, samples, samples[0].size * len(samples))))
    variance = predicted.var(axis=0, ddof=1).mean(axis=1)
    # The mean of a few trees still wanders by variance / trees, which is not bias.
    bias = np.maximum(((predicted.mean(axis=0) - truth) ** 2).mean(axis=1) - variance / len(samples), 0)
    return pd.DataFrame({"leaves": sizes, "bias": bias, "variance": variance, "error": bias + variance})
