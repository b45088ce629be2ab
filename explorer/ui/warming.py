"""Compiling the engine ahead of need, by running it on a tiny table."""

import gc
import threading

import numpy as np
import pandas as pd

from explorer.engine import grow, grow_forest, prune
from explorer.engine.methods import METHODS
from explorer.engine.slices import nearest_changes
from explorer.views.inspection import Inspection
from explorer.views.stepping import step_board

_TABLE = pd.DataFrame({"x": np.arange(12.0), "z": np.arange(12.0) % 5, "y": np.arange(12) // 3 % 3})
IDLE = threading.Event()
IDLE.set()


def warm_at_start() -> None:
    IDLE.clear()
    try:
        warm("squared_error")
        gc.freeze()  # so that collections skip the libraries
    finally:
        IDLE.set()


def warm(method: str) -> None:
    """Load or compile all that the first page needs for one method."""
    tree = grow(_TABLE, "y", method=method, max_depth=2)
    look = Inspection(tree, 0, tree.search(0))
    step_board(look, np.arange(tree.n_nodes), {}, working=True, guessing=False, editable=True)
    tree.predict(_TABLE)


def compile_all() -> None:
    for method in METHODS:
        print(f"Compiling {method}", flush=True)
        warm(method)
    tree = grow_forest(_TABLE, "y", trees=1).trees[0]
    prune(prune(tree, alpha=0), holdout=_TABLE)
    nearest_changes(tree, np.zeros(2))
