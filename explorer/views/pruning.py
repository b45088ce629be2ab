"""The pruning page's boards. Each way of pruning has a file of its own."""

from explorer.views.bottom_up import review_step
from explorer.views.held_out_gains import gains_board
from explorer.views.weakest_link import path_board, path_step

__all__ = ["gains_board", "path_board", "path_step", "review_step"]
