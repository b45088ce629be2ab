"""How much a tree changes when its rows do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.engine.comparing import root_splits
from explorer.engine.conditions import branches
from explorer.engine.forest import Forest
from explorer.engine.tree import Tree
from explorer.export.wording import edge_text
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.charts import Scale, figure, line
from explorer.views.error_curve import log_axis
from explorer.views.fit import trace_of
from explorer.views.labels import feature_cell
from explorer.views.markup import bar, bold, escaped, row, shortened, swatch, table
from explorer.views.overview import slice_menus
from explorer.views.palette import BEST, INK, OTHER, TEST, VALIDATION, Colours
from explorer.views.slicing import Slice


def stability_board(tree: Tree, refits: Forest, features: Sequence[int], parts: pd.DataFrame | None) -> Board:
    """`parts` is the split into bias and variance, where the truth is known."""
    view, count = Slice(tree.grown_on.table, features), len(refits.trees)
    faint = [trace_of(refit, view, VALIDATION, 1.5, 200) | {"opacity": 0.3} for refit in refits.trees]
    chart = view.figure([*view.points(Colours(tree), 0.4), *faint, trace_of(tree, view, BEST, 2.5)])
    legend = swatch(BEST, "all training rows") + swatch(VALIDATION, "each resample") + view.key(tree)
    what = "fit" if len(features) == 1 and not tree.schema.classes else "borders"
    note = f"The {what} of {count} trees, each grown on rows drawn with replacement." + view.note(
        view.cells([tree])
    )
    roots, sizes = root_splits(refits.trees), [refit.n_leaves for refit in refits.trees]
    panels = {
        "fits": panel(
            "The same settings on resampled rows",
            note,
            slice_menus(view.table, features),
            plot=chart,
            legend=legend,
        ),
        "roots": _roots(refits, roots),
        "says": sentence(
            f"{_winner(refits, roots)} The trees have from "
            f"{bold(f'{min(sizes):,}')} to {bold(f'{max(sizes):,}')} leaves."
        ),
    }
    if parts is None:
        return board(["fits roots", "says says"], "56fr 44fr", "1fr auto", panels)
    panels["parts"] = _bias_and_variance(parts)
    return board(["fits roots", "fits parts", "says says"], "56fr 44fr", "2fr 3fr auto", panels)


def _winner(refits: Forest, roots: pd.DataFrame) -> str:
    wins = roots["feature"].value_counts()
    who = "No split" if wins.index[0] < 0 else shortened(refits.schema.features[wins.index[0]].name, 40)
    return f"{bold(who)} wins the root in {bold(wins.iloc[0])} of {len(roots)} resamples."


def _roots(refits: Forest, roots: pd.DataFrame) -> Panel:
    lines = []
    for j, wins in roots["feature"].value_counts().items():
        share = bar(wins / len(roots), wins)
        if j < 0:
            lines.append(row(["no split", share, ""]))
            continue
        ours = roots[roots["feature"] == j]
        lines.append(
            row(
                [
                    feature_cell(refits.schema, j),
                    share,
                    _rug(refits, j, ours["threshold"].to_numpy()),
                ]
            )
        )
        cuts = Counter(edge_text(branches(refits.trees[place], 0)[0], 3) for place in ours.index)
        for cut, times in cuts.most_common(4 if len(cuts) > 1 or not refits.method.multiway else 0):
            lines.append(
                row(
                    [
                        f"&emsp;{escaped(shortened(cut, 22))}",
                        bar(times / len(roots), times),
                        "",
                    ],
                    'class="muted"',
                )
            )
    note = "Each feature, then its commonest cuts. Ticks mark the cuts along its range."
    return panel("Who wins the root", note, html=table(["Feature and cut", "Wins", "Cuts"], lines, "ranks"))


def _rug(refits: Forest, j: int, thresholds: np.ndarray) -> str:
    scale = Scale.of(refits.table, j)
    at = (thresholds[np.isfinite(thresholds)] / 2 - scale.low / 2) / (scale.high / 2 - scale.low / 2)
    ticks = "".join(f'<path d="M{140 * x:.1f} 2v14" opacity="0.4"/>' for x in at)
    return (
        f'<svg class="rug" viewBox="0 0 140 18"><path d="M0 17h140" opacity="0.3"/>{ticks}</svg>'
        if ticks
        else ""
    )


def _bias_and_variance(parts: pd.DataFrame) -> Panel:
    names = {"bias": (OTHER, "bias²"), "variance": (TEST, "variance"), "error": (INK, "their sum")}
    leaves = parts["leaves"].to_numpy()
    data = [line(leaves, parts[name].to_numpy(), colour) for name, (colour, _) in names.items()]
    top = float(parts["error"].max()) or 1.0
    low = max(float(parts["error"].min()) / 8, top * 1e-5)
    chart = figure(
        data, xaxis=log_axis("Leaves", 1, leaves.max()), yaxis=log_axis("Squared distance", low, top * 1.3)
    )
    note = (
        "Against the true function, over fresh samples. "
        f"The sum is least at {leaves[parts['error'].argmin()]} leaves."
    )
    return panel(
        "Bias and variance", note, plot=chart, legend="".join(swatch(*name) for name in names.values())
    )
