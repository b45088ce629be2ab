"""Walking through a lesson. A step sets the visitor's own choices, so every other page follows it."""

from typing import Any

import streamlit as st

from explorer.ui.choices import FIELDS, VISITOR, changed
from explorer.ui.controls import method_menu, setting_sliders
from explorer.ui.curriculum import Lesson, Step
from explorer.ui.facts import filled
from explorer.ui.presenting import toolbar
from explorer.ui.scenes.forest import forest_growth
from explorer.ui.scenes.overview import tree_and_fit
from explorer.ui.scenes.pruning import cost_complexity
from explorer.ui.scenes.search import split_search
from explorer.ui.scenes.what_if import compare, error_curve, stability
from explorer.ui.startup import STARTUP
from explorer.ui.visit import Visit
from explorer.views.markup import bold, escaped, for_markdown

PICTURES: dict[str, Any] = {
    "search": lambda: split_search(editable=False),
    "tree": lambda: tree_and_fit(downloads=False),
    "curve": error_curve,
    "compare": compare,
    "stability": stability,
    "prune": cost_complexity,
    "forest": forest_growth,
}


def enter(visit: Visit, name: str, number: int) -> None:
    """Go to a step, counted from 1. The visitor's own settings wait for their return."""
    if visit["lesson"] is None:
        visit.remember()
        visit.scratch["before lessons"] = visit.values
    kept = {"present": visit["present"], "lesson": name, "step": number}
    visit.values = changed({}, STARTUP.lessons[name].steps[number - 1].choices | kept)
    visit.scratch.pop("revealed", None)
    visit.scratch.pop("pinned table", None)
    visit.retyped = visit.retyped if visit.retyped and visit.retyped.key[0] != visit.original.key else None


def leave(visit: Visit) -> None:
    before = visit.scratch.pop("before lessons", None)
    own = before or {name: value for name, value in visit.values.items() if FIELDS[name].kind != VISITOR}
    visit.values = changed(own, {"present": visit["present"], "lesson": None, "step": None})


def current_lesson(visit: Visit) -> Lesson | None:
    """The lesson that the visitor is in. A link that names only a lesson and a step opens that step."""
    if visit["lesson"] is None:
        return None
    if (lesson := STARTUP.lessons.get(visit["lesson"])) is None:
        st.warning(
            for_markdown(f"There is no lesson named {visit['lesson'][:60]} here. Choose one of these.")
        )
        visit.choose(lesson=None, step=None)
        return None
    if visit["step"] > len(lesson.steps):
        st.warning(f"This lesson has {len(lesson.steps)} steps, so it opens at the last.")
    if "data" not in visit.values or visit["step"] > len(lesson.steps):
        enter(visit, visit["lesson"], min(visit["step"], len(lesson.steps)))
    return lesson


def lesson_list(visit: Visit) -> None:
    st.caption(
        "Each lesson takes a few minutes. Its pictures are live: "
        "point, click and change the settings as you read."
    )
    for place, (name, lesson) in enumerate(STARTUP.lessons.items()):
        if place % 2 == 0:
            columns = st.columns(2)
        card: Any = {"horizontal": True, "wrap": False, "vertical_alignment": "center", "height": "stretch"}
        with columns[place % 2].container(border=True, **card):
            title, help = f"{place + 1}\\. {for_markdown(lesson.title)}", f"{len(lesson.steps)} steps."
            st.markdown(f"**{title}**  \n{for_markdown(lesson.summary)}", width="stretch")
            st.button("Start", key=f"start-{name}", on_click=enter, args=(visit, name, 1), help=help)


def lesson_bar(visit: Visit, lesson: Lesson) -> None:
    name, number, last = visit["lesson"], visit["step"], visit["step"] == len(lesson.steps)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"##### {for_markdown(lesson.title)} · step {number} of {len(lesson.steps)}", width="stretch"
        )
        st.button(
            "Back",
            disabled=number == 1,
            shortcut="B",
            on_click=enter,
            args=(visit, name, number - 1),
            help="The previous step.",
        )
        onward: Any = (
            {"on_click": leave, "args": (visit,)}
            if last
            else {"on_click": enter, "args": (visit, name, number + 1)}
        )
        st.button(
            "Finish" if last else "Next", type="primary", shortcut="N", key="onward", help="Go on.", **onward
        )
        st.button(
            "All lessons", on_click=leave, args=(visit,), help="Back to the list, and to your own settings."
        )
    if not visit["present"]:
        toolbar(visit, floating=True)


def lesson_step(visit: Visit, step: Step) -> None:
    """The words are about the step's own node, wherever the visitor has stepped since."""
    work = visit.work
    text = "".join(
        escaped(words) + bold(fact)
        for words, fact in filled(step.text, work.varied(node=step.choices.get("node")))
    )
    with st.container(horizontal=True, wrap=False, gap="medium", vertical_alignment="center", key="lesson"):
        st.html(f'<p class="lesson">{text}</p>', width="stretch")
        for name in step.controls:
            with st.container(width=260 if visit["present"] else 210):
                if name == "method":
                    method_menu(work, "lesson")
                else:
                    setting_sliders(work, [name], f"lesson-{name}")
    PICTURES[step.show]()
