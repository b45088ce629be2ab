"""Saving a model as a file, and opening one."""

from collections.abc import Callable

import streamlit as st

from explorer import InputError, export
from explorer.engine.slices import Model
from explorer.ui.visit import Visit, explained
from explorer.views.markup import for_markdown


def save_and_open(visit: Visit, model: Callable[[], Model]) -> None:
    saving, opening = st.columns(2, border=True)
    with opening:
        st.subheader("Open", anchor=False)

        def take() -> None:
            if file := st.session_state["model-file"]:
                try:
                    visit.opened = export.from_json(file.getvalue())
                    visit.choose(model="opened", view="row")
                except InputError as error:
                    visit.notices = [f"{file.name} was not opened. {error}"]

        st.file_uploader(
            "A saved model", key="model-file", on_change=take, help="A .json file saved here, or by to_json."
        )
    with saving, explained():
        st.subheader("Save", anchor=False)
        saved = model()
        about = "with its settings, as versioned JSON. It holds no training rows."
        st.write(for_markdown(f"The model of {saved.schema.target.name}, {about}"))
        st.download_button(
            "Save the model", lambda: export.to_json(saved), "model.json", type="primary", on_click="ignore"
        )
