"""The sidebar, the same on every page: dataset, method and stopping rules."""

import contextlib

import streamlit as st

from explorer import InputError
from explorer.tables import DATASETS
from explorer.ui.choices import OWN_DATA
from explorer.ui.controls import among, bound, method_menu, setting_box, setting_sliders
from explorer.ui.presenting import toolbar
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.markup import for_markdown, shortened
from explorer.views.terms import SETTINGS, terms


def sidebar(visit: Visit) -> None:
    titles = {name: dataset.title for name, dataset in DATASETS.items()} | OWN_DATA
    if visit.upload:
        titles["upload"] = shortened(visit.upload.name, 30)
    with st.sidebar:
        # The browser reports a choice by its label, so a new label needs a new widget.
        help = "A built-in table, your own file, or points that you draw."
        st.selectbox(
            "Dataset",
            help=help,
            **among(titles),
            **bound("data", visit["data"], titles["upload"]),
        )
        with contextlib.suppress(InputError):  # the page says what is wrong
            _settings(visit, visit.work)
        toolbar(visit)


def _settings(visit: Visit, work: Workspace) -> None:
    st.caption(for_markdown(work.source.story))
    method_menu(work)
    setting_sliders(work, SETTINGS, "sliders")
    st.caption(f"tolS is in {terms(work.method).gain}.")
    with (more := st.popover("Exact values", width="stretch", key="exact", on_change="rerun")):
        if more.open:
            for name in SETTINGS:
                setting_box(work, name)
            places = {
                "observed": "At the last value on the left, as in the books",
                "midpoint": "Midway, as in scikit-learn",
            }
            help = "Where a threshold sits in the gap between two values. Training rows part alike."
            st.radio(
                "Thresholds",
                help=help,
                **among(places),
                **bound("cut", work.settings.cut),
            )
    if work["edits"]:
        help = "The current tree is edited by hand. Bring back the greedy tree."
        st.button("Undo edits by hand", help=help, width="stretch", on_click=lambda: visit.choose(edits=[]))
    if work["prune"]:
        st.button(
            "Undo pruning",
            help="The current tree is pruned. Bring back the whole tree.",
            width="stretch",
            on_click=lambda: visit.choose(prune=None),
        )
