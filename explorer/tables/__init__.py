"""Files and built-in datasets -> DataFrame."""

from explorer.tables.datasets import DATASETS, Dataset, load_dataset
from explorer.tables.download import to_csv
from explorer.tables.identifiers import identifier_columns
from explorer.tables.reader import read_table

__all__ = ["DATASETS", "Dataset", "identifier_columns", "load_dataset", "read_table", "to_csv"]
