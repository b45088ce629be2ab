"""One visitor's session: their choices, their file and their private cache. Nothing here is shared."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any, cast

import pandas as pd
import streamlit as st

from explorer import InputError
from explorer.engine import Forest, Tree
from explorer.ui import sources
from explorer.ui.choices import DATA, FIELDS, SHAPING, VISITOR, changed, checked, from_link, to_link
from explorer.ui.sources import Source
from explorer.ui.startup import STARTUP
from explorer.ui.store import SHARED, Store
from explorer.ui.uploads import Upload
from explorer.ui.workspace import Workspace
from explorer.views.markup import for_markdown


class FileWanted(InputError):
    """A link names a file that this session does not have."""


@dataclass
class Visit:
    values: dict[str, Any]
    notices: list[str]  # shown until the next change
    upload: Upload | None = None
    retyped: Source | None = None  # a small table after edits in place; its key starts with the original's
    opened: Tree | Forest | None = None
    scratch: dict[Any, Any] = field(default_factory=dict)  # passing state of the pages, such as folds
    private: Store = field(default_factory=lambda: Store(1_500_000_000, 60))
    _work: Workspace | None = None

    def choose(self, **changes: Any) -> None:
        """Change some choices. A dataset chosen by itself comes back as the visitor left it."""
        changes = {name: value if value is None else checked(name, value) for name, value in changes.items()}
        if "data" in changes:
            self.remember()
            upload = self.upload if changes["data"] == "upload" else None
            left = self.scratch.get(("left", changes["data"], upload and upload.name), {})
            own = {"file": upload.name, "read": upload.overrides} if upload else {}
            changes = (left if len(changes) == 1 else {}) | own | changes
        elif self["node"]:
            with suppress(InputError):  # there may be no tree to keep a place in
                changes = self.work.with_place(changes)
        self.values = changed(self.values, changes)
        if changes.keys() - {"node", "stage"}:
            self.notices = []

    def remember(self) -> None:
        """Note the settings of the dataset that is being left, unless they are a lesson's."""
        if not self["lesson"]:
            own = {name: value for name, value in self.values.items() if DATA < FIELDS[name].kind < VISITOR}
            self.scratch["left", self["data"], self["file"]] = own

    def turn_to(self, page: str) -> None:
        """A player's position means nothing on another page."""
        if self.scratch.setdefault("page", page) != page:
            self.scratch["page"] = page
            self.choose(stage=None)

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name, FIELDS[name].default)

    @property
    def original(self) -> Source:
        """The table as loaded."""
        name = self["data"]
        if name == "drawn":
            return sources.drawn(self["points"], self["plane"])
        if name != "upload":
            return sources.built_in(name, sources.recipe_of({"data": name} | self.values), self._keep)
        if self.upload is None or self["file"] not in (None, self.upload.name):
            raise FileWanted(
                f"This link was made with the file {self['file']}." if self["file"] else "No file is open."
            )
        upload = self.upload
        return self._keep(upload.shared, (upload.name, upload.digest), lambda: sources.uploaded(upload))

    def _keep(self, shared: bool, key: Any, make: Callable[[], Source]) -> Source:
        return (SHARED if shared else self.private).get(key, make)

    @property
    def work(self) -> Workspace:
        source = self.original
        if self.retyped and self.retyped.key[0] == source.key:
            source = self.retyped
        if self._work is None or self._work.values is not self.values or self._work.source.key != source.key:
            self._work = Workspace(self.values, source, self.private)
        return self._work

    @property
    def pinned(self) -> Workspace:
        """The workspace of tree A: this one as it was when pinned."""
        if self["pinned"] is None:
            return self.work
        values = {name: value for name, value in self.values.items() if name not in SHAPING} | self["pinned"]
        return Visit(values, [], self.upload, self.scratch.get("pinned table"), private=self.private).work

    def pin(self) -> None:
        self.scratch["pinned table"] = self.retyped
        self.choose(
            pinned={name: self.values[name] for name in SHAPING if name in self.values}
            | asdict(self.work.settings)
        )

    def retype(self, frame: pd.DataFrame) -> None:
        source, cells = self.original, frame.to_dict("list")
        dated = frame.astype(dict.fromkeys(frame.select_dtypes("datetime"), str))
        load = f"pd.DataFrame({dated.astype(object).where(frame.notna(), None).to_dict('list')!r})"
        self.retyped = replace(source, key=(source.key, repr(cells)), frame=frame, load=load, shared=False)

    def link(self) -> str:
        """The query that restores all this. It spells out the settings, to outlive a change of defaults."""
        try:
            settings = asdict(self.work.settings)
        except InputError:
            settings = {}
        told = {name: value for name, value in settings.items() if value != FIELDS[name].default}
        return to_link({"data": self["data"]} | told | self.values)


def current() -> Visit:
    """This session's visit, begun from its link."""
    if "visit" not in st.session_state:
        values, notices = from_link(st.query_params.to_dict())
        visit = st.session_state["visit"] = Visit(values, notices, STARTUP.upload)
        if STARTUP.upload and not values.keys() & {"data", "lesson"}:
            visit.values = {"data": "upload", "file": STARTUP.upload.name} | values
        _follow_link(visit)
    return cast(Visit, st.session_state["visit"])


def _follow_link(visit: Visit) -> None:
    """Read a shared file as the link says, and note what the table cannot honour."""
    try:
        if visit.upload and visit["read"] and visit["file"] == visit.upload.name:
            visit.upload = Upload.read(visit.upload.name, visit.upload.content, visit["read"])
        visit.notices += mismatches(visit.work)
    except FileWanted:
        pass
    except InputError as error:
        visit.notices.append(str(error))


def mismatches(work: Workspace) -> list[str]:
    named = [work["target"], *(work["without"] or ()), *(work["along"] or ())]
    notes = [
        f"The table has no column “{name}”, so the link's choice of it is ignored."
        for name in named
        if name is not None and name not in work.source.frame.columns
    ]
    if work["method"] not in (None, work.method.name):
        notes.append(f"The method {work['method']} does not suit this target, so {work.method.name} is used.")
    return notes[:3]


@contextmanager
def explained() -> Iterator[None]:
    """Show bad input as a message, and carry on below."""
    try:
        yield
    except InputError as error:
        st.warning(for_markdown(error))
