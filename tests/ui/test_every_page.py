import numpy as np
import pandas as pd
import pytest
from apps import every_view, panels, run, visit_with

from explorer.engine.methods import METHODS
from explorer.export import from_json, to_json
from explorer.tables import DATASETS
from explorer.ui.visit import Visit

NO_PICTURE = {
    ("data", None),
    ("lessons", None),
    ("predict", "table"),
    ("predict", "export"),
    ("predict", "save"),
}
MANY_VALUES = {"friedman1", "diamonds"}  # more distinct targets than classes are allowed


def suits(dataset, method):
    return METHODS[method].classifies or not METHODS[DATASETS[dataset].settings["method"]].classifies


@pytest.mark.parametrize(("dataset", "method"), [(d, m) for d in DATASETS for m in METHODS if suits(d, m)])
def test_every_page_with_every_method_and_dataset(dataset, method):
    values = {"data": dataset, "method": method, "trees": 3}
    if METHODS[method].classifies and dataset in MANY_VALUES:
        values |= {"target": "cut"} if dataset == "diamonds" else {"rows": 200}
    for where, app in every_view(Visit(values, [])):
        assert not app.warning, (where, app.warning[0].value)
        assert panels(app) or where in NO_PICTURE, where


ODD = {
    "one row": {"x": [1.0], "y": [2.0]},
    "two rows": {"x": [1.0, 2.0], "y": [2.0, 3.0]},
    "one target value": {"x": [1.0, 2, 3, 4], "y": [7.0] * 4},
    "constant feature": {"x": [5.0] * 6, "c": ["k"] * 6, "y": [0.0, 0, 1, 1, 2, 9]},
    "empty feature": {"x": [np.nan] * 4, "z": [1.0, 1, np.nan, np.nan], "y": [0.0, 0, 1, 1]},
    "huge": {"x": [1e308, 1e308, 1.7e308, 1.7e308], "y": [0.0, 0, 1, 1]},
    "far from zero": {"x": 1.7e9 + np.array([0, 2, 3, 5.0]), "y": 1e9 + np.array([0, 0, 1, 1.0])},
    "dates and gaps": {
        "日期": pd.to_datetime(["2024-01-01", None, "2024-03-01", "2024-04-01"] * 3),
        "<b>R&D\\": ["a\\", None, '5" pipe', "![a](b)"] * 3,
        "y": [0, 1, np.nan, 3.0] * 3,
    },
    "deep": {"x": np.arange(1200) * 1.5, "y": np.arange(1200) % 2},
}


@pytest.mark.parametrize("method", ["squared_error", "linear", "gini", "id3", "c45"])
@pytest.mark.parametrize("name", ODD)
def test_odd_tables_work_or_say_why_not(name, method):
    settings = {"method": method, "min_gain": 0.0, "min_leaf": 1, "max_depth": None}
    visit = visit_with(pd.DataFrame(ODD[name]), trees=2, test=0.0, without=[], **settings)
    for where, app in every_view(visit):
        assert panels(app) or app.warning or where in NO_PICTURE, where


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["tree", "forest"])
def test_the_predict_page_answers_alike_for_a_model_and_its_saved_copy(kind, method):
    target = "species" if METHODS[method].classifies else "body_mass_g"
    visit = Visit({"data": "penguins", "target": target, "method": method, "trees": 3, "row": 4}, [])
    visit.opened = from_json(to_json(getattr(visit.work, kind)))
    answers = []
    for model in (kind, "opened"):
        for view in ("export", "table", "save", "row"):
            visit.choose(model=model, view=view)
            app = run("predict", visit)
            assert not app.warning
        answers.append([panels(app)[name]["html"] for name in ("says", "changes")])
    assert answers[0] == answers[1]
