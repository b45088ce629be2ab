"""Results → plotly figures, Graphviz drawings and sentences. The three calls here suit a notebook."""

from explorer.views.notebook import Drawing, draw_tree, plot_candidates, plot_fit

__all__ = ["Drawing", "draw_tree", "plot_candidates", "plot_fit"]
