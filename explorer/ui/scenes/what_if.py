"""Error against the settings, a comparison of two trees, and stability."""

from dataclasses import replace
from typing import Any

import pandas as pd

from explorer.engine.comparing import bias_and_variance, moved_rows
from explorer.engine.curves import gain_steps, size_steps
from explorer.engine.forest import grow_members
from explorer.engine.ledgers import summarise
from explorer.tables import DATASETS, load_dataset
from explorer.ui import canvas
from explorer.ui.ladders import ladder
from explorer.ui.scenes import folds_of, scene, stages, turn_slice, turning, unfold
from explorer.ui.sources import recipe_of
from explorer.ui.validation import fold_count, ledgers, swept
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.board import Board
from explorer.views.comparison import comparison_board
from explorer.views.stability import stability_board
from explorer.views.what_if import Curve, curve_board, curve_step, map_board

RESAMPLES = 30
_GREEDY: dict[str, Any] = {"edits": [], "prune": None}


def _greedy(work: Workspace) -> Workspace:
    return work.varied(**_GREEDY)


def curve_of(work: Workspace) -> Curve:
    name, settings = work["axis"], work.settings
    if name == "min_leaf":
        sizes = ladder(work, name)
        return Curve(name, sizes, None, swept(work, min_leaf=sizes), fold_count(work))

    def make() -> Curve:
        lifted: dict[str, Any] = {} if name == "min_gain" else {name: None}
        books = ledgers(work, work.loosened(replace(settings, **lifted)))
        whole = books[0].tree
        edges, values = (
            gain_steps(whole, settings) if name == "min_gain" else (None, size_steps(whole, settings, name))
        )
        results = summarise([book.along(settings, name, values) for book in books])
        return Curve(name, list(values), edges, results, fold_count(work))

    return work.keep(("curve", name, settings), make)


def _adopting(visit: Visit) -> canvas.Action:
    def act(action: str, value: Any, _: int) -> None:
        changes = _GREEDY | value if action == "adopt" else {action: value}
        visit.choose(**changes)

    return act


@scene
def error_curve(visit: Visit, work: Workspace) -> None:
    current = "current, but for edits and pruning" if work["edits"] or work["prune"] else "current"
    work = _greedy(work)
    curve, features = curve_of(work), work.features(work.tree)
    now = getattr(work.settings, curve.name)
    home = curve.values.index(now) if now in curve.values else len(curve.values) - 1

    def board(place: int) -> Board:
        tree = work.grown(replace(work.settings, **{curve.name: curve.values[place]}))
        return curve_step(curve, place, tree, features, current if place == home else "")

    steps = stages(visit, len(curve.values), home, board, (work.settings, curve.name, features, current), 700)
    canvas.show("curve", lambda: curve_board(curve, work.tree), _adopting(visit), steps)


@scene
def error_map(visit: Visit, work: Workspace) -> None:
    work = _greedy(work)
    results = swept(work, min_gain=ladder(work, "min_gain"), min_leaf=ladder(work, "min_leaf"))
    board = map_board(results, work.tree, work.features(work.tree), fold_count(work))
    canvas.show("map", board, _adopting(visit))


@scene
def compare(visit: Visit, work: Workspace) -> None:
    before, features, frame = visit.pinned, work.features(work.tree), work.source.frame
    a, b = before.scored, work.scored
    moved = work.keep(
        ("moved", before.data_key, before.tree_key, work.tree_key), lambda: moved_rows(a.tree, b.tree, frame)
    )
    moved = moved.assign(Actual=frame[work.target].loc[moved.index])
    folds = {name: folds_of(visit, name, w) for name, w in (("A", before), ("B", work))}

    def act(action: str, value: Any, _: int) -> None:
        if action == "example":
            visit.choose(data="noisy_sine", max_depth=2)
            visit.pin()
            visit.choose(max_depth=5)
        elif action == "pin":
            visit.pin()
        elif action in folds:
            unfold(folds[action], value)
        else:
            turn_slice(visit, work, features, action, value)

    board = comparison_board(a, b, features, moved, len(frame), work["pinned"] is not None, folds)
    canvas.show("compare", board, act)


@scene
def stability(visit: Visit, work: Workspace) -> None:
    work = _greedy(work)
    table, features = work.table, work.features(work.tree)
    refits = work.keep(
        ("refits", work.settings),
        lambda: grow_members(table, work.settings, RESAMPLES, len(table.x), work["seed"]),
    )
    board = stability_board(work.tree, refits, features, _bias_and_variance(work))
    canvas.show("stability", board, turning(visit, work, features))


def _bias_and_variance(work: Workspace) -> pd.DataFrame | None:
    """Only generated data can be drawn afresh and set against its true function."""
    name = work["data"]
    generator = DATASETS[name].generator if name in DATASETS else None
    if not generator or not generator.truth or work.method.classifies or work.target != work.source.target:
        return None
    recipe = recipe_of({"data": name, **work.values}) | {"rows": min(work.table.n_rows, 20_000)}
    truth = generator.truth

    def make() -> pd.DataFrame:
        samples = [
            load_dataset(name, **recipe | {"seed": 1000 + k}).drop(columns=work.without)
            for k in range(RESAMPLES)
        ]
        probe = load_dataset(name, rows=1000, seed=999)
        return bias_and_variance(samples, work.target, work.settings, probe, truth(probe))

    return work.keep(("bias", work.method.name, work.settings.min_leaf, work.settings.cut), make)
