"""Numbers of few digits that do the same job as long ones."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal


def short_threshold(value: float, grain: int, midway: bool) -> float:
    """A threshold that parts the same values, which lie at least 2 ** grain apart on either side of it.

    One that is `midway` between them is rounded down, and one at the lower end is rounded up.
    """
    exact = Decimal(repr(value)).normalize()
    place = min(math.floor((grain - 1) * math.log10(2)), exact.adjusted() - 3)
    if len(exact.as_tuple().digits) <= 7 or exact.adjusted() - place >= 15:
        return value
    return float(exact.quantize(Decimal(1).scaleb(place), ROUND_FLOOR if midway else ROUND_CEILING))


def rounded_down(value: float, digits: int = 3) -> float:
    exact = Decimal(repr(float(value)))
    return float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), ROUND_FLOOR))


def round_between(low: float, high: float) -> float:
    """A number of few digits in (low, high], near the middle on a log scale."""
    middle = math.sqrt(low) * math.sqrt(high)
    rounded = (float(f"{middle:.{digits}e}") for digits in range(16))
    return next((value for value in rounded if low < value <= high), float(high))
