"""A user's file: its bytes, and how they were read."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from explorer.tables import Reading, inspect_table


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    overrides: dict[str, Any]
    reading: Reading
    digest: str  # of the content and the overrides
    shared: bool = False  # opened from the command line, for everybody

    @classmethod
    def read(cls, name: str, content: bytes, overrides: dict[str, Any], shared: bool = False) -> "Upload":
        reading = inspect_table(content, **overrides)
        digest = hashlib.sha256(content)
        digest.update(repr(sorted(overrides.items())).encode())
        return cls(name, content, overrides, reading, digest.hexdigest(), shared)

    @cached_property
    def as_typed(self) -> pd.DataFrame:
        """The table to hand back: cells that did not fit are kept, and whole numbers stay whole."""
        frame = self.reading.frame.convert_dtypes()
        if odd := {column.name: "category" for column in self.reading.columns if column.odd_count}:
            types = dict(self.overrides.get("types", {})) | odd
            text = inspect_table(self.content, **self.overrides | {"types": types}).frame
            frame[list(odd)] = text[list(odd)]
        return frame
