"""C4.5 beside Weka's J48 on tables with no gaps: `python -m benchmarks.weka [WEKA_JAR]`.

J48 always collapses subtrees that correct no training error, so the same is done here to our trees.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

from explorer.engine import Tree, grow, prune
from explorer.engine.conditions import branches
from explorer.engine.pruning import without
from explorer.engine.scoring import training_losses
from explorer.tables import load_dataset

Tests = tuple[tuple[int, str, float], ...]
Leaves = set[
    tuple[Tests, int]
]  # each leaf's tests from the root, as (feature, relation, value), and its class


def tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    for name, target in (
        ("weather_numeric", "play"),
        ("lenses", "lenses"),
        ("iris", "species"),
        ("penguins", "species"),
        ("cars", "class"),
    ):
        yield name, load_dataset(name).dropna(), target
    yield "diamonds, every tenth row", load_dataset("diamonds")[::10], "cut"
    for name in ("wine", "breast_cancer", "digits"):
        yield name, getattr(datasets, f"load_{name}")(as_frame=True).frame, "target"


def arff(tree: Tree) -> str:
    """The tree's table, with features, categories and classes under their numbers."""
    table, lines = tree.grown_on.table, ["@relation table"]
    for j, feature in enumerate([*table.schema.features, table.schema.target]):
        kind = "{" + ",".join(map(str, range(feature.n_codes))) + "}" if feature.grouped else "numeric"
        lines.append(f"@attribute {j} {kind}")
    rows = [",".join(f"{value:.17g}" for value in row) for row in np.vstack([table.x, table.y]).T]
    return "\n".join([*lines, "@data", *rows])


def j48(jar: str, tree: Tree, option: str) -> Leaves:
    """J48's leaves for the same table, but for the empty ones that it keeps for absent categories."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.arff")
        file.write_text(arff(tree))
        command = ["java", "-cp", jar, "weka.classifiers.trees.J48", option, "-g", "-no-cv", "-t", str(file)]
        graph = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    labels = dict(re.findall(r"""^(N\d+) \[label="'?([^"']*)""", graph, re.MULTILINE))
    paths: dict[str, Tests] = {"N0": ()}
    for parent, child, relation, value in re.findall(r"""(N\d+)->(N\d+) \[label="'?(\S+) ([^"']*)""", graph):
        paths[child] = (*paths[parent], (int(labels[parent]), relation, float(value)))
    return {
        (paths[n], int(text.split()[0])) for n, text in labels.items() if "(" in text and "(0.0)" not in text
    }


def leaves(tree: Tree) -> Leaves:
    paths: dict[int, Tests] = {0: ()}
    for node in range(tree.n_nodes):
        for child, c in zip(tree.children(node), branches(tree, node), strict=True):
            bound = c.up_to or c.above
            relation = "<=" if c.up_to else ">" if c.above else "="
            paths[child] = (
                *paths[node],
                (c.index, relation, round(bound.value, 6) if bound else min(c.codes)),
            )
    return {(paths[leaf], int(tree.records["value"][leaf])) for leaf in tree.leaves}


def collapsed(tree: Tree) -> Tree:
    wrong = training_losses(tree)
    return without(tree, tree.totals(wrong * (tree.records["children"] == 0)) >= wrong)


def main(jar: str = "/usr/share/java/weka.jar") -> None:
    print("| Table | Rows | Grown: ours, J48, the same | Pruned: ours, J48, the same |\n|---|--:|--:|--:|")
    for name, frame, target in tables():
        tree, cells = collapsed(grow(frame, target, method="c45", min_leaf=2)), [name, f"{len(frame):,}"]
        for model, option in ((tree, "-U"), (prune(tree, confidence=0.25), "-S")):
            ours, theirs = leaves(model), j48(jar, tree, option)
            cells.append(f"{len(ours)}, {len(theirs)}, {len(ours & theirs)}")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
