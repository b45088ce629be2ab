import numpy as np
import pytest

from explorer.engine import grow, prune, pruning_path
from explorer.engine.pruning import collapse_alphas, review_held_out, review_order
from explorer.engine.scoring import held_out_losses, savings
from explorer.engine.stages import noise_splits, path_stage, review_stage
from explorer.tables import load_dataset

FRAME = load_dataset("noisy_sine")
HELD = FRAME[1::2]


@pytest.fixture(scope="module")
def tree():
    return grow(FRAME[::2], "y", max_depth=4)


def test_each_stage_cuts_the_link_that_saves_least_for_its_leaves(tree):
    path, alphas, error = pruning_path(tree), collapse_alphas(tree), tree.records["error"]
    for step, alpha in enumerate(path["alpha"]):
        stage, weakest = path_stage(tree, alphas, path, step)
        assert stage.tree.nodes().equals(prune(tree, alpha=alpha).nodes())
        leaves = [n for n in np.flatnonzero(stage.alive) if stage.gone[n] or not tree.children(n)]
        links = {}
        for node in set(np.flatnonzero(stage.alive)) - set(leaves):
            below = [leaf for leaf in leaves if node in tree.path(leaf)]
            links[node] = error[node] - error[below].sum(), len(below) - 1
            assert weakest.strength[node] == pytest.approx(links[node][0] / links[node][1])
        least = sorted(links, key=lambda node: links[node][0] / links[node][1])[:1]
        assert np.flatnonzero(weakest.splits).tolist() == least
        assert (weakest.saved, weakest.added) == pytest.approx(links[least[0]] if least else (0, 0))


def test_a_bottom_up_pass_goes_from_the_whole_tree_to_the_pruned_one(tree):
    review, order = review_held_out(tree, tree.schema.labelled(HELD)), review_order(tree)
    sizes = [review_stage(tree, review, order[:n]).tree.n_leaves for n in range(len(order) + 1)]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] == tree.n_leaves > sizes[-1] == prune(tree, holdout=HELD).n_leaves


def test_noise_splits_do_no_better_on_held_out_rows(tree):
    value, paths = tree.records["value"], [tree.path(leaf) for leaf in tree.apply(HELD)]
    gains = np.zeros(tree.n_nodes)
    for path, y in zip(paths, HELD["y"], strict=True):
        gains[path[:-1]] -= np.diff((y - value[path]) ** 2)
    noise = noise_splits(tree, savings(tree, held_out_losses(tree, tree.schema.labelled(HELD))))
    assert noise.any() and noise.tolist() == [bool(tree.children(n)) and g <= 0 for n, g in enumerate(gains)]
