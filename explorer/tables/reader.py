"""A file or its bytes -> a typed DataFrame."""

import gzip
import io
from pathlib import Path
from typing import Any

import pandas as pd


def read_table(source: str | Path | bytes, **overrides: Any) -> pd.DataFrame:
    """Read a comma- or tab-separated table. Headerless columns are x0, x1, ..., y."""
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    first = data.partition(b"\n")[0]
    words = {name: "str" for name in ["windy"]}
    options = {"sep": "," if b"," in first else "\t", "float_precision": "round_trip", "dtype": words}
    if b"," in first:
        return pd.read_csv(io.BytesIO(data), **options)
    frame = pd.read_csv(io.BytesIO(data), header=None, **options)
    return frame.set_axis([*(f"x{i}" for i in range(frame.shape[1] - 1)), "y"], axis=1)
