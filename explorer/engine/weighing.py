"""How a candidate stands at its node: against the minimum gain, the other features and the winner."""

from typing import NamedTuple

import numpy as np

from explorer.engine.candidates import FeatureScan, Search


class Information(NamedTuple):
    """A feature's line in the table that ID3 and C4.5 choose from, in bits."""

    left: float  # H(D|A)
    gain: float  # for a number, after paying for its many cuts
    split: float  # the entropy of the branches' sizes
    ratio: float


class Standing(NamedTuple):
    """A candidate beside the search's winner."""

    as_good: bool
    share: float | None  # of the winner's gain, if it gains less
    rows_away: int | None  # from the winning cut, if both cut the same number


def strongest(scan: FeatureScan) -> int:
    """A feature's best allowed candidate; or if min_leaf forbids them all, the best of those."""
    return scan.best if scan.best >= 0 else int(scan.gain.argmax())


def score_demanded(search: Search, min_gain: float) -> float | None:
    """The score that a candidate must get down to. A minimum gain ratio sets none."""
    return search.error - min_gain if min_gain and not search.method.ratio else None


def information(search: Search, feature: int) -> Information:
    """Of a feature's best allowed candidate."""
    scan = search.scans[feature]
    best, gain = np.array([scan.best]), float(search.ratings.gain[feature] / search.unit)
    split = float(scan.information(best)[0])
    return Information(float(search.scores(feature, best)[0]), gain, split, gain / split)


def standing(search: Search, feature: int, k: int) -> Standing:
    """The search must have a winner."""
    assert search.winner is not None
    scan = search.scans[feature]
    gain, best = (float(search.gains(j, np.array([at]))[0]) for j, at in ((feature, k), search.winner))
    alike = scan.numeric and search.winner[0] == feature
    return Standing(
        as_good=abs(best - gain) <= search.tie / search.unit,
        share=max(gain, 0) / best if gain < best and best > 0 else None,
        rows_away=abs(int(scan.left[k]) - int(scan.left[scan.best])) if alike else None,
    )
