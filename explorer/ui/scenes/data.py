"""The Data page's parts: where the table comes from, which columns to use, and the rows themselves."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.export.wording import count
from explorer.tables import DATASETS
from explorer.ui.controls import bound
from explorer.ui.opening import file_picker, open_file
from explorer.ui.reading import column_types, reading_controls, reading_notes
from explorer.ui.sources import SMALL_ROWS
from explorer.ui.uploads import Upload
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.markup import for_markdown

_SIZES = (10, 20, 50, 80, 100, 200, 500, 1000, 2000, 5000, 20_000, 100_000, 1_000_000)
_PREVIEWED = 1000


def bring_your_own(visit: Visit) -> None:
    file_picker(visit, "Open your own table")

    def paste() -> None:
        if cells := st.session_state["pasted"]:
            open_file(visit, "pasted cells", cells.encode())

    with st.container(horizontal=True):
        with (
            st.popover("Paste cells", help="Copy a range in a spreadsheet, and paste it here."),
            st.form("paste", border=False),
        ):
            st.text_area("Cells, with or without a header row", key="pasted", height=180, width=420)
            st.form_submit_button("Use these cells", on_click=paste)
        st.button("Draw points", help="Paint a dataset by hand.", on_click=lambda: visit.choose(data="drawn"))


def generator_controls(work: Workspace) -> None:
    generator = DATASETS[work["data"]].generator if work["data"] in DATASETS else None
    if generator is None:
        return
    rows, noise = work.values.get("rows", generator.rows), work.values.get("noise", generator.noise)
    seed = work.values.get("draw", generator.seed)
    size, spread, draw = st.columns([3, 3, 2], gap="medium")
    size.select_slider(
        "Rows",
        sorted({*_SIZES, rows}),
        format_func="{:,}".format,
        help="How many rows to generate.",
        **bound("rows", rows),
    )
    levels = sorted(
        {noise, *(round(generator.noise * times, 6) for times in (0, 0.25, 0.5, 1, 1.5, 2, 3, 5, 10))}
    )
    spread.select_slider(
        "Noise",
        levels,
        format_func="{:g}".format,
        help="How far rows stray from the true function.",
        **bound("noise", noise),
    )
    draw.number_input("Sample", 0, 2**31 - 1, help="Another number draws other rows.", **bound("draw", seed))


def column_controls(visit: Visit, work: Workspace) -> None:
    names = list(work.source.frame.columns)
    st.selectbox("Target", names, help="The column to predict.", **bound("target", work.target))
    if work.numeric_target:
        help = "Predict each distinct number as a class of its own."
        switch = bound(
            "classes",
            work.method.classifies,
            store=lambda on: visit.choose(method="gini" if on else "squared_error"),
        )
        st.checkbox("Treat its numbers as classes", help=help, **switch)
    others, help = [name for name in names if name != work.target], "Every other column is a feature."
    st.multiselect(
        "Features to leave out", others, placeholder="None", help=help, **bound("without", work.without)
    )
    for name in [name for name in work.without if name in work.source.identifiers][:4]:
        st.caption(for_markdown(f"{name} is left out: {work.source.identifiers[name]}"))
    share, seed = st.columns([3, 2], gap="medium")
    shares = sorted({0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, work.test_share})
    help = "Rows kept from training, to measure the error on new data."
    share.select_slider(
        "Test share", shares, format_func="{:.0%}".format, help=help, **bound("test", work.test_share)
    )
    seed.number_input(
        "Seed",
        0,
        2**31 - 1,
        help="Fixes which rows are held out, and the folds.",
        **bound("seed", work["seed"]),
    )


def row_counts(work: Workspace) -> None:
    left_out = work.table.left_out + work.test.left_out
    text = (
        f"{count(work.table.n_rows, 'training row')}, "
        f"{count(work.test.n_rows, 'test row')}, {count(len(work.table.x), 'feature')}."
    )
    text += f" {count(len(work.growing_frames[1]), 'row')} kept for pruning." * bool(work.validation_share)
    st.markdown(f"**{text}**" + f" {count(left_out, 'row')} with no target left out." * bool(left_out))


def credit(work: Workspace) -> None:
    st.subheader(for_markdown(work.source.title), anchor=False)
    if dataset := DATASETS.get(work["data"]):
        st.caption(for_markdown(f"{dataset.story} Source: {dataset.source}. Licence: {dataset.licence}."))


def how_it_was_read(visit: Visit, upload: Upload) -> None:
    def overrule(overrides: dict[str, Any]) -> None:
        open_file(visit, upload.name, upload.content, overrides)

    reading_controls(upload.reading, upload.overrides, overrule, "own")
    reading_notes(upload.reading)
    rows, columns = st.tabs(["Rows", "Columns and types"])
    with rows:
        preview(visit, visit.work, 330)
    with columns:
        column_types(
            upload.reading, upload.overrides, overrule, f"types-{upload.digest}-{len(visit.notices)}"
        )


def preview(visit: Visit, work: Workspace, height: int) -> None:
    frame = work.source.frame
    numbered = (
        frame.head(_PREVIEWED).iloc[:, :200].set_axis(pd.RangeIndex(1, min(len(frame), _PREVIEWED) + 1))
    )
    height = min(height, 73 + 35 * len(frame))
    if len(frame) > SMALL_ROWS or frame.shape[1] > 50:
        st.dataframe(numbered, height=height)
        st.caption(
            f"The first {len(numbered):,} of {count(len(frame), 'row')}, "
            f"in {numbered.shape[1]:,} of {count(frame.shape[1], 'column')}."
        )
        return
    edited = st.data_editor(numbered, height=height, num_rows="dynamic", key=f"cells-{hash(work.source.key)}")
    if not edited.reset_index(drop=True).equals(frame.reset_index(drop=True)):
        visit.retype(edited.reset_index(drop=True))
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Double-click a cell to change it: try an outlier. Links do not carry such changes.")
        if work.source is visit.retyped:
            st.button(
                "Restore the table",
                help="Undo all changes to cells.",
                on_click=lambda: setattr(visit, "retyped", None),
            )
