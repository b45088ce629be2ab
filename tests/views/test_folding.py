import re
import weakref

import numpy as np
import pandas as pd
import pytest

from explorer.engine import grow
from explorer.tables import load_dataset
from explorer.views.folding import HALF, TALL, WIDE, Notes, readable

AREA = "房屋建筑面积（平方米，含公摊部分）"


def houses(**settings):
    dice = np.random.default_rng(0)
    area, place = dice.uniform(30, 200, 2000).round(1), dice.integers(40, size=2000)
    columns = {
        AREA: np.where(dice.random(2000) < 0.02, np.nan, area),
        "所在小区或街道办事处的完整名称": [f"朝阳区幸福家园第{k}号社区" for k in place],
        "总价": area * (40 + place),
    }
    return grow(pd.DataFrame(columns), "总价", **settings)


def size(picture):
    return np.array(re.findall(r'(?:width|height)="(\d+)', picture[:80]), int)


def test_long_chinese_names_leave_room_for_leaves():
    tree = houses(max_leaves=18)
    part, picture = readable(tree, TALL)
    assert len(part.nodes) >= 15 and set(part.nodes) & set(tree.leaves)
    assert ">房屋建筑面积<" in picture and f'title="{AREA}: ' in picture


def test_names_are_whole_where_there_is_room():
    picture = readable(houses(max_leaves=2), TALL)[1]
    assert AREA in "".join(re.findall(r">([^<]+)</text>", picture))


@pytest.mark.parametrize("room", [TALL, WIDE, HALF])
def test_the_drawing_round_any_node_fits_its_room(room):
    for tree in (houses(max_leaves=40), grow(load_dataset("penguins"), "species")):
        notes = Notes(lambda node: f"g = {node}", "g = 10") if room == WIDE else None
        for node in range(0, tree.n_nodes, 3):
            part, picture = readable(tree, room, node, notes=notes)
            assert {node, *tree.children(node)} <= set(part.nodes)
            assert (size(picture) <= 1.15 * np.array(room)).all()


def test_the_shape_keeps_still_while_the_notes_change():
    tree = houses(max_leaves=40)
    short, long = (readable(tree, WIDE, notes=Notes(lambda _, t=t: t, "kept")) for t in (" ", "g = 1.234e15"))
    assert short[0] == long[0] and "1.234e15" in long[1]


def test_a_lone_root_is_drawn():
    assert readable(houses(max_depth=0), TALL)[0].nodes == [0]


def test_kept_drawings_do_not_keep_their_tree_alive():
    tree = houses(max_leaves=40)
    readable(tree, HALF, tree.n_nodes - 1)
    alive = weakref.ref(tree)
    del tree
    assert alive() is None
