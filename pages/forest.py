"""Many unstable trees averaging into one good model."""

import streamlit as st

from explorer.ui.controls import tabs
from explorer.ui.scenes import forest
from explorer.ui.visit import current

VIEWS = {
    "growth": ("Grow", forest.forest_growth),
    "member": ("One tree", forest.forest_member),
    "insight": ("Importance", forest.forest_insight),
}

with st.container(horizontal=True, vertical_alignment="center", key="bar"):
    view = tabs({name: title for name, (title, _) in VIEWS.items()}, "What to see of the forest.")
    forest.forest_controls(current().work)
VIEWS[view][1]()
