"""Files and built-in datasets -> DataFrame."""

from explorer.tables.datasets import DATASETS, Dataset, load_dataset
from explorer.tables.download import to_csv
from explorer.tables.identifiers import identifier_columns
from explorer.tables.reader import inspect_table, read_table
from explorer.tables.reading import DATE_ORDERS, DECIMALS, DELIMITERS, ENCODINGS, TYPES, Column, Reading

__all__ = [
    "DATASETS",
    "DATE_ORDERS",
    "DECIMALS",
    "DELIMITERS",
    "ENCODINGS",
    "TYPES",
    "Column",
    "Dataset",
    "Reading",
    "identifier_columns",
    "inspect_table",
    "load_dataset",
    "read_table",
    "to_csv",
]
