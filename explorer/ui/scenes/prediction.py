"""Predicting for one row, typed or picked, and for a whole table."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer import InputError
from explorer.engine.features import Feature
from explorer.engine.slices import Model, nearest_changes
from explorer.engine.tree import Tree
from explorer.export.wording import count, label
from explorer.tables import to_csv
from explorer.ui import canvas
from explorer.ui.controls import bound
from explorer.ui.opening import FORMATS
from explorer.ui.reading import reading_controls, reading_notes
from explorer.ui.uploads import Upload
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
            row[features[j].name] = _field(
                features[j], row.get(features[j].name), f"field-{j}-{features[j].kind}-{stamp}"
            )
    with picture, explained():
        values = model.schema.encode(
            pd.DataFrame([{f.name: row.get(f.name) for f in features}], dtype=object)
        )[:, 0]
        canvas.show("row", row_board(model, values, nearest_changes(model, values)))


def _rows_to_pick(visit: Visit, model: Model) -> pd.DataFrame:
    """The loaded table, unless an opened model is about other columns."""
    try:
        frame = visit.work.source.frame
        model.schema.encode(frame.head(1))
    except InputError:
        return pd.DataFrame()
    return frame


def _field(feature: Feature, value: Any, key: str) -> Any:
    name, value = for_markdown(shortened(feature.name, 36)), None if pd.isna(value) else value
    if key not in st.session_state:  # a widget can be emptied only if its own default is None
        st.session_state[key] = (
            value
            if value is None
            else float(value)
            if feature.kind == "number"
            else label(value).removesuffix(" 00:00:00" * (feature.kind == "date"))
        )
    common: Any = {"key": key, "placeholder": "missing"}
    if feature.kind == "number":
        return st.number_input(name, value=None, format="%.12g", **common)
    if feature.kind == "date":
        return st.text_input(name, value=None, **common) or None
    options = dict.fromkeys(
        [*map(label, feature.labels[:_MOST_OPTIONS]), *([] if value is None else [label(value)])]
    )
    return st.selectbox(name, list(options), index=None, accept_new_options=True, **common)


def whole_table(visit: Visit, model: Model) -> None:
    file = st.file_uploader("A table with the model's feature columns", key="to-predict", help=FORMATS)
    if file is None:
        visit.scratch.pop("new rows", None)
        st.caption(
            for_markdown(
                "It needs these columns, in any order: "
                f"{shortened(', '.join(f.name for f in model.schema.features), 400)}"
            )
        )
        return
    overrides = visit.scratch.setdefault(("new rows reading", file.file_id), {})
    kept, key = visit.scratch.get("new rows"), (file.file_id, repr(overrides), model.schema)
    reading = kept[1].reading if kept and kept[0][0] == file.file_id else None
    try:
        if not kept or kept[0] != key:
            kept = visit.scratch["new rows"] = key, _read_for(model, file.name, file.getvalue(), overrides)
        reading = kept[1].reading
    finally:
        with st.expander("How the file was read"):
            reading_controls(
                reading,
                overrides,
                lambda new: visit.scratch.update({("new rows reading", file.file_id): new}),
                "new",
            )
    reading_notes(reading)
    result, x = with_predictions(model, kept[1])
    unseen = np.array([f.kind == "category" for f in model.schema.features])[:, None] & (x < 0)
    gaps, strangers = count(np.isnan(x).any(axis=0).sum(), "row"), count(unseen.any(axis=0).sum(), "row")
    st.caption(
        f"{count(len(result), 'row')} predicted: {gaps} with a missing value, "
        f"{strangers} with a category that training never saw."
    )
    st.download_button(
        "Download with predictions",
        lambda: to_csv(result),
        "predictions.csv",
        type="primary",
        on_click="ignore",
    )
    added = list(result.columns[reading.frame.shape[1] :])
    st.dataframe(
        result.head(1000), hide_index=True, height=300, column_order=[*added, *reading.frame.columns[:200]]
    )


def _read_for(model: Model, name: str, content: bytes, overrides: dict[str, Any]) -> Upload:
    """Read a file with each column typed as the model has it, so that the code 007 stays a code."""
    upload = Upload.read(name, content, overrides)
    columns, names = list(upload.reading.frame.columns), [f.name for f in model.schema.features]
    if (
        not upload.reading.header and columns[-1] == "y" and f"x{len(columns) - 1}" in names
    ):  # headerless, with no target
        columns[-1] = f"x{len(columns) - 1}"
        overrides = overrides | {"names": columns}
    found = {column.name: column.type for column in upload.reading.columns}
    texts = (f.name for f in model.schema.features if any(isinstance(value, str) for value in f.labels))
    types = {name: "category" for name in texts if found.get(name, "category") != "category"}
    return (
        Upload.read(name, content, overrides | {"types": types}) if types or "names" in overrides else upload
    )


def with_predictions(model: Model, upload: Upload) -> tuple[pd.DataFrame, np.ndarray]:
    """The table with its new columns, which never replace one of the same name; and its encoded rows."""
    x = model.schema.encode(upload.reading.frame)
    added = {"prediction": model.schema.decode(model.estimate(x))}
    if isinstance(model, Tree):
        added["leaf"] = model.route(x)
    result = upload.as_typed.copy(deep=False)
    for name, values in added.items():
        while name in result.columns:
            name += "_"
        result[name] = values
    return result, x
