"""Step through the split search, one node at a time."""

from explorer.ui.scenes.search import split_search

split_search()
