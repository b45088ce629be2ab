"""The cells of a header -> column names."""

import re
import unicodedata
from collections import Counter

from explorer.errors import InputError
from explorer.tables.grid import NO_BREAK, SPACE
from explorer.tables.reading import Overrides, quoted


def distinct_names(names: list[str], given: Overrides, notes: list[str]) -> list[str]:
    """Trimmed names, none empty and no two alike."""
    if given.names and len(given.names) != len(names):
        raise InputError(f"names has {len(given.names)} names for {len(names)} columns. Give one for each.")
    tidy = [_tidied(name) for name in given.names or names]
    taken, uses, result = set(tidy), Counter[str](), []
    for position, name in enumerate(tidy, 1):
        stem = new = name or f"column_{position}"
        uses[stem] += 1
        if not name or uses[stem] > 1:
            while new in taken:
                new, uses[stem] = f"{stem}_{max(uses[stem], 2)}", uses[stem] + 1
            taken.add(new)
            fault = f"repeats the name {quoted(name)}" if name else "has no name"
            notes.append(f"Column {position} {fault}, so it is called {quoted(new)}.")
        result.append(new)
    return result


def _tidied(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub(rf"\s*[\r\n]\s*|{NO_BREAK}", " ", name.strip(SPACE)))
