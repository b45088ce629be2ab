"""A user's file: its bytes, and how they were read."""

import hashlib
from dataclasses import dataclass
from typing import Any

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
