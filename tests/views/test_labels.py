import numpy as np
import pandas as pd
import pytest

from explorer.engine import grow
from explorer.engine.conditions import branches
from explorer.views.labels import abridged, edge_labels, wrapped
from explorer.views.markup import width


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["房屋建筑面积（平方米，含公摊部分）", "楼层"], ["房屋建筑面积", "楼层"]),
        (["所在小区或街道办事处", "楼层"], ["所在小区或…", "楼层"]),
        (["最近十二个月平均收入（元）", "最近十二个月平均支出（元）"], ["…月平均收入", "…月平均支出"]),
        (["全年营业收入", "全年营业收入（元）"], ["全年营业收入", "全年营业…元）"]),
    ],
)
def test_names_keep_the_part_that_tells_them_apart(names, short):
    assert list(abridged(tuple(names), 12)) == short


def test_different_names_never_become_the_same():
    dice = np.random.default_rng(0)
    for _ in range(200):
        names = {"".join(dice.choice(list("年年年年a（）"), dice.integers(1, 16))) for _ in range(12)}
        assert len(set(abridged(tuple(names), 10))) == len(names)


def test_wrapping_loses_nothing_and_starts_no_line_with_punctuation():
    text = "房屋建筑面积（平方米，含公摊部分）, flipper_length or missing"
    for most in range(12, 30):
        lines = wrapped(text, most)
        assert "".join(lines) == text and lines[-1].endswith("or missing")
        assert all(width(line.strip()) <= most and line[0] not in "，）," for line in lines)


def test_an_edge_names_a_few_long_categories_and_keeps_or_missing():
    places = [f"广东省深圳市{name}区" for name in ("南山", "福田", "罗湖")]
    tree = grow(pd.DataFrame({"x": [*places, None], "y": [0, 0, 1, 1]}), "y")
    assert set(edge_labels(branches(tree, 0), 14)) == {"…圳市南山区, …圳市福田区", "广东省深圳市… or missing"}
