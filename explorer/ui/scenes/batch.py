"""Predicting for a whole table."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from explorer.engine.slices import Model
from explorer.engine.tree import Tree
from explorer.export.wording import count
from explorer.tables import to_csv
from explorer.ui.opening import FORMATS
from explorer.ui.reading import reading_controls, reading_notes
from explorer.ui.uploads import Upload
from explorer.ui.visit import Visit
from explorer.views.markup import for_markdown, shortened


def whole_table(visit: Visit, model: Model) -> None:
    file = st.file_uploader("A table with the model's feature columns", key="to-predict", help=FORMATS)
    if file is None:
        visit.scratch.pop("new rows", None)
        names = shortened(", ".join(f.name for f in model.schema.features), 400)
        st.caption(for_markdown(f"It needs these columns, in any order: {names}"))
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
    result, x = _with_predictions(model, kept[1])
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
    # With no header and no target, the last column is a feature too.
    if not upload.reading.header and columns[-1] == "y" and f"x{len(columns) - 1}" in names:
        columns[-1] = f"x{len(columns) - 1}"
        overrides = overrides | {"names": columns}
    found = {column.name: column.type for column in upload.reading.columns}
    texts = (f.name for f in model.schema.features if any(isinstance(value, str) for value in f.labels))
    types = {name: "category" for name in texts if found.get(name, "category") != "category"}
    if types or "names" in overrides:
        return Upload.read(name, content, overrides | {"types": types})
    return upload


def _with_predictions(model: Model, upload: Upload) -> tuple[pd.DataFrame, np.ndarray]:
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
