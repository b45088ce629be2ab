"""The built-in datasets and lessons."""
