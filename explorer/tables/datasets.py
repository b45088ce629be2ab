"""The built-in datasets, as `data/datasets.toml` lists them."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import pandas as pd

from explorer.errors import InputError
from explorer.tables.generators import GENERATORS, Generator
from explorer.tables.reader import read_table


@dataclass(frozen=True)
class Dataset:
    """A built-in table. `settings` are starting keyword arguments for `grow`."""

    title: str
    story: str
    source: str
    licence: str
    target: str
    settings: dict[str, Any]
    test_share: float = 0.0
    generator: Generator | None = None
    file: str = ""


_FOLDER = files("explorer.data")
_PLAIN = {"min_gain": 0.0, "min_leaf": 1, "max_depth": None, "cut": "observed"}

DATASETS = {
    name: Dataset(**entry | {"settings": _PLAIN | entry["settings"]}, generator=GENERATORS.get(name))
    for name, entry in tomllib.loads((_FOLDER / "datasets.toml").read_text(encoding="utf-8")).items()
}


def load_dataset(
    name: str, *, rows: int | None = None, noise: float | None = None, seed: int | None = None
) -> pd.DataFrame:
    """A built-in dataset, target last. `rows`, `noise` and `seed` apply to generated ones."""
    if not isinstance(name, str) or name not in DATASETS:
        raise InputError(f"There is no dataset named {name!r}. Choose one of: {', '.join(DATASETS)}.")
    dataset = DATASETS[name]
    if dataset.generator:
        return dataset.generator.generate(rows, noise, seed)
    if (rows, noise, seed) != (None, None, None):
        raise InputError(f"{name} is a fixed table. Leave out rows, noise and seed.")
    return read_table((_FOLDER / dataset.file).read_bytes(), encoding="utf-8", delimiter=",", header=1)
