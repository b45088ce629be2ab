import re

import pytest
from apps import canvases, panels, run

from explorer import InputError
from explorer.ui.curriculum import built_in_lessons, read_lessons

LESSONS = built_in_lessons()


def words(app):
    html = next(element.proto.body for element in app.get("html") if 'class="lesson"' in element.proto.body)
    return re.sub("<[^>]+>", "", html)


@pytest.mark.parametrize("name", LESSONS)
def test_every_step_shows_its_picture_and_its_numbers(name):
    app = run("lessons", query={"lesson": name})
    for number, step in enumerate(LESSONS[name].steps, 1):
        assert not app.exception and not app.warning
        assert app.session_state["visit"]["step"] == number
        assert panels(app)
        assert not re.search(r"[{–]|\(none\)", words(app))
        assert sum("sliders" in data for data in canvases(app)) + len(app.selectbox) == len(step.controls)
        app.button(key="onward").click().run()
    assert app.session_state["visit"]["lesson"] is None


@pytest.mark.parametrize(
    ("name", "step", "claim"),
    [
        ("1-one-split", 3, "x ≤ 6.5 leaves an error of 1.93"),
        ("5-entropy", 2, "tear_rate leaves 0.7773 bits"),
        ("6-gain-ratio", 1, "It splits on id, for the whole 0.971 bits"),
        ("6-gain-ratio", 3, "owns_house wins"),
        ("4-pruning", 3, "which has 5 leaves"),
    ],
)
def test_the_story_is_what_the_engine_finds(name, step, claim):
    assert claim in words(run("lessons", query={"lesson": name, "step": str(step)}))


def test_leaving_a_lesson_brings_back_the_visitors_settings():
    app = run("lessons", data="cars", min_leaf=7)
    app.button(key="start-5-entropy").click().run()
    assert app.session_state["visit"]["data"] == "lenses"
    next(button for button in app.button if button.label == "All lessons").click().run()
    assert app.session_state["visit"].values == {"data": "cars", "min_leaf": 7}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("title = ", "bad.toml"),
        ('title = "t"', "at least one"),
        ('title = "t"\n[[step]]\ntext = "{rows.__class__}"', "rows.__class__"),
        ('title = "t"\n[[step]]\nshow = "pie"', "pie"),
        ('title = "t"\n[[step]]\ntxt = "a"', "txt"),
        ('title = "t"\n[[step]]\nsettings = { min_leaf = 0 }', "min_leaf"),
    ],
)
def test_a_faulty_lesson_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.toml").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_lessons(tmp_path)
