"""A forest growing, its members, and what it has learned."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from explorer import limits
from explorer.engine.forest import permutation_importance
from explorer.engine.slices import partial_dependence
from explorer.export.wording import value_text
from explorer.ui import canvas, navigation
from explorer.ui.controls import bound
from explorer.ui.scenes import scene, stages, turn_slice, turning
from explorer.ui.validation import validated_error
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.board import button
from explorer.views.charts import sample
from explorer.views.forest import Growth, growth_board, growth_step
from explorer.views.forest_parts import insight_board, member_step, spread_panel
from explorer.views.markup import shortened
from explorer.views.slicing import Slice


def forest_controls(work: Workspace) -> None:
    features = len(work.table.x)
    st.number_input(
        "Trees",
        1,
        limits.TREES,
        step=10,
        width=150,
        help="How many trees to average.",
        **bound("trees", work["trees"]),
    )
    help = "How many features each node may try, drawn at random. All of them is plain bagging."
    st.number_input(
        "Features a split",
        1,
        features,
        width=190,
        help=help,
        **bound("max_features", work.forest_plan.max_features),
    )
    st.number_input(
        "Seed",
        0,
        2**31 - 1,
        width=130,
        help="Fixes the random draws.",
        **bound("forest_seed", work["forest_seed"]),
    )
    help = (
        "Grow each tree until its leaves are pure, as Breiman does. Off, the sidebar's stopping rules apply."
    )
    st.checkbox("Full trees", help=help, **bound("full", work["full"]))


@scene
def forest_growth(visit: Visit, work: Workspace) -> None:
    forest, features = work.forest, work.features(work.forest)
    version = work.forest_key, tuple(features)

    def make() -> Growth:
        test_errors = forest.errors_on(work.test) if work.test.n_rows else None
        # One tree grown as the members are, but on all the rows and with every feature.
        single = work.varied(**asdict(work.forest_plan.settings), edits=[], prune=None)
        error = single.scored.test.error if work.test.n_rows else validated_error(single)
        return Growth.of(forest, single.scored, Slice(work.table, features), test_errors, error)

    growth, total = work.keep(("growth", version), make), len(forest.trees)
    steps = stages(visit, total, total - 1, lambda step: growth_step(growth, step), version, 350)
    canvas.show("growth", lambda: growth_board(growth), turning(visit, work, features), steps)


@scene
def forest_member(visit: Visit, work: Workspace) -> None:
    if visit.scratch.pop("open member", False):
        st.switch_page(navigation.page("split_search"))
    forest, features = work.forest, work.features(work.forest)

    def act(action: str, value: Any, step: int) -> None:
        if action == "open":
            visit.choose(member=step, node=None)
            visit.scratch["open member"] = True
        else:
            turn_slice(visit, work, features, action, value)

    home, version = work["member"] or 0, (work.forest_key, features)
    steps = stages(visit, len(forest.trees), home, lambda step: member_step(forest, step, features), version)
    canvas.show("member", act=act, steps=steps)


@scene
def forest_insight(visit: Visit, work: Workspace) -> None:
    forest, feature, rows = work.forest, work.features(work.forest)[0], sample(work.table.n_rows, 200)
    shuffled = work.keep(("shuffled", work.forest_key), lambda: permutation_importance(forest))
    dependence = work.keep(
        ("dependence", work.forest_key, feature), lambda: partial_dependence(forest, feature, rows)
    )
    table, whose = (work.test, "test") if work.test.n_rows else (work.table, "training")
    row = min(work["row"] or 1, table.n_rows)
    actual = shortened(value_text(forest.schema.target, table.y[row - 1]), 20)
    spread = spread_panel(
        forest, table.x[:, row - 1], f"The trees on {whose} row {row:,}, whose target is {actual}"
    )
    hint = "Type any row on the Predict page."
    spread["controls"] = [
        button("Previous row", "row", (row - 2) % table.n_rows + 1, help=f"The row before. {hint}"),
        button("Next row", "row", row % table.n_rows + 1, help=f"The row after. {hint}"),
    ]

    def act(action: str, value: int, _: int) -> None:
        visit.choose(**{"row": value} if action == "row" else {"along": [forest.schema.features[value].name]})

    canvas.show("insight", insight_board(forest, shuffled, dependence, len(rows), spread), act)
