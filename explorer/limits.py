"""The largest inputs that are accepted. Past one, work is refused before it starts."""

from explorer.errors import InputError

ROWS = 10_000_000
COLUMNS = 5_000
CELLS = 100_000_000
FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 2_000_000_000
CLASSES = 1_000
MODEL_FEATURES = 50
TREES = 2_000


def check(count: int, limit: int, what: str, remedy: str) -> None:
    """Refuse `count` of `what` if it is more than `limit`."""
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, and the limit is {limit:,}. {remedy}")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too long, too wide or too large."""
    check(rows, ROWS, "rows", "Use a sample of the rows.")
    check(columns, COLUMNS, "columns", "Leave some columns out.")
    check(rows * columns, CELLS, "cells", "Use fewer rows or fewer columns.")
