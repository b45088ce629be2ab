"""The search along a number: the node's rows above, and the score of every cut below, on one x axis."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.compiled import Floats, Ints
from explorer.engine.conditions import Bound
from explorer.engine.sides import Sides, sides, value_range
from explorer.engine.splitting import grain_between
from explorer.export.wording import bound_text, number
from explorer.views.board import Figure
from explorer.views.charts import Trace, axis, caption, dots, figure, line, padded
from explorer.views.inspection import Inspection
from explorer.views.labels import feature_name
from explorer.views.palette import BEST, FAINT, INK, LEFT, MUTED, RIGHT, RULE
from explorer.views.pointer import Mark, pointer, spot, stroke, words
from explorer.views.readout import readout
from explorer.views.scales import Scale
from explorer.views.terms import capital, terms
from explorer.views.thinning import thinned

MOST_CUTS = 320
_UNMEASURED = {"automargin": False, "tickangle": 0, "ticklabeloverflow": "allow", "nticks": 6}
_UPPER, _LOWER = [0.47, 1], [0, 0.43]


def cut_chart(look: Inspection) -> Figure:
    scan, search = look.scan, look.search
    across, low, high = _scale(look)
    data, up = look.scatter(across)
    if look.k < 0:
        why = "Every row here has the same value, so there is nothing to cut."
        return _without_scores(data, _layout(look, across, up), why)
    ks = thinned(scan, MOST_CUTS, look.k)
    thresholds, found = scan.thresholds(ks), sides(search, scan.index, ks)
    x, scores = np.minimum(thresholds, across.high), search.scores(scan.index, ks)
    marks = [stroke(x, None, x, None, INK, 1.5), *_fits(look, found, x, low, high)]
    follow = readout(look, _names(look, ks, thresholds), ks, found)
    if look.hidden:
        why = "Hidden. Click or drag to place your cut, then press Reveal."
        chart = _without_scores(data, _layout(look, across, up), why)
    else:
        shown = _score_range(look, scores)
        chart = figure(data + _curves(look, ks, x, scores), **_layout(look, across, up, range=shown))
        marks += _parts(look, found, x, scores) + _landmarks(look, across, x[ks == scan.best], *shown)
        follow["heights"] = scores
    start, picks = int(np.searchsorted(ks, look.k)), [[scan.index, k] for k in ks.tolist()]
    return chart | {"pointer": pointer(x, start, marks, action="pick", values=picks, **follow)}


def _layout(look: Inspection, across: Scale, up: Scale, **scores: Any) -> dict[str, Any]:
    axes = {
        "xaxis": across.axis(anchor="y", showticklabels=False, title=None),
        "xaxis2": across.axis(anchor="y2"),
        "yaxis": up.axis(True, domain=_UPPER),
        "yaxis2": axis(capital(terms(look.search.method).score), domain=_LOWER, anchor="x2", **scores),
    }
    if up.long_labels or across.long_labels:
        return across.gap_strip() | axes
    unmeasured = {name: spec | _UNMEASURED for name, spec in axes.items()}  # spares plotly a second pass
    return across.gap_strip() | unmeasured | {"margin": {"l": 62, "r": 12, "t": 8, "b": 42}}


def _without_scores(data: list[Trace], layout: dict[str, Any], why: str) -> Figure:
    layout["annotations"].append(caption(why, 0.5, 0.5, MUTED, xref="x2 domain", yref="y2 domain"))
    layout["yaxis2"] |= {"showticklabels": False, "showgrid": False}
    return figure([*data, dots([], [], INK, xaxis="x2", yaxis="y2")], **layout)


def _scale(look: Inspection) -> tuple[Scale, float, float]:
    """The feature's whole range, unless the node fills too little of it; and the node's own range."""
    scan = look.scan
    whole = Scale.of(scan.table, scan.index, bool(scan.scan.gaps))
    low, high = value_range(scan)
    if not low < high:
        return whole, whole.low, whole.high
    if high / 2 - low / 2 > (whole.high / 2 - whole.low / 2) / 3:
        return whole, low, high
    near = padded(np.array([low, high]), 0.35)
    return replace(whole, low=max(near[0], whole.low), high=min(near[1], whole.high)), low, high


def _names(look: Inspection, ks: Ints, thresholds: Floats) -> list[str]:
    scan = look.scan
    name = feature_name(look.tree.schema, scan.index, 24)
    midway = scan.rules.midpoint and not scan.rules.ratio
    lows, highs = scan.neighbours(ks)
    names = []
    cuts = zip(thresholds.tolist(), lows.tolist(), highs.tolist(), scan.missing_left(ks), strict=True)
    for value, low, high, left in cuts:
        if math.isnan(high):
            names.append(f"{name} is not missing")
        else:
            bound = bound_text(scan.feature, Bound(value, grain_between(low, high), midway))
            names.append(f"{name} ≤ {bound}{' or missing' * bool(left)}")
    return names


def _fits(look: Inspection, found: Sides, x: Floats, low: float, high: float) -> list[Mark]:
    """Each side's mean, median or line. For a few rows the canvas hangs residual sticks on them."""
    if look.tree.schema.classes:
        return []
    marks, table = [], look.search.table
    spans: list[tuple[Floats | float, Floats | float, str]] = [(low, x, LEFT), (x, high, RIGHT)]
    for side, (start, end, colour) in enumerate(spans):
        heights = [found.value[:, side]] * 2
        if look.tree.method.leaf == "line":
            heights = [found.height(side, start), found.height(side, end)]
        marks.append(stroke(start, heights[0], end, heights[1], colour, 4))
    if len(look.search.rows) <= 400 and (look.tree.method.leaf != "line" or len(table.varying) == 1):
        points = {"x": table.x[look.scan.index][look.search.rows], "y": table.y[look.search.rows]}
        marks.append({"kind": "sticks", "points": points, "on": {"left": 1, "right": 2}, "ref": ""})
    return marks


def _curves(look: Inspection, ks: Ints, x: Floats, scores: Floats) -> list[Trace]:
    scan, traces, below = look.scan, [], {"xaxis": "x2", "yaxis": "y2"}
    size = 9 if len(ks) <= 30 else 5
    for turned in np.unique(scan.missing_left(ks)):
        run = scan.missing_left(ks) == turned
        allowed, dash = run & scan.allowed[ks], "dot" if turned else "solid"
        traces += [
            line(x[run], scores[run], FAINT, 2, dash=dash, **below),
            line(x[allowed], scores[allowed], INK, 2, dash=dash, **below),
        ]
        if len(ks) <= 60:
            traces.append(dots(x[allowed], scores[allowed], INK, size, **below))
        traces.append(dots(x[run & ~allowed], scores[run & ~allowed], FAINT, size, **below))
    best = ks == scan.best
    traces.append(dots(x[best], scores[best], BEST, 12, **below))
    return [trace for trace in traces if len(trace["x"])]  # plotly takes its time even over an empty one


def _score_range(look: Inspection, scores: Floats) -> tuple[float, float]:
    """From zero, unless the dip is so shallow that it has to be magnified."""
    error, demand = look.search.error, look.demand()
    fall = error - float(scores.min())
    bottom = 0.0 if fall > 0.2 * error or not fall else error - 1.35 * fall
    if demand is not None and demand < bottom and error - demand < 6 * fall:
        bottom = max(0.0, error - 1.2 * (error - demand))
    return bottom, error + 0.2 * (error - bottom) or 1.0


def _landmarks(look: Inspection, across: Scale, best_x: Floats, bottom: float, top: float) -> list[Mark]:
    """The node's own error, the level that tolS demands and the best cut, each with its name."""
    error, demand = look.search.error, look.demand()
    marks = [
        stroke(None, error, None, error, MUTED, 1.5, "2", dash="dot"),
        words(across.low, error, f"no split: {number(error)}", MUTED, "2", side="right"),
    ]
    on_left = bool(len(best_x)) and best_x[0] < across.low / 2 + across.end / 2
    if demand is not None:
        text = f"tolS demands ≤ {number(demand)}" if demand >= 0 else "tolS demands more than the whole error"
        height, near_top = max(demand, bottom), demand > error - 0.12 * (top - bottom)
        x, side = (across.end, "left") if on_left or near_top else (across.low, "right")
        marks.append(stroke(None, height, None, height, RULE, 2, "2", dash="dash"))
        text += " ↓" * (0 <= demand < bottom)
        marks.append(words(x, error if near_top else height, text, RULE, "2", side=side))
    for x in best_x.tolist():
        score = look.score(look.scan.index, look.scan.best)
        side, below = "right" if on_left else "left", bool(score > bottom + 0.15 * (top - bottom))
        marks.append(spot(x, score, BEST, "2", filled=True))
        marks.append(words(x, score, f"best {number(score)}", BEST, "2", side=side, below=below))
    return marks


def _parts(look: Inspection, found: Sides, x: Floats, scores: Floats) -> list[Mark]:
    """A column under the curve: the left side's error, and the right side's on top of it."""
    if look.tree.schema.classes:
        return [stroke(x, None, x, None, INK, 1.5, "2"), spot(x, scores, INK, "2")]
    left = found.error[:, 0]
    column = [stroke(x, 0, x, left, LEFT, 8, "2"), stroke(x, left, x, scores, RIGHT, 8, "2")]
    return [stroke(x, scores, x, None, INK, 1.5, "2"), *column, spot(x, scores, INK, "2")]
