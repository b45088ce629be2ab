"""Showing how a file was read, and letting each choice be overruled."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from explorer.tables import DELIMITERS, ENCODINGS, TYPES, Reading
from explorer.ui.controls import among, bound
from explorer.views.markup import for_markdown

Overrule = Callable[[dict[str, Any]], None]
_MENUS: dict[str, tuple[str, Mapping[Any, str], str]] = {
    "encoding": ("Encoding", {name: name for name in ENCODINGS}, "Change it if the text looks garbled."),
    "delimiter": ("Delimiter", DELIMITERS, "What parts the columns."),
    "header": (
        "Header row",
        {0: "none"} | {row: f"row {row}" for row in range(1, 51)},
        "The row that names the columns.",
    ),
    "decimal": (
        "Decimal mark",
        {".": "point", ",": "comma"},
        "Whether 1,234 is about one, or about a thousand.",
    ),
    "date_order": (
        "Date order",
        {"dmy": "day first", "mdy": "month first", "ymd": "year first"},
        "How to read 01/02/2024.",
    ),
}


def reading_controls(
    reading: Reading | None, overrides: dict[str, Any], overrule: Overrule, key: str
) -> None:
    """A menu for each choice. The first entry is the reader's own, and says what that was."""
    menus = dict(_MENUS)
    if reading and reading.format != "text":
        del menus["encoding"], menus["delimiter"]
    if reading and reading.format == "parquet":
        del menus["header"]
    if reading and reading.sheets:
        menus = {"sheet": ("Sheet", {sheet: sheet for sheet in reading.sheets}, "The sheet to read.")} | menus
    with st.container(horizontal=True):
        for name, (title, options, help) in menus.items():
            found = None if name in overrides else getattr(reading, name, None)
            texts = {"": "automatic" if found is None else f"auto: {options.get(found, found)}", **options}
            texts.setdefault(now := overrides.get(name, ""), str(now))

            def store(value: Any, name: str = name) -> None:
                stale = {name} if name in ("decimal", "date_order") else {name, "types"}  # columns may move
                kept = {k: v for k, v in overrides.items() if k not in stale}
                overrule(kept if value == "" else kept | {name: value})

            binding = bound(name, now, f"{key}-{texts['']}", store)
            st.selectbox(title, width=148, help=help, **among(texts), **binding)


def reading_notes(reading: Reading) -> None:
    for question in reading.questions[:5]:
        st.warning(for_markdown(question))
    if reading.notes:
        with st.container(height=130 if len(reading.notes) > 4 else "content", border=False):
            notes = list(reading.notes[:300])
            if any(column.odd_count for column in reading.columns):
                notes.append("Rows here count from the top of the file.")
            st.caption("  \n".join(map(for_markdown, notes)))


def column_types(reading: Reading, overrides: dict[str, Any], overrule: Overrule, key: str) -> None:
    """Each column's type, which can be changed, with its gaps and the cells that did not fit."""
    columns = reading.columns
    odd = [", ".join(f"row {row}: {value}" for row, value in column.odd_cells[:20]) for column in columns]
    listing = pd.DataFrame([(c.name, c.type, c.gaps) for c in columns], columns=["Column", "Type", "Gaps"])

    def store() -> None:
        edits = st.session_state[key]["edited_rows"]
        types = {columns[int(at)].name: edit["Type"] for at, edit in edits.items()}
        overrule(overrides | {"types": {**overrides.get("types", {}), **types}})

    kinds = st.column_config.SelectboxColumn(
        options=list(TYPES), required=True, help="Double-click a type to change it."
    )
    listing = listing.assign(**{"Cells that did not fit": odd}) if any(odd) else listing
    st.data_editor(
        listing,
        hide_index=True,
        disabled=[c for c in listing if c != "Type"],
        column_config={"Type": kinds},
        key=key,
        on_change=store,
        height=min(330, 38 + 35 * len(listing)),
    )
