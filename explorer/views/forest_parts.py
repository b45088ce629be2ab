"""Inside a forest: one member's sample, what the features are worth, and how the trees differ on a row."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.forest import Forest, draws
from explorer.engine.slices import Axis
from explorer.engine.tallies import draw_tally, opinions, votes
from explorer.engine.tree import Tree
from explorer.export.wording import count, target_text, value_text
from explorer.views.accuracy import importance_table
from explorer.views.board import Board, Figure, Panel, board, button, menu, panel, sentence
from explorer.views.charts import axis, class_key, dots, figure, line, named_ticks, sample, sampled_note
from explorer.views.fit import trace_of
from explorer.views.folding import TALL
from explorer.views.labels import feature_name
from explorer.views.markup import bold, swatch
from explorer.views.palette import BEST, INK, MUTED, OTHER, VALIDATION, class_colour
from explorer.views.panels import slice_menus, tree_panel
from explorer.views.scales import Scale
from explorer.views.slicing import Slice


def member_step(forest: Forest, number: int, features: Sequence[int]) -> Board:
    tree, (never, once, twice, more) = forest.trees[number], draw_tally(forest.trees[number])
    text = (
        f"Tree {number + 1} drew {bold(count(forest.table.n_rows, 'row'))} with replacement: "
        f"{once:,} once, {twice:,} twice and {more:,} more often. "
        f"The other {bold(f'{never:,}')} are out of its bag. Its row counts include the repeats."
    )
    help = "Open this tree on the Split search page."
    panels = {
        "rows": _bag(tree, features),
        "tree": tree_panel(tree, f"Its tree, of {count(tree.n_leaves, 'leaf', 'leaves')}", TALL),
        "says": sentence(text, [button("Step through its splits", "open", on=True, help=help)]),
    }
    heading = f"Tree {number + 1} of {len(forest.trees)}"
    return board(["rows tree", "says says"], "1fr 1fr", "1fr auto", panels, heading=heading)


def _bag(tree: Tree, features: Sequence[int]) -> Panel:
    """The rows, each as large as the times that a member drew it, under that member's fit."""
    table = tree.grown_on.table
    view, rows = Slice(table, features), sample(table.n_rows, 500)
    (x, y), times = view.places(rows), draws(tree)[rows]
    data = [
        trace_of(tree, view, VALIDATION, 1.5, 300),
        dots(x[times == 0], y[times == 0], OTHER, 7, symbol="circle-open"),
    ]
    for drawn in np.unique(times[times > 0]).tolist():
        ours, tip = times == drawn, f"drawn {count(drawn, 'time')}"
        data.append(dots(x[ours], y[ours], INK, 6 * drawn**0.65, 0.55, hoverinfo="text", text=tip))
    legend = f'<span class="key" style="color:{OTHER}">○ never drawn</span>'
    legend += '<span class="key">● larger when drawn more often</span>' + swatch(VALIDATION, "its fit")
    note = "The lines are this tree's fit." + sampled_note(len(rows), table.n_rows)
    return panel("Its sample", note, slice_menus(table, features), plot=view.figure(data), legend=legend)


def insight_board(
    forest: Forest, shuffled: Floats, dependence: tuple[Axis, Floats], rows_used: int, spread: Panel
) -> Board:
    columns = {"By gain": forest.importance, "By shuffling": shuffled}
    note = (
        "Gain: the share of all the splits' gain. "
        "Shuffling: how far a tree's out-of-bag error rises when the feature is shuffled."
    )
    panels = {
        "importance": panel("Importance", note, html=importance_table(forest.schema, columns)),
        "dependence": _dependence(forest, *dependence, rows_used),
        "spread": spread,
    }
    return board(["importance dependence", "importance spread"], "42fr 58fr", "1fr 1fr", panels)


def _dependence(forest: Forest, along: Axis, means: Floats, rows_used: int) -> Panel:
    table, target = forest.table, forest.schema.target
    scale = Scale.of(table, along.feature, gaps=False)
    x = scale.place(along.probes)
    if target.labels:
        colours = [class_colour(code) for code in range(len(target.labels))]
        up = axis("Share of votes", tickformat=".0%", range=[-0.03, 1.03])
    else:
        colours, up = [VALIDATION], axis(target.name, 24)
    data = [
        line(x, y, colour, 3) if scale.codes is None else dots(x, y, colour, 12)
        for y, colour in zip(means.T, colours, strict=True)
    ]
    chart = figure(data, xaxis=scale.axis(), yaxis=up)
    names = {j: feature_name(forest.schema, j, 24) for j in table.varying or [0]}
    choice = menu("on", "depend", names, along.feature, help="The feature to vary.")
    rows = count(rows_used, "training row")
    note = f"The mean prediction for {rows}, with this one feature set to each value."
    return panel("Partial dependence", note, [choice], plot=chart, legend=class_key(target))


def spread_panel(forest: Forest, row: Floats, title: str) -> Panel:
    """What each tree says of one encoded row."""
    verdict = float(forest.estimate(row[:, None])[0])
    chart, note = (_votes if forest.schema.classes else _histogram)(forest, row, verdict)
    return panel(title, note, plot=chart)


def _votes(forest: Forest, row: Floats, verdict: float) -> tuple[Figure, str]:
    target, tally = forest.schema.target, votes(forest, row)
    marker = {"color": [class_colour(code) for code in tally]}
    bars = {"type": "bar", "y": list(tally.values()), "marker": marker, "width": 0.6, "hoverinfo": "y"}
    names = named_ticks([value_text(target, code) for code in tally])
    across = axis(target.name, range=[-0.8, len(tally) - 0.2], showgrid=False, **names)
    voters = f"{tally[int(verdict)]:,} of {count(len(forest.trees), 'tree')}"
    return figure(
        [bars], xaxis=across, yaxis=axis("Trees")
    ), f"{voters} vote for {value_text(target, verdict)}."


def _histogram(forest: Forest, row: Floats, verdict: float) -> tuple[Figure, str]:
    said, name = opinions(forest, row), forest.schema.target.name
    bars = {"type": "histogram", "x": said, "nbinsx": 24, "marker": {"color": MUTED}, "hoverinfo": "x+y"}
    ends = {"x0": verdict, "x1": verdict, "yref": "paper", "y0": 0, "y1": 1}
    mark = {"type": "line", "line": {"color": BEST, "width": 3}} | ends
    chart = figure([bars], xaxis=axis(name), yaxis=axis("Trees"), shapes=[mark], bargap=0.08)
    low, high, mean = (target_text(forest.trees[0], value) for value in (said.min(), said.max(), verdict))
    return chart, f"The trees predict from {low} to {high}. The line is their mean, {mean}."
