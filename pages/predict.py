"""Use the model: on one row, on a table, or somewhere else."""

import streamlit as st

from explorer.engine.slices import Model
from explorer.ui.controls import among, bound, tabs
from explorer.ui.scenes import batch, exporting, prediction, saving
from explorer.ui.visit import current

visit = current()
models = {"tree": "Current tree", "forest": "Forest"} | ({"opened": "Opened file"} if visit.opened else {})
chosen = visit["model"] if visit["model"] in models else "tree"


def model() -> Model:
    if chosen == "opened" and visit.opened:
        return visit.opened
    return visit.work.forest if chosen == "forest" else visit.work.tree


with st.container(horizontal=True, vertical_alignment="center", gap="large", key="bar"):
    views = {"row": "One row", "table": "A table", "export": "Export", "save": "Save and open"}
    view = tabs(views, "What to do with the model.")
    help = "The forest has the settings of the Forest page."
    st.radio(
        "Model",
        horizontal=True,
        help=help,
        **among(models),
        **bound("model", chosen),
    )

if view == "row":
    prediction.one_row(visit, model())
elif view == "table":
    batch.whole_table(visit, model())
elif view == "export":
    exporting.exports(visit, model())
else:
    saving.save_and_open(visit, model)
