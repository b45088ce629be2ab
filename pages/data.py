"""Choose the table, its target and its features."""

import streamlit as st

from explorer.ui.controls import among, bound
from explorer.ui.scenes import data
from explorer.ui.scenes.sketch import sketch
from explorer.ui.visit import current, explained

visit = current()
work = visit.work

if visit["data"] == "drawn":
    kinds = {False: "One feature and a number", True: "Two features and a class"}
    restart = bound("plane", visit["plane"], store=lambda plane: visit.choose(data="drawn", plane=plane))
    with st.container(horizontal=True, vertical_alignment="center", gap="large", key="bar"):
        st.radio(
            "Draw",
            horizontal=True,
            help="Starts a new drawing.",
            **among(kinds),
            **restart,
        )
        st.button(
            "Open a file instead", help="Leave the drawing.", on_click=lambda: visit.choose(data="upload")
        )
    sketch()
else:
    choices, rows = st.columns([5, 9], gap="medium")
    with choices:
        data.bring_your_own(visit)
        data.column_controls(visit, work)
        with explained():
            data.row_counts(work)
    with rows:
        data.credit(work)
        if visit["data"] == "upload" and visit.upload:
            data.how_it_was_read(visit, visit.upload)
        else:
            data.generator_controls(work)
            data.preview(visit, work, 460)
