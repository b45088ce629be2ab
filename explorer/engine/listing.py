"""A node's candidates as a table."""

from typing import Any

import numpy as np
import pandas as pd

from explorer.engine.candidates import FeatureScan, Search
from explorer.engine.compiled import Ints
from explorer.engine.threads import each

_LISTED = 256  # categories beyond which a candidate's are a view of one array, not a tuple of its own


def candidate_table(search: Search, taken: tuple[int, int] | None, most: int | None = None) -> pd.DataFrame:
    """`taken` is the feature and candidate to mark as chosen. With `most`, only each feature's best."""
    cells = sum(scan.scan.size for scan in search.scans)
    parts = list(each(lambda scan: _columns(search, scan, taken, most), search.scans, cells))
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    names = pd.array([scan.feature.name for scan in search.scans], "str")
    return pd.DataFrame(columns | {"feature": names.take(columns["feature"])}, copy=False)


def _columns(
    search: Search, scan: FeatureScan, taken: tuple[int, int] | None, most: int | None
) -> dict[str, Any]:
    j, ks = scan.index, np.arange(scan.scan.size)
    if most is not None and len(ks) > most:
        ks = np.sort(np.argpartition(-np.where(scan.allowed, scan.gain, -np.inf), most)[:most])
    missing = np.full(len(ks), None, object)
    if scan.scan.gaps:
        missing[:] = "branch" if scan.multiway else np.where(scan.missing_left(ks), "left", "right")
    columns = {
        "feature": np.full(len(ks), j),
        "threshold": scan.thresholds(ks),
        "categories": _categories(scan, ks),
        "score": search.scores(j, ks),
        "gain": search.gains(j, ks),
        "allowed": scan.allowed[ks] & search.ratings.offered[j],
        "chosen": ks == (taken[1] if taken and taken[0] == j else -1),
        "missing": missing,
    }
    if search.method.multiway:
        columns["information_gain"] = search.error - columns["score"]
        columns["split_information"] = scan.information(ks)
    return columns


def _categories(scan: FeatureScan, ks: Ints) -> np.ndarray:
    """What each candidate sends to the first child: labels, or ID3's bins as intervals."""
    categories, feature = np.full(len(ks), None, object), scan.feature
    if not scan.numeric:
        names = feature.labels or pd.IntervalIndex.from_breaks([-np.inf, *(feature.edges or ()), np.inf])
        labels = np.fromiter((names[code] for code in scan.codes), object)
        for place, k in enumerate(ks.tolist()):
            members = scan.members(k, labels)
            categories[place] = tuple(members) if len(labels) <= _LISTED else members
    return categories
