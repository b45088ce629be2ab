"""The search over categories: the node's rows by category above, and a bar for each candidate below."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.candidates import FeatureScan
from explorer.engine.compiled import Floats, Ints
from explorer.engine.conditions import candidate_branches
from explorer.engine.scan import MOST_FOR_SUBSETS
from explorer.engine.sides import Sides, sides
from explorer.engine.slices import MOST_CATEGORIES
from explorer.export.wording import number, value_text
from explorer.views.board import Figure
from explorer.views.charts import Scale, Trace, axis, caption, figure, named_ticks
from explorer.views.cut_chart import LOWER
from explorer.views.inspection import Inspection
from explorer.views.labels import abridged
from explorer.views.markup import for_plotly
from explorer.views.palette import BEST, FAINT, INK, LEFT, MUTED, PAPER, RIGHT, RULE, class_colour
from explorer.views.pointer import Mark, pointer, stroke, words
from explorer.views.terms import capital, terms

MOST_BARS = 7
_UPPER = [0.58, 1]


def group_chart(look: Inspection) -> Figure:
    scan, search = look.scan, look.search
    values = search.table.x[scan.index][search.rows]
    codes = (
        scan.codes[np.sort(np.argsort(-scan.sizes, kind="stable")[:MOST_CATEGORIES])]
        if len(scan.codes)
        else values[:1]
    )
    across = Scale.of_codes(scan.feature, np.append(codes, [np.nan] * bool(scan.scan.gaps)))
    if search.method.classifies:
        data, tallest = _class_bars(look, across, values)
        up = axis("Rows", range=[0, tallest * 1.25], nticks=5, tickformat=",d" if tallest > 4 else None)
    else:
        data, targets = look.scatter(across)
        up = replace(targets, high=targets.high + (targets.high - targets.low) / 8).axis(True)
    layout = {
        "xaxis": across.axis(anchor="y"),
        "yaxis": up | {"domain": _UPPER},
        "barmode": "stack",
    }
    if scan.multiway or (search.method.multiway and look.k < 0):
        return _feature_bars(look, data, layout)
    ks = _listed(look)
    names = _left_sides(scan, ks)
    chart = _bars(look, data, layout, names, search.scores(scan.index, ks), scan.allowed[ks], ks == scan.best)
    if not len(ks):
        return chart
    found = sides(search, scan.index, ks)
    readout = look.readout([look.short_test(k) for k in ks.tolist()], ks, found)
    at, picks = np.arange(len(ks)), [[scan.index, k] for k in ks.tolist()]
    marks = [
        stroke(None, at, None, at, INK, 20, "2", opacity=0.12),
        *_side_marks(scan, across, ks, found, look),
    ]
    start = int(np.flatnonzero(ks == look.k)[0])
    return chart | {"pointer": pointer(at, start, marks, "y2", action="pick", values=picks, **readout)}


def _left_sides(scan: FeatureScan, ks: Ints) -> list[str]:
    """The categories that each candidate sends left; of many, which are in order of target, their number."""
    texts, few = [], len(scan.codes) <= MOST_FOR_SUBSETS
    for k in ks.tolist():
        left = candidate_branches(scan, k)[0]
        if not few and len(left.codes) >= 3:
            texts.append(f"first {len(left.codes):,} of {len(scan.codes):,}{' or missing' * left.missing}")
            continue
        codes = scan.codes.tolist() if few else sorted(left.codes)
        names = abridged(
            tuple(value_text(scan.feature, code) for code in codes), max(5, 32 // max(len(left.codes), 1) - 2)
        )
        sent = [name for code, name in zip(codes, names, strict=True) if code in left.codes]
        texts.append(", ".join(sent + ["missing"] * left.missing))
    return texts


def _listed(look: Inspection) -> Ints:
    """The best few candidates, and the one on show. While hidden, their order gives nothing away."""
    scan = look.scan
    ks = np.argsort(-scan.gain, kind="stable")
    needed = np.isin(ks, (scan.best, look.k))
    ks = ks[needed | (np.cumsum(~needed) <= MOST_BARS - needed.sum())]
    return np.sort(ks) if look.hidden else ks


def _class_bars(look: Inspection, across: Scale, values: Floats) -> tuple[list[Trace], float]:
    """The class mix of each category, as stacked bars."""
    table = look.search.table
    at, y = across.place(values), table.y[look.search.rows]
    y, at = y[~np.isnan(at)].astype(int), at[~np.isnan(at)].astype(int)
    places, classes = round(across.high + 0.5), len(table.schema.classes)
    counts = np.bincount(y * places + at, minlength=classes * places).reshape(classes, places)
    bars = [
        {
            "type": "bar",
            "x": np.arange(places),
            "y": counts[code],
            "width": 0.6,
            "marker": {"color": class_colour(code)},
        }
        | {"name": for_plotly(value_text(table.schema.target, code)), "hoverinfo": "name+y"}
        | {"text": [f"{n:,}" if n and places <= 12 else "" for n in counts[code]], "textposition": "inside"}
        | {"insidetextanchor": "middle", "textangle": 0, "textfont": {"color": "#10141c"}}
        for code in np.flatnonzero(counts.sum(axis=1)).tolist()
    ]
    return bars, float(counts.sum(axis=0).max())


def _side_marks(scan: FeatureScan, across: Scale, ks: Ints, found: Sides, look: Inspection) -> list[Mark]:
    """Over each category: which side it joins, and that side's prediction."""
    assert across.codes is not None
    child = np.array([scan.children(k, across.codes) for k in ks.tolist()])
    marks, classes = [], look.tree.schema.classes
    for place, side in enumerate(child.T):
        colour = INK if classes else np.array([LEFT, RIGHT])[side]
        names = ["◀ left", "right ▶"] if len(across.codes) <= 10 else ["◀", "▶"]
        marks.append(words(place, None, np.array(names)[side], colour))
        if not classes:
            value = found.value[np.arange(len(ks)), side]
            marks.append(stroke(place - 0.45, value, place + 0.45, value, colour, 4))
    return marks


def _feature_bars(look: Inspection, data: list[Trace], layout: dict[str, Any]) -> Figure:
    """A multiway feature has one candidate, so the bars compare the features."""
    search = look.search
    order = range(len(search.scans)) if look.hidden else search.ranking
    scans = [search.scans[j] for j in order if search.scans[j].scan.size][:MOST_BARS]
    measure = look.gain if search.method.ratio else look.score
    scores = np.array([measure(s.index, s.best if s.best >= 0 else int(s.gain.argmax())) for s in scans])
    allowed = np.array([s.best >= 0 and search.merits[s.index] > -np.inf for s in scans], bool)
    best = np.array([search.winner is not None and s.index == search.winner[0] for s in scans], bool)
    chart = _bars(look, data, layout, [s.feature.name for s in scans], scores, allowed, best)
    if not scans:
        return chart
    at, indexes = np.arange(len(scans)), [s.index for s in scans]
    start = indexes.index(look.scan.index) if look.scan.index in indexes else 0
    marks = [stroke(None, at, None, at, INK, 20, "2", opacity=0.12)]
    return chart | {"pointer": pointer(at, start, marks, "y2", action="feature", values=indexes)}


def _bars(
    look: Inspection,
    data: list[Trace],
    layout: dict[str, Any],
    names: list[str],
    scores: Floats,
    allowed: Any,
    best: Any,
) -> Figure:
    error, demand, hidden, ratio = look.search.error, look.demand(), look.hidden, look.search.method.ratio
    end = (
        (1.0 if hidden else 1.1 * max(scores.max(initial=0), look.tree.settings.min_gain))
        if ratio
        else 1.14 * error
    )
    bars = {
        "type": "bar",
        "orientation": "h",
        "xaxis": "x2",
        "yaxis": "y2",
        "hoverinfo": "skip",
        "width": 0.7,
    }
    bars |= {
        "y": np.arange(len(names)),
        "x": np.maximum(scores, 0) * (not hidden),
        "textposition": np.where(scores * (not hidden) > 0.3 * end, "inside", "outside"),
        "cliponaxis": False,
        "constraintext": "none",
    }
    bars |= {"insidetextfont": {"color": np.where(allowed, PAPER, INK)}}
    bars |= {
        "text": ["?" if hidden else number(s) + " ★" * bool(b) for s, b in zip(scores, best, strict=True)]
    }
    bars |= {"marker": {"color": np.where(best, BEST, np.where(allowed, MUTED, FAINT))}}
    title = (
        "Gain ratio (more is better)"
        if ratio
        else f"{capital(terms(look.search.method).score)} after the split"
    )
    layout |= {
        "xaxis2": axis(title, anchor="y2", range=[0, end or 1]),
        "yaxis2": axis("", domain=[0, LOWER[1] - 0.03], anchor="x2", showgrid=False, **named_ticks(names, 36))
        | {"range": [max(len(names), 3) - 0.5, -0.5], "tickfont": {"color": INK}},
        "shapes": [],
        "annotations": [],
    }
    lines = [] if ratio else [(error, MUTED, "dot", "no split", "left")]
    if ratio and look.tree.settings.min_gain:
        demand, error = look.tree.settings.min_gain, end
    if demand is not None and not hidden:
        lines.append(
            (max(demand, 0), RULE, "dash", "tolS demands", "right" if demand > error / 4 else "left")
        )
    for x, colour, dash, text, anchor in lines:
        ends = {"xref": "x2", "x0": x, "x1": x, "yref": "y2 domain", "y0": 0, "y1": 1}
        layout["shapes"].append(
            {"type": "line", "line": {"color": colour, "width": 1.5, "dash": dash}, "layer": "below"} | ends
        )
        layout["annotations"].append(
            caption(text, x, 1, colour, xref="x2", yref="y2 domain", xanchor=anchor, yanchor="bottom")
        )
    if not names:
        why = "Every row here has the same value, so there is nothing to split."
        layout["annotations"] = [caption(why, 0.5, 0.5, MUTED, xref="x2 domain", yref="y2 domain")]
    return figure([*data, bars], **layout)
