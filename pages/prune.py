"""Pruning, step by step."""

import streamlit as st

from explorer.ui.controls import bound, tabs
from explorer.ui.scenes import pruning
from explorer.ui.visit import current

visit = current()
views = {"alpha": "Cost-complexity", "holdout": "Reduced error"}
if visit.work.method.classifies:
    views["confidence"] = "Error-based (C4.5)"
views["gains"] = "Held-out gains"

with st.container(horizontal=True, vertical_alignment="center", gap="large", key="bar"):
    view = tabs(views, "The rule to prune by.")
    if view == "holdout":
        shares = sorted({0.1, 0.2, 0.3, 0.4, 0.5, visit["validation"]})
        help = "Training rows kept back to judge the splits. The test rows are not touched."
        binding = bound("validation", visit["validation"])
        st.selectbox("Validation share", shares, format_func="{:.0%}".format, width=250, help=help, **binding)
    elif view == "confidence":
        levels = sorted({0.01, 0.05, 0.1, 0.25, 0.5, visit["confidence"]})
        help = "Lower is more pessimistic, and prunes more. C4.5 uses 0.25."
        st.selectbox("Confidence", levels, width=230, help=help, **bound("confidence", visit["confidence"]))

if view == "alpha":
    pruning.cost_complexity()
elif view == "gains":
    pruning.held_out_gains()
else:
    pruning.bottom_up(view)
