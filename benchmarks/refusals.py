"""Inputs just past each limit, refused in a process with a cap on its memory and its time."""

import gzip
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Row
from explorer import InputError, limits
from explorer.engine import grow, grow_forest
from explorer.tables import read_table

CAP_BYTES, CAP_SECONDS = 3 * 10**9, 30


def _refuse(attempt: Callable[[], object]) -> float:
    import resource  # not on Windows

    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CAP_SECONDS, CAP_SECONDS))
    began = time.perf_counter()
    try:
        attempt()
    except InputError as error:
        assert "limit" in str(error), error
        return time.perf_counter() - began
    raise AssertionError("the input was accepted")


def _attempts(file: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    def ones(rows: int, columns: int) -> bytes:
        return b",".join(b"c%d" % j for j in range(columns)) + (b"\n" + b"1," * (columns - 1) + b"1") * rows

    read = partial(read_table, file)
    for what, shape in (
        ("rows", (limits.ROWS + 1, 2)),
        ("columns", (3, limits.COLUMNS + 1)),
        ("cells", (limits.CELLS // 100 + 1, 100)),
    ):
        file.write_bytes(ones(*shape))
        yield what, read
    with file.open("r+b") as sparse:
        sparse.truncate(limits.FILE_BYTES + 1)
    yield "file size", read
    with gzip.open(file, "wb", compresslevel=1) as packed:
        for _ in range(limits.UNPACKED_BYTES // 10**7 + 1):
            packed.write(b"1" * 10**7)
    yield "unpacked size", read
    wide = pd.DataFrame(np.random.default_rng(0).random((limits.CLASSES + 1, limits.MODEL_FEATURES + 2)))
    yield "classes", partial(grow, wide, 0, method="gini")
    yield "a model tree's features", partial(grow, wide, 0, method="linear")
    yield "trees", partial(grow_forest, wide, 0, trees=limits.TREES + 1)


def refusals() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for what, attempt in _attempts(Path(folder) / "table"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                yield Row(
                    "Refuse, within 3 GB and 30 s",
                    f"past the limit on {what}",
                    process.submit(_refuse, attempt).result(),
                )


GROUPS = {"refusals": refusals}
