"""The search over categories: the node's rows by category above, and a bar for each candidate below."""

from dataclasses import replace

import numpy as np

from explorer.engine.candidates import FeatureScan
from explorer.engine.compiled import Ints
from explorer.engine.conditions import candidate_branches
from explorer.engine.scan import MOST_FOR_SUBSETS
from explorer.engine.sides import Sides, sides
from explorer.engine.slices import MOST_CATEGORIES
from explorer.engine.tallies import classes_by_category, commonest
from explorer.engine.weighing import strongest
from explorer.export.wording import value_text
from explorer.views.board import Figure
from explorer.views.charts import Trace, axis, figure
from explorer.views.inspection import Inspection
from explorer.views.labels import abridged
from explorer.views.markup import for_plotly
from explorer.views.palette import INK, LEFT, ON_BRIGHT, RIGHT, class_colour
from explorer.views.pointer import Mark, pointer, stroke, words
from explorer.views.readout import group_name, readout
from explorer.views.scales import Scale
from explorer.views.score_bars import Bars, bars_chart, highlight

MOST_BARS = 7


def group_chart(look: Inspection) -> Figure:
    scan, search = look.scan, look.search
    codes = scan.codes[commonest(scan.sizes, MOST_CATEGORIES)]
    if not len(codes):  # a feature with one value is not scanned
        codes = search.table.x[scan.index][search.rows[:1]]
    across = Scale.of_codes(scan.feature, np.append(codes, [np.nan] * bool(scan.scan.gaps)))
    above = _rows_by_category(look, across)
    if scan.multiway or (search.method.multiway and look.k < 0):
        return _feature_bars(look, above)
    ks = _listed(look)
    bars = Bars(_left_sides(scan, ks), search.scores(scan.index, ks), scan.allowed[ks], ks == scan.best)
    chart = bars_chart(look, above, bars)
    if not len(ks):
        return chart
    found, at = sides(search, scan.index, ks), np.arange(len(ks))
    follow = readout(look, [group_name(look, k) for k in ks.tolist()], ks, found)
    marks = [highlight(at), *_side_marks(look, across, ks, found)]
    start, picks = ks.tolist().index(look.k), [[scan.index, k] for k in ks.tolist()]
    return chart | {"pointer": pointer(at, start, marks, "y2", action="pick", values=picks, **follow)}


def _rows_by_category(look: Inspection, across: Scale) -> Figure:
    """The upper plot: stacked bars of the classes, or else a strip of targets for each category."""
    if look.search.method.classifies:
        assert across.codes is not None
        counts = classes_by_category(look.search, look.scan.index, across.codes)
        data = [_class_bars(look, code, rows) for code, rows in enumerate(counts) if rows.any()]
        tallest = float(counts.sum(axis=0).max())
        up = axis("Rows", range=[0, tallest * 1.25], nticks=5, tickformat=",d" if tallest > 4 else None)
    else:
        data, targets = look.scatter(across)
        up = replace(targets, high=targets.high + (targets.high - targets.low) / 8).axis(True)
    return figure(data, xaxis=across.axis(anchor="y"), yaxis=up | {"domain": [0.58, 1]}, barmode="stack")


def _left_sides(scan: FeatureScan, ks: Ints) -> list[str]:
    """The categories that each candidate sends left; of many, which are in order of target, their number."""
    texts, few = [], len(scan.codes) <= MOST_FOR_SUBSETS
    for k in ks.tolist():
        left = candidate_branches(scan, k)[0]
        if not few and len(left.codes) >= 3:
            texts.append(f"first {len(left.codes):,} of {len(scan.codes):,}{' or missing' * left.missing}")
            continue
        codes = scan.codes.tolist() if few else sorted(left.codes)
        each = max(5, 32 // max(len(left.codes), 1) - 2)
        names = abridged(tuple(value_text(scan.feature, code) for code in codes), each)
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


def _class_bars(look: Inspection, code: int, rows: Ints) -> Trace:
    return {
        "type": "bar",
        "x": np.arange(len(rows)),
        "y": rows,
        "width": 0.6,
        "marker": {"color": class_colour(code)},
        "name": for_plotly(value_text(look.tree.schema.target, code)),
        "hoverinfo": "name+y",
        "text": [f"{n:,}" if n and len(rows) <= 12 else "" for n in rows],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": ON_BRIGHT},
    }


def _side_marks(look: Inspection, across: Scale, ks: Ints, found: Sides) -> list[Mark]:
    """Over each category: which side it joins, and that side's prediction."""
    assert across.codes is not None
    child = np.array([look.scan.children(k, across.codes) for k in ks.tolist()])
    marks, classes = [], look.tree.schema.classes
    for place, side in enumerate(child.T):
        colour = INK if classes else np.array([LEFT, RIGHT])[side]
        names = ["◀ left", "right ▶"] if len(across.codes) <= 10 else ["◀", "▶"]
        marks.append(words(place, None, np.array(names)[side], colour))
        if not classes:
            value = found.value[np.arange(len(ks)), side]
            marks.append(stroke(place - 0.45, value, place + 0.45, value, colour, 4))
    return marks


def _feature_bars(look: Inspection, above: Figure) -> Figure:
    """A multiway feature has one candidate, so the bars compare the features."""
    search = look.search
    order = range(len(search.scans)) if look.hidden else search.ranking
    scans = [search.scans[j] for j in order if search.scans[j].scan.size][:MOST_BARS]
    measure = look.gain if search.method.ratio else look.score
    scores = np.array([measure(s.index, strongest(s)) for s in scans])
    allowed = np.array([s.best >= 0 and search.merits[s.index] > -np.inf for s in scans], bool)
    best = np.array([search.winner is not None and s.index == search.winner[0] for s in scans], bool)
    chart = bars_chart(look, above, Bars([s.feature.name for s in scans], scores, allowed, best))
    if not scans:
        return chart
    at, indexes = np.arange(len(scans)), [s.index for s in scans]
    start = indexes.index(look.scan.index) if look.scan.index in indexes else 0
    return chart | {"pointer": pointer(at, start, [highlight(at)], "y2", action="feature", values=indexes)}
