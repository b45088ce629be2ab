"""DataFrame → trees, their candidates, sweeps, pruning and forests."""

from explorer.engine.forest import Forest, grow_forest
from explorer.engine.growing import grow
from explorer.engine.pruning import prune, pruning_path
from explorer.engine.sweeping import sweep
from explorer.engine.threads import using_threads
from explorer.engine.tree import Tree

__all__ = ["Forest", "Tree", "grow", "grow_forest", "prune", "pruning_path", "sweep", "using_threads"]
