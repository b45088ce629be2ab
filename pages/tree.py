"""The finished tree beside its fit."""

from explorer.ui.scenes.overview import tree_and_fit

tree_and_fit()
