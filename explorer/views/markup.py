"""Users' text at each border, where it must stay text; and the few bits of HTML that panels share."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def escaped(text: object) -> str:
    """For HTML and for Graphviz's HTML-like labels."""
    return html.escape(_CONTROL.sub(" ", str(text))).replace("{", "&#123;")


def for_plotly(text: object, most: int = 60) -> str:
    """Plotly reads tags, %{templates} and $formulas$ in its labels."""
    safe = html.escape(_CONTROL.sub(" ", shortened(str(text), most)), quote=False)
    return safe.replace("$", "&#36;").replace("%{", "&#37;{")


def for_markdown(text: object) -> str:
    """For Streamlit's labels and alerts, which also link addresses and turn :names: and -> into symbols.

    Those act after escapes are read, so a word joiner, which has no width, breaks their patterns.
    """
    plain = re.sub(r"[!-/:-@\[-`{-~]", lambda mark: "\\" + mark[0], _CONTROL.sub(" ", str(text)))
    return re.sub(r"(\\[:@<>~-]|www)(?=\S)", "\\1\u2060", plain)


def width(text: str) -> int:
    """In Latin letters; a Chinese character counts as two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def is_wide(text: str) -> bool:
    """Whether it has Chinese characters, or others of their width."""
    return width(text) > len(text)


def clipped(text: str, most: int) -> str:
    """As much of the text's start as fits the width `most`."""
    return text[: bisect_right(list(accumulate(map(width, text[:most]))), most)]


def shortened(text: str, most: int) -> str:
    """The text, or its two ends if it is wider than `most`: long names often differ only at the end."""
    if len(text) <= most and width(text) <= most:
        return text
    return f"{clipped(text, most * 2 // 3)}…{clipped(text[::-1], most // 3)[::-1]}"


def bold(text: object, kind: str = "") -> str:
    return f'<b class="{kind}">{escaped(text)}</b>'


def paragraphs(lines: Iterable[str], kind: str) -> str:
    return f'<div class="{kind}">{"".join(f"<p>{line}</p>" for line in lines)}</div>'


def swatch(colour: str, text: object) -> str:
    return f'<span class="key"><i style="background:{colour}"></i>{escaped(shortened(str(text), 30))}</span>'


def bar(share: float, text: object) -> str:
    """A small bar, and the number that it stands for."""
    length = 100 * min(max(share, 0), 1)
    return f'<nobr><span class="bar"><i style="width:{length:.1f}%"></i></span>{escaped(text)}</nobr>'


def table(head: Sequence[str], rows: Iterable[str], kind: str = "") -> str:
    """A table from headings and `row`s, which are HTML."""
    headings = "".join(f"<th>{text}</th>" for text in head)
    return f'<table class="{kind}"><thead><tr>{headings}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def row(cells: Iterable[str], attributes: str = "") -> str:
    tagged = (cell if cell.startswith("<td") else f"<td>{cell}</td>" for cell in cells)
    return f"<tr {attributes}>{''.join(tagged)}</tr>"


def name_cell(name: str, short: str = "", wraps: bool = False) -> str:
    """A name, or a `short` form of it, with the whole in a tooltip. Unless it `wraps`, it keeps to a line."""
    style = 'style="overflow-wrap:anywhere"' if wraps else 'class="names"'
    return f'<td {style} title="{escaped(shortened(name, 400))}">{escaped(shortened(short or name, 60))}</td>'


def figures(pairs: Iterable[tuple[str, str]]) -> str:
    """A strip of named numbers."""
    return "".join(f'<span class="figure">{escaped(name)} {bold(value)}</span>' for name, value in pairs)
