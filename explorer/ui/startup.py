"""What the command line asked for. Every visitor shares it."""

from dataclasses import dataclass, field
from pathlib import Path

from explorer.tables.source import load
from explorer.ui.curriculum import Lesson, built_in_lessons, read_lessons
from explorer.ui.uploads import Upload


@dataclass
class Startup:
    upload: Upload | None = None
    lessons: dict[str, Lesson] = field(default_factory=built_in_lessons)


STARTUP = Startup()


def open_at_start(file: Path | None, lessons: Path | None) -> None:
    if file:
        STARTUP.upload = Upload.read(file.name, bytes(load(file)), {}, shared=True)
    if lessons:
        STARTUP.lessons |= read_lessons(lessons)
