"""Predicting for one row, typed or picked."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer import InputError
from explorer.engine.features import Feature
from explorer.engine.slices import Model, nearest_changes
from explorer.export.wording import label
from explorer.ui import canvas
from explorer.ui.controls import bound
from explorer.ui.visit import Visit, explained
from explorer.views.markup import for_markdown, shortened
from explorer.views.prediction import row_board

_MOST_FIELDS, _MOST_OPTIONS = 60, 2000


def one_row(visit: Visit, model: Model) -> None:
    frame = _rows_to_pick(visit, model)
    fields, picture = st.columns([1, 3.4])
    with fields, st.container(height=590, border=False, key="fields"):
        number = min(visit["row"] or 1, len(frame))
        if len(frame):
            help = "Fill the fields from this row of the table. Empty a field to make it missing."
            st.number_input("Start from row", 1, len(frame), help=help, **bound("row", number))
        row = frame.iloc[[number - 1]].astype(object).iloc[0].to_dict() if len(frame) else {}
        features, stamp = model.schema.features, hash((number, repr(row)))
        for j in np.argsort(-model.importance, kind="stable")[:_MOST_FIELDS]:
            name = features[j].name
            row[name] = _field(features[j], row.get(name), f"field-{j}-{features[j].kind}-{stamp}")
    with picture, explained():
        typed = pd.DataFrame([{f.name: row.get(f.name) for f in features}], dtype=object)
        values = model.schema.encode(typed)[:, 0]
        canvas.show("row", row_board(model, values, nearest_changes(model, values)))


def _rows_to_pick(visit: Visit, model: Model) -> pd.DataFrame:
    """The loaded table, unless an opened model is about other columns."""
    try:
        frame = visit.work.source.frame
        model.schema.encode(frame.head(1))
    except InputError:
        return pd.DataFrame()
    return frame


def _typed(feature: Feature, value: Any) -> float | str:
    if feature.kind == "number":
        return float(value)
    return label(value).removesuffix(" 00:00:00") if feature.kind == "date" else label(value)


def _field(feature: Feature, value: Any, key: str) -> Any:
    name, value = for_markdown(shortened(feature.name, 36)), None if pd.isna(value) else value
    if key not in st.session_state:  # a widget can be emptied only if its own default is None
        st.session_state[key] = None if value is None else _typed(feature, value)
    common: Any = {"key": key, "placeholder": "missing"}
    if feature.kind == "number":
        return st.number_input(name, value=None, format="%.12g", **common)
    if feature.kind == "date":
        return st.text_input(name, value=None, **common) or None
    options = dict.fromkeys(
        [*map(label, feature.labels[:_MOST_OPTIONS]), *([] if value is None else [label(value)])]
    )
    return st.selectbox(name, list(options), index=None, accept_new_options=True, **common)
