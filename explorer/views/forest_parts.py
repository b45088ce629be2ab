"""Inside a forest: one member's sample, what the features are worth, and how the trees differ on a row."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.forest import Forest, draws
from explorer.engine.slices import Axis
from explorer.export.wording import count, target_text, value_text
from explorer.views.accuracy import importance_table
from explorer.views.board import Board, Panel, board, button, menu, panel, sentence
from explorer.views.charts import (
    Scale,
    axis,
    class_key,
    dots,
    figure,
    line,
    named_ticks,
    sample,
    sampled_note,
)
from explorer.views.fit import trace_of
from explorer.views.folding import TALL
from explorer.views.labels import feature_name
from explorer.views.markup import bold, swatch
from explorer.views.overview import slice_menus, tree_panel
from explorer.views.palette import BEST, CLASSES, INK, MUTED, OTHER, VALIDATION, class_colour
from explorer.views.slicing import Slice


def member_step(forest: Forest, number: int, features: Sequence[int]) -> Board:
    tree, table = forest.trees[number], forest.table
    view, times, rows = Slice(table, features), draws(tree), sample(table.n_rows, 500)
    x, y = view.places(rows)
    data = [
        trace_of(tree, view, VALIDATION, 1.5, 300),
        dots(x[times[rows] == 0], y[times[rows] == 0], OTHER, 7, symbol="circle-open"),
    ]
    for drawn in np.unique(times[rows][times[rows] > 0]).tolist():
        ours = times[rows] == drawn
        data.append(
            dots(
                x[ours],
                y[ours],
                INK,
                6 * drawn**0.65,
                0.55,
                hoverinfo="text",
                text=f"drawn {count(drawn, 'time')}",
            )
        )
    tally = np.bincount(np.minimum(times, 3), minlength=4)
    legend = (
        f'<span class="key" style="color:{OTHER}">○ never drawn</span><span '
        'class="key">● larger when drawn more often</span>'
    )
    text = (
        f"Tree {number + 1} drew {bold(count(table.n_rows, 'row'))} with replacement: "
        f"{tally[1]:,} once, {tally[2]:,} twice and "
        f"{tally[3]:,} more often. The other {bold(f'{tally[0]:,}')} "
        "are out of its bag. Its row counts include the repeats."
    )
    opens = button(
        "Step through its splits", "open", on=True, help="Open this tree on the Split search page."
    )
    note = "The lines are this tree's fit." + sampled_note(len(rows), table.n_rows)
    panels = {
        "rows": panel(
            "Its sample",
            note,
            slice_menus(table, features),
            plot=view.figure(data),
            legend=legend + swatch(VALIDATION, "its fit"),
        ),
        "tree": tree_panel(tree, f"Its tree, of {count(tree.n_leaves, 'leaf', 'leaves')}", TALL),
        "says": sentence(text, [opens]),
    }
    return board(
        ["rows tree", "says says"],
        "1fr 1fr",
        "1fr auto",
        panels,
        heading=f"Tree {number + 1} of {len(forest.trees)}",
    )


def insight_board(
    forest: Forest, shuffled: Floats, dependence: tuple[Axis, Floats], rows_used: int, spread: Panel
) -> Board:
    columns = {"By gain": forest.importance, "By shuffling": shuffled}
    note = (
        "Gain: the share of all the splits' gain. Shuffling: "
        "how far a tree's out-of-bag error rises when the feature is shuffled."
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
    colours = [class_colour(code) for code in range(len(target.labels))][: len(CLASSES)] or [VALIDATION]
    draw = (
        (lambda y, colour: dots(x, y, colour, 12))
        if scale.codes is not None
        else (lambda y, colour: line(x, y, colour, 3))
    )
    up = (
        axis("Share of votes", tickformat=".0%", range=[-0.03, 1.03])
        if target.labels
        else axis(target.name, 24)
    )
    chart = figure(
        [draw(means[:, c], colour) for c, colour in enumerate(colours)], xaxis=scale.axis(), yaxis=up
    )
    names = {j: feature_name(forest.schema, j, 24) for j in table.varying or [0]}
    choice = menu("on", "depend", names, along.feature, help="The feature to vary.")
    note = (
        f"The mean prediction for {count(rows_used, 'training row')}, "
        "with this one feature set to each value."
    )
    return panel("Partial dependence", note, [choice], plot=chart, legend=class_key(target))


def spread_panel(forest: Forest, row: Floats, title: str) -> Panel:
    """What each tree says of one encoded row."""
    x, target = row[:, None], forest.schema.target
    said, verdict = np.concatenate(list(forest.estimates(x))), float(forest.estimate(x)[0])
    answer = target_text(forest.trees[0], verdict)
    if target.labels:
        codes, votes = np.unique(said, return_counts=True)
        bars = {
            "type": "bar",
            "y": votes,
            "marker": {"color": [class_colour(code) for code in codes]},
            "width": 0.6,
        }
        names = named_ticks([value_text(target, code) for code in codes])
        across = axis(target.name, range=[-0.8, len(codes) - 0.2], showgrid=False, **names)
        chart = figure([bars | {"hoverinfo": "y"}], xaxis=across, yaxis=axis("Trees"))
        return panel(title, f"{votes.max():,} of {count(len(said), 'tree')} vote for {answer}.", plot=chart)
    bars = {"type": "histogram", "x": said, "nbinsx": 24, "marker": {"color": MUTED}, "hoverinfo": "x+y"}
    mean = {
        "type": "line",
        "x0": verdict,
        "x1": verdict,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": BEST, "width": 3},
    }
    chart = figure([bars], xaxis=axis(target.name), yaxis=axis("Trees"), shapes=[mean], bargap=0.08)
    low, high = (target_text(forest.trees[0], end) for end in (said.min(), said.max()))
    return panel(
        title, f"The trees predict from {low} to {high}. The line is their mean, {answer}.", plot=chart
    )
