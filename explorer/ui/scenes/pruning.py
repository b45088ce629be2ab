"""The three kinds of pruning, and each split's gain on rows that it never saw."""

from typing import Any

import numpy as np

from explorer import InputError
from explorer.engine.pruning import (
    collapse_alphas,
    review_held_out,
    review_order,
    review_pessimistic,
    round_alpha,
)
from explorer.engine.scoring import gains_per_row, rows_reaching, training_losses
from explorer.ui import canvas
from explorer.ui.scenes import folds_of, scene, stages, unfold
from explorer.ui.validation import validated_path
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.board import Board
from explorer.views.bottom_up import review_step
from explorer.views.held_out_gains import gains_board
from explorer.views.weakest_link import path_board, path_step


def _act(visit: Visit) -> canvas.Action:
    return lambda action, value, _: visit.choose(**value if action == "adopt" else {action: value})


@scene
def cost_complexity(visit: Visit, work: Workspace) -> None:
    chosen, work = work["prune"], work.varied(prune=None)
    tree, features, (path, results) = work.tree, work.features(work.tree), validated_path(work)
    alphas = work.keep(("alphas", work.tree_key), lambda: collapse_alphas(tree))
    steps = path["alpha"].to_numpy()

    def board(step: int) -> Board:
        return path_step(tree, alphas, path, results, step, features, round_alpha(steps, step))

    home = int(np.searchsorted(steps, chosen[1], "right")) - 1 if chosen and chosen[0] == "alpha" else 0
    played = stages(visit, len(path), home, board, (work.tree_key, features), 900)
    canvas.show("path", lambda: path_board(tree, results), _act(visit), played)


@scene
def bottom_up(visit: Visit, work: Workspace, by: str) -> None:
    """Reduced-error pruning if `by` is "holdout", and C4.5's if it is "confidence"."""
    rule: list[Any] = [by, work["validation" if by == "holdout" else by]]
    work = work.varied(prune=rule)
    tree = work.edited[0]

    def make() -> tuple[Any, ...]:
        if by == "confidence":
            return review_pessimistic(tree, rule[1]), review_order(tree), training_losses(tree)
        held = tree.schema.labelled(work.growing_frames[1])
        return review_held_out(tree, held), review_order(tree), rows_reaching(tree, held)

    (review, order, facts), features = work.keep(("review", work.tree_key), make), work.features(tree)

    def board(step: int) -> Board:
        return review_step(tree, review, order, step, features, rule, facts)

    steps = stages(visit, max(len(order), 1), 0, board, (work.tree_key, features))
    canvas.show("review", act=_act(visit), steps=steps)


@scene
def held_out_gains(visit: Visit, work: Workspace) -> None:
    tree, held, whose = work.tree, work.test, f"the {work.test.n_rows:,} test rows"
    if not held.n_rows:
        work = work.varied(prune=["holdout", work["validation"]])
        tree, held = work.edited[0], work.table.schema.labelled(work.growing_frames[1])
        whose = f"{held.n_rows:,} rows kept back from this tree, since there are no test rows"
    if not held.n_rows:
        raise InputError("There are too few rows to hold any out.")
    training, gains = work.keep(("held gains", work.tree_key), lambda: gains_per_row(tree, held))
    folds = folds_of(visit, "gains", work)

    def act(action: str, value: Any, step: int) -> None:
        if action == "unfold":
            unfold(folds, value)
        else:
            _act(visit)(action, value, step)

    canvas.show("gains", gains_board(tree, training, gains, whose, work.features(tree), folds), act)
