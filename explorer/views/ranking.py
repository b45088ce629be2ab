"""Every feature's best candidate at a node, ranked, with all their curves on one scale."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.candidates import FeatureScan
from explorer.engine.conditions import candidate_branches
from explorer.engine.table import Schema
from explorer.engine.weighing import information
from explorer.export.wording import date, edge_text, label, number
from explorer.views.inspection import Inspection
from explorer.views.labels import edge_label, feature_cell
from explorer.views.markup import bar, name_cell, row, table
from explorer.views.thinning import thinned

MOST_LISTED = 30


def ranking(look: Inspection) -> tuple[str, str]:
    """The table as HTML, and a sentence on it."""
    search = look.search
    order = list(range(len(search.scans))) if look.hidden else search.ranking
    listed = [j for place, j in enumerate(order) if place < MOST_LISTED or j == look.scan.index]
    more = f" The first {MOST_LISTED} of {len(order):,} are listed." if len(order) > MOST_LISTED else ""
    if look.hidden:
        rows = (row([feature_cell(look.tree.schema, j), "?"], _marks(look, j)) for j in listed)
        return table(["Feature", "Gain"], rows, "ranks"), "Click the feature that you would split on." + more
    if search.method.multiway:
        head = ["Feature A", "H(D|A)", "Gain", "Split info", "Ratio"]
        rows = (row(_information(look, search.scans[j]), _marks(look, j)) for j in listed)
        rule = "The largest gain wins."
        if search.method.ratio:
            rule = f"The best ratio wins among gains of at least the average, {number(search.par)}."
        return table(head, rows, "ranks numbers"), f"H(D) = {number(search.error)} bits. {rule}{more}"
    most = max(search.tie, *(float(search.scans[j].gain.max(initial=0)) for j in listed)) or 1
    rows = (row(_best_cut(look, search.scans[j], most), _marks(look, j)) for j in listed)
    note = "Curves share one scale: a deeper dip gains more. Click to inspect."
    return table(["Feature", "Curve", "Best cut", "Gain"], rows, "ranks"), note + more


def _marks(look: Inspection, j: int) -> str:
    search = look.search
    kinds = ["shown"] * (j == look.scan.index)
    if not look.hidden:
        kinds += ["winner"] * (search.winner is not None and search.winner[0] == j)
        kinds += ["out"] * bool(search.merits[j] == -np.inf)
    return f'class="{" ".join(kinds)}" data-action="feature" data-value="{j}" tabindex="0"'


def _why_not(look: Inspection, scan: FeatureScan) -> str:
    if not look.search.ratings.offered[scan.index]:
        return "not offered"
    return "" if scan.best >= 0 else "tolN forbids all" if scan.scan.size else "one value"


def _best_cut(look: Inspection, scan: FeatureScan, most: float) -> list[str]:
    name, why = feature_cell(look.tree.schema, scan.index), _why_not(look, scan)
    if scan.best < 0:
        return [name, _sparkline(scan, most), name_cell(why), ""]
    condition = candidate_branches(scan, scan.best)[0]
    test = name_cell(why) if why else name_cell(edge_text(condition, 4), edge_label(condition, 30))
    gain = bar(scan.scan.best / most, number(look.gain(scan.index, scan.best), 3))
    return [name, _sparkline(scan, most), test, gain]


def _sparkline(scan: FeatureScan, most: float) -> str:
    """A number's gains hang from the top in order of rows; categories' as a few bars."""
    if not scan.scan.size:
        return ""
    if scan.numeric:
        ks = thinned(scan, 40, by_value=False)
        ks = ks[scan.missing_left(ks) == scan.missing_left(max(scan.best, 0))]
        x, y = 64 * scan.left[ks] / len(scan.rows), 1 + 20 * scan.gain[ks] / most
        points = "".join(f"L{a:.1f} {b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))
        path = f"M0 1{points}L64 1"
    else:
        heights = 20 * np.sort(scan.gain)[::-1][:8] / most
        path = "".join(f"M{8 * place + 1} 1v{height:.1f}h4V1" for place, height in enumerate(heights))
    return f'<svg class="spark" viewBox="0 0 64 22"><path d="{path}"/></svg>'


def _information(look: Inspection, scan: FeatureScan) -> list[str]:
    name = feature_cell(look.tree.schema, scan.index)
    if why := _why_not(look, scan):
        return [name, f'<td colspan="4">{why}</td>']
    return [name, *(f"{round(bits, 3) + 0.0:.3f}" for bits in information(look.search, scan.index))]


def candidate_listing(candidates: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """`tree.candidates` for reading: the best first, categories and dates as text, and no empty columns."""

    def listed(members: Any) -> str:
        more = f" and {len(members) - 50:,} more" if len(members) > 50 else ""
        return ", ".join(map(label, members[:50])) + more

    listing = candidates.assign(categories=candidates["categories"].map(listed, na_action="ignore"))
    dates = [feature.name for feature in schema.features if feature.kind == "date"]
    if (dated := listing["feature"].isin(dates) & np.isfinite(listing["threshold"])).any():
        listing.insert(2, "date", listing["threshold"][dated].map(date))
        listing.loc[dated, "threshold"] = np.nan
    listing = listing.dropna(axis="columns", how="all") if len(listing) else listing
    blanks = {name: "" for name in ("categories", "date", "missing") if name in listing}
    return listing.fillna(blanks).sort_values(["chosen", "allowed", "gain"], ascending=False, kind="stable")
