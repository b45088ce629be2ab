import json
import random
from urllib.parse import parse_qsl

import pytest
from apps import VIEWS, panels, run

from explorer.ui.choices import FIELDS, changed, from_link, to_link

VALID = {
    "data": "penguins",
    "target": "面积 & <b>",
    "without": ["a,b", 'c"'],
    "min_gain": 0.1 + 0.2,
    "max_depth": None,
    "edits": [[[0, 1], "x", 1e-9, [], True], [[], None, None, [], False]],
    "prune": ["holdout", 0.3],
    "pinned": {"max_depth": 2, "edits": []},
    "read": {"decimal": ",", "types": {"a": "date"}},
}
JUNK = [None, True, -1, 0, 1, 2, 3, 10**30, 0.3, 1e308, float("nan"), float("inf"), "", "x", "sex", "\ud800"]
JUNK += [[], {}, [[]], [0, 0, 0], [0, 99, 10**6], ["x"], ["alpha", 1e299], {"method": "id3"}, {"pinned": {}}]


def test_a_link_restores_what_it_was_made_from():
    assert from_link(dict(parse_qsl(to_link(VALID)))) == (VALID, [])


def test_each_invalid_value_is_dropped_and_named():
    values, problems = from_link(
        {"data": "iris", "min_leaf": "0", "edits": "[" * 100_000, "utm_source": "mail"}
    )
    assert values == {"data": "iris"}
    assert [("edits" in problem, "min_leaf" in problem) for problem in sorted(problems)] == [
        (False, True),
        (True, False),
    ]


def test_fuzzed_values_are_either_kept_whole_or_reported():
    for name in FIELDS:
        for junk in [*map(json.dumps, JUNK), "9" * 5000, "{", "\ud800"]:
            values, problems = from_link({name: junk})
            assert len(values) + len(problems) == 1
            assert from_link(dict(parse_qsl(to_link(values), keep_blank_values=True)))[0] == values


@pytest.mark.parametrize("seed", range(6))
def test_no_link_breaks_a_page(seed):
    dice = random.Random(seed)
    for page, views in VIEWS.items():
        for _ in range(3):
            query = {
                "data": dice.choice(["penguins", "lenses", "staircase", "drawn", "upload"]),
                "trees": "2",
            }
            query |= {
                name: json.dumps(dice.choice(JUNK))
                for name in dice.sample(sorted(FIELDS.keys() - query.keys()), 25)
            }
            app = run(page, query=query | {"view": dice.choice(views) or ""})
            assert app.warning


def test_another_dataset_forgets_the_settings_but_not_the_visitors_preferences():
    values = {"data": "iris", "min_leaf": 7, "node": 3, "present": True}
    assert changed(values, {"data": "cars"}) == {"data": "cars", "present": True}


def test_another_method_forgets_a_minimum_gain_in_the_old_unit():
    assert changed({"min_gain": 50.0, "min_leaf": 7}, {"method": "gini"}) == {"min_leaf": 7, "method": "gini"}


def test_an_impossible_edit_is_reported():
    app = run("split_search", data="staircase", edits=[[[0, 0, 0, 0], None, None, [], False]])
    assert "Edit 1 is left out: the tree no longer has that node." in panels(app)["banner"]["html"]
