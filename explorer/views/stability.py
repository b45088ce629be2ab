"""How much a tree changes when its rows do."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.engine.comparing import root_winners
from explorer.engine.conditions import branches
from explorer.engine.forest import Forest
from explorer.engine.tree import Tree
from explorer.export.wording import count, edge_text
from explorer.views.board import Board, Panel, board, panel, sentence
from explorer.views.charts import figure, line
from explorer.views.error_curve import log_axis
from explorer.views.fit import trace_of
from explorer.views.labels import feature_cell
from explorer.views.markup import bar, bold, escaped, row, shortened, swatch, table
from explorer.views.palette import BEST, INK, OTHER, TEST, VALIDATION, Colours
from explorer.views.panels import slice_menus
from explorer.views.scales import Scale
from explorer.views.slicing import Slice


def stability_board(tree: Tree, refits: Forest, features: Sequence[int], parts: pd.DataFrame | None) -> Board:
    """`parts` is the split into bias and variance, where the truth is known."""
    winners, sizes = root_winners(refits.trees), [refit.n_leaves for refit in refits.trees]
    (j, won), *_ = winners.items()
    who = "No split" if j < 0 else shortened(refits.schema.features[j].name, 40)
    text = (
        f"{bold(who)} wins the root in {bold(len(won))} of {len(refits.trees)} resamples. "
        f"The trees have from {bold(f'{min(sizes):,}')} to {bold(f'{max(sizes):,}')} leaves."
    )
    panels = {"fits": _fits(tree, refits, features), "roots": _roots(refits, winners), "says": sentence(text)}
    if parts is None:
        return board(["fits roots", "says says"], "56fr 44fr", "1fr auto", panels)
    panels["parts"] = _bias_and_variance(parts)
    return board(["fits roots", "fits parts", "says says"], "56fr 44fr", "2fr 3fr auto", panels)


def _fits(tree: Tree, refits: Forest, features: Sequence[int]) -> Panel:
    view = Slice(tree.grown_on.table, features)
    faint = [trace_of(refit, view, VALIDATION, 1.5, 200) | {"opacity": 0.3} for refit in refits.trees]
    chart = view.figure([*view.points(Colours(tree), 0.4), *faint, trace_of(tree, view, BEST, 2.5)])
    legend = swatch(BEST, "all training rows") + swatch(VALIDATION, "each resample") + view.key(tree)
    what = "fit" if view.as_curve(tree) else "borders"
    note = f"The {what} of {len(faint)} trees, each grown on rows drawn with replacement."
    note += view.note(view.cells([tree]))
    menus = slice_menus(view.table, features)
    return panel("The same settings on resampled rows", note, menus, plot=chart, legend=legend)


def _roots(refits: Forest, winners: dict[int, list[Tree]]) -> Panel:
    def wins(times: int) -> str:
        return bar(times / len(refits.trees), times)

    lines = []
    for j, trees in winners.items():
        if j < 0:
            lines.append(row(["no split", wins(len(trees)), ""]))
            continue
        lines.append(row([feature_cell(refits.schema, j), wins(len(trees)), _rug(refits, j, trees)]))
        cuts = Counter(edge_text(branches(tree, 0)[0], 3) for tree in trees)
        for cut, times in cuts.most_common(4 if len(cuts) > 1 or not refits.method.multiway else 0):
            lines.append(row([f"&emsp;{escaped(shortened(cut, 22))}", wins(times), ""], 'class="muted"'))
    note = "Each feature, then its commonest cuts. Ticks mark the cuts along its range."
    return panel("Who wins the root", note, html=table(["Feature and cut", "Wins", "Cuts"], lines, "ranks"))


def _rug(refits: Forest, j: int, trees: list[Tree]) -> str:
    """A tick for each tree's first threshold."""
    scale, cuts = Scale.of(refits.table, j), np.array([tree.records["threshold"][0] for tree in trees])
    at = (cuts[np.isfinite(cuts)] / 2 - scale.low / 2) / (scale.high / 2 - scale.low / 2)
    ticks = "".join(f'<path d="M{140 * x:.1f} 2v14" opacity="0.4"/>' for x in at)
    return ticks and f'<svg class="rug" viewBox="0 0 140 18"><path d="M0 17h140" opacity="0.3"/>{ticks}</svg>'


def _bias_and_variance(parts: pd.DataFrame) -> Panel:
    names = {"bias": (OTHER, "bias²"), "variance": (TEST, "variance"), "error": (INK, "their sum")}
    leaves = parts["leaves"].to_numpy()
    data = [line(leaves, parts[name].to_numpy(), colour) for name, (colour, _) in names.items()]
    top = float(parts["error"].max()) or 1.0
    low = max(float(parts["error"].min()) / 8, top * 1e-5)
    across, up = log_axis("Leaves", 1, leaves.max()), log_axis("Squared distance", low, top * 1.3)
    least = count(leaves[parts["error"].argmin()], "leaf", "leaves")
    note = f"Against the true function, over fresh samples. The sum is least at {least}."
    legend = "".join(swatch(*name) for name in names.values())
    return panel("Bias and variance", note, plot=figure(data, xaxis=across, yaxis=up), legend=legend)
