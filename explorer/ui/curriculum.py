"""Lessons as data: a TOML file each, read and checked here."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Formatter
from typing import Any

from explorer import InputError
from explorer.ui.choices import checked
from explorer.ui.facts import FACTS

PICTURES = ("search", "tree", "curve", "compare", "stability", "prune", "forest")
CONTROLS = ("method", "min_gain", "min_leaf", "max_depth", "max_leaves")


@dataclass(frozen=True)
class Step:
    text: str
    show: str
    controls: list[str]
    choices: dict[str, Any]  # the lesson's own, with the step's over them


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: list[Step]


def built_in_lessons() -> dict[str, Lesson]:
    return read_lessons(files("explorer.data") / "lessons")


def read_lessons(folder: Traversable) -> dict[str, Lesson]:
    """Every lesson in a folder, in order of file name, which is also its name in links."""
    found = folder.iterdir() if folder.is_dir() else ()
    paths = sorted((path for path in found if path.name.endswith(".toml")), key=lambda path: path.name)
    if not paths:
        raise InputError(f"There are no lessons in {folder}. Name a folder of .toml files.")
    lessons = {}
    for path in paths:
        try:
            entry = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            lessons[path.name.removesuffix(".toml")] = _lesson(entry)
        except (ValueError, OSError) as error:
            raise InputError(f"The lesson {path.name} cannot be used: {error}") from error
    return lessons


def _lesson(entry: dict[str, Any]) -> Lesson:
    _expect(entry, "the lesson", title=str, summary=str, step=list, settings=dict)
    if not entry.get("title") or not entry.get("step"):
        raise InputError("it needs a title and at least one [[step]].")
    steps = [_step(step, entry.get("settings", {})) for step in entry["step"]]
    return Lesson(entry["title"], entry.get("summary", ""), steps)


def _step(entry: Any, shared: dict[str, Any]) -> Step:
    _expect(entry, "a step", text=str, show=str, controls=list, settings=dict)
    text = " ".join(entry.get("text", "").split())
    show, controls = entry.get("show", "search"), entry.get("controls", [])
    named = [(name, tuple(FACTS)) for _, name, _, _ in Formatter().parse(text) if name is not None]
    for name, known in [(show, PICTURES), *((control, CONTROLS) for control in controls), *named]:
        if name not in known:
            raise InputError(f"{name!r} is not one of: {', '.join(known)}.")
    choices = {"data": "staircase"} | shared | entry.get("settings", {})
    choices = {name: checked(name, None if value == "none" else value) for name, value in choices.items()}
    return Step(text, show, controls, choices)


def _expect(entry: Any, what: str, **kinds: type) -> None:
    if not isinstance(entry, dict):
        raise InputError(f"{what} must be a table.")
    for name, value in entry.items():
        if not isinstance(value, kinds.get(name, ())):
            raise InputError(f"{what} has a stray or mistyped {name!r}. It takes: {', '.join(kinds)}.")
