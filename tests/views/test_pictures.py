import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from explorer import InputError
from explorer.engine import grow
from explorer.engine.methods import METHODS
from explorer.tables import load_dataset
from explorer.views import draw_tree, plot_candidates, plot_fit
from explorer.views.arithmetic import arithmetic
from explorer.views.fit import fit_chart
from explorer.views.folding import TALL, readable
from explorer.views.inspection import Inspection
from explorer.views.slicing import Slice
from explorer.views.stepping import search_chart
from explorer.views.thinning import thinned
from explorer.views.verdict import verdict


def plain(html):
    return re.sub("<[^>]+>", "", html.replace("</p>", "\n"))


def look_at(frame, node=0, feature=None, **settings):
    tree = grow(frame, frame.columns[-1], **settings)
    return Inspection(tree, node, tree.search(node), feature)


def texts(tree):
    return [
        "".join(text.itertext())
        for text in ElementTree.fromstring(draw_tree(tree)._repr_svg_()).findall(".//{*}text")
    ]


def test_the_arithmetic_is_the_books():
    sums = plain(arithmetic(look_at(load_dataset("lihang_8_2"), cut="midpoint")))
    assert "c1 = (5.56 + 5.7 + 5.91 + 6.4 + 6.8 + 7.05) / 6 = 6.237" in sums
    assert "m(s) = 1.858 + 0.07188 = 1.93" in sums.replace("0.07187", "0.07188")
    sums = plain(arithmetic(look_at(load_dataset("loan"), method="id3")))
    assert "H(D) = −6/15 log₂ 6/15 − 9/15 log₂ 9/15 = 0.971" in sums
    assert "g(D, A) = 0.971 − 0.551 = 0.42" in sums


def test_the_pointers_means_and_errors_match_a_direct_computation():
    frame = load_dataset("noisy_sine")
    follow = search_chart(look_at(frame))["pointer"]
    for place, cut in enumerate(follow["at"]):
        sides = frame["y"][frame["x"] <= cut], frame["y"][frame["x"] > cut]
        assert [mark["y0"][place] for mark in follow["marks"][1:3]] == pytest.approx(
            [side.mean() for side in sides]
        )
        assert follow["heights"][place] == pytest.approx(sum(side.var(ddof=0) * len(side) for side in sides))


def test_a_thinned_curve_keeps_the_best_cut_and_a_sparse_tail():
    dice = np.random.default_rng(0)
    x = dice.lognormal(0, 1.5, 50_000)
    scan = look_at(pd.DataFrame({"x": x, "y": (x > 2) + dice.normal(size=len(x))}), max_depth=1).scan
    ks = thinned(scan, 320)
    assert len(ks) <= 330 and scan.best in ks
    assert (scan.thresholds(ks) > np.sort(x)[-100]).sum() > 20


def test_a_tie_between_columns_is_mentioned():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 2, 3, 4], "y": [0, 0, 1, 1]})
    assert "ties with b; the earlier column wins" in plain(verdict(look_at(frame), {}))


def test_a_leaf_has_one_colour_in_the_tree_and_in_the_fit():
    tree = grow(load_dataset("staircase"), "y", min_gain=1)
    fills = re.findall(r'fillcolor="(#\w+)"', draw_tree(tree).graph.source)[1:]
    steps = [
        t
        for t in fit_chart(tree, Slice(tree.grown_on.table, [0]))[0]["data"]
        if t.get("line", {}).get("width") == 6
    ]
    assert {t["y"][0]: t["line"]["color"] for t in steps} == dict(
        zip(tree.records["value"][tree.leaves], fills, strict=True)
    )


@pytest.mark.parametrize(
    ("x", "printed"), [([0.001, 0.002, 0.003, 0.004], "≤ 0.002"), (range(10001, 10005), "≤ 10002")]
)
def test_printed_thresholds_have_digits_enough(x, printed):
    assert printed in texts(grow(pd.DataFrame({"x": x, "y": [0, 0, 1, 1]}), "y"))


def test_the_drawing_says_where_missing_values_go():
    assert "> 2 or missing" in texts(grow(pd.DataFrame({"x": [1, 2, 3, None], "y": [0, 0, 1, 1]}), "y"))


@pytest.mark.parametrize("name", ["R&D", "<b>", '5" pipe', "C:\\new", "a\\", "\\N", "&lt;", "]]>", "年龄"])
def test_names_and_values_are_drawn_as_typed(name):
    frame = pd.DataFrame({name: [name, name, "z", "z"], "y": [name, name, "z", "z"]})
    assert texts(grow(frame, "y")).count(name) == 3


def test_deep_and_bushy_trees_are_folded_to_fit():
    deep = grow(pd.DataFrame({"x": range(1200), "y": np.arange(1200) % 2}), "y")
    bushy = grow(
        pd.DataFrame({"x": [f"v{i}" for i in range(2000)], "y": np.arange(2000) % 3}), "y", method="id3"
    )
    for tree in (deep, bushy):
        part, picture = readable(tree, TALL, tree.n_nodes - 1)
        assert tree.n_nodes - 1 in part.nodes and len(part.nodes) < 30
        assert "levels above" in picture or "+ 1,992 more" in picture


@pytest.mark.parametrize("method", METHODS)
def test_the_notebook_calls_give_valid_figures(method, tmp_path):
    target = "species" if METHODS[method].classifies else "body_mass_g"
    tree = grow(load_dataset("penguins"), target, method=method, max_depth=2)
    for figure in (
        plot_fit(tree),
        plot_fit(tree, "bill_depth_mm"),
        plot_candidates(tree, 0, "sex"),
        plot_candidates(tree, 1, "bill_depth_mm"),
    ):
        assert any(len(trace.x) for trace in figure.data)
    draw_tree(tree).save(tmp_path / "tree.png")
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match="no feature named"):
        plot_fit(tree, "beak")


def test_the_notebook_calls_do_not_import_streamlit():
    code = (
        "import sys, explorer.views, explorer.export, explorer.tables; sys.exit('streamlit' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
