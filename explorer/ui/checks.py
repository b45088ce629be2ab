"""Tests of a value's shape, which combine."""

import math
from collections.abc import Callable
from typing import Any

Check = Callable[[Any], bool]


def whole(low: int, high: int = 2**31 - 1) -> Check:
    return lambda value: type(value) is int and low <= value <= high


def real(low: float, high: float) -> Check:
    return lambda value: type(value) in (int, float) and low <= value <= high and math.isfinite(value)


def one_of(*options: Any) -> Check:
    return lambda value: any(type(value) is type(option) and value == option for option in options)


def maybe(check: Check) -> Check:
    return lambda value: value is None or check(value)


def text(value: Any) -> bool:
    return isinstance(value, str) and not any("\ud800" <= letter <= "\udfff" for letter in value)


def list_of(check: Check, most: int) -> Check:
    return lambda value: isinstance(value, list) and len(value) <= most and all(map(check, value))


def record(*checks: Check) -> Check:
    return lambda v: (
        isinstance(v, list) and len(v) == len(checks) and all(c(x) for c, x in zip(checks, v, strict=True))
    )


flag = one_of(True, False)
