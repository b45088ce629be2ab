"""Taking in a visitor's file. If it cannot be read, what they had stays."""

from typing import Any

import streamlit as st

from explorer import InputError
from explorer.ui.housekeeping import drop_uploaded
from explorer.ui.reading import reading_controls
from explorer.ui.uploads import Upload
from explorer.ui.visit import Visit, mismatches
from explorer.views.markup import for_markdown

FORMATS = (
    "CSV, TSV or other delimited text, an Excel workbook, or Parquet. It is kept only while you are here."
)


def open_file(visit: Visit, name: str, content: bytes, overrides: dict[str, Any] | None = None) -> None:
    """Make a file the dataset. A link's file, or a new reading of the same one, keeps the settings."""
    awaited = (
        visit["data"] == "upload"
        and visit["file"]
        and (not visit.upload or visit.upload.name != visit["file"])
    )
    try:
        upload = Upload.read(
            name, content, visit["read"] if awaited and overrides is None else overrides or {}
        )
        if upload.reading.frame.shape[1] < 2:
            raise InputError(
                "It has one column, and a tree needs a feature and a target. Check the delimiter."
            )
    except InputError as error:
        visit.notices = [f"{name} was not read, so nothing has changed. {error}"]
        visit.scratch["unread"] = name, content, overrides or {}
        return
    visit.upload, visit.retyped = upload, None
    visit.scratch.pop("unread", None)
    if awaited or (overrides is not None and visit["data"] == "upload" and visit["file"] == name):
        place = {key: visit[key] for key in ("focus", "stage")}
        visit.choose(file=name, read=upload.overrides, **place)
        visit.notices = mismatches(visit.work)
    else:
        visit.choose(data="upload", file=name)


def file_picker(visit: Visit, label: str) -> None:
    """An uploader that empties itself, since the visit holds the file from then on."""
    key = f"file-{visit.scratch.setdefault('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            open_file(visit, file.name, file.getvalue())
            drop_uploaded(file.file_id)
            visit.scratch["uploads"] += 1

    st.file_uploader(label, key=key, on_change=take, help=FORMATS)
    if unread := visit.scratch.get("unread"):
        name, content, tried = unread
        st.caption(for_markdown(f"Try {name} again, read another way:"))
        reading_controls(None, tried, lambda overrides: open_file(visit, name, content, overrides), "unread")


def ask_for_file(visit: Visit, wanted: InputError) -> None:
    again = " Files are not kept. Open it again, and the link's settings return." if visit["file"] else ""
    st.info(for_markdown(f"{wanted}{again}"))
    file_picker(visit, "Open a table")
