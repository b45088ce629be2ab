"""Taking the model away as rules or code."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from explorer import export
from explorer.engine.slices import Model, members
from explorer.engine.tree import Tree
from explorer.ui.choices import edits_of
from explorer.ui.visit import Visit, explained

_SHOWN_LEAVES, _SHOWN_LETTERS = 2000, 20_000


class Format(NamedTuple):
    write: Callable[[], str]
    file: str
    language: str
    about: str


def _formats(visit: Visit, model: Model) -> dict[str, Format]:
    formats = {}
    if isinstance(model, Tree):
        formats = {
            "Rules": Format(
                lambda: export.to_rules(model),
                "rules.txt",
                "text",
                "One if-then rule a leaf, with its coverage and error.",
            ),
            "SQL": Format(
                lambda: export.to_sql(model), "tree.sql", "sql", "One SELECT over a table named data."
            ),
            "Python": Format(
                lambda: export.to_python(model), "tree.py", "python", "A predict(row) that needs no library."
            ),
            "Textbook dict": Format(
                lambda: export.textbook_text(model),
                "tree.txt",
                "python",
                "The nested dict of Machine Learning in Action.",
            ),
        }
    pruning = None
    if members(model)[0].training:
        work = visit.work if isinstance(model, Tree) else visit.work.varied(edits=[], prune=None)
        pruning, edits = tuple(work["prune"]) if work["prune"] else None, edits_of(work["edits"])

        def recipe() -> str:
            split = {"leave_out": work.without, "test_share": work.test_share, "seed": work["seed"]}
            return export.to_recipe(model, work.source.load, edits=edits, pruning=pruning, **split)

        formats["This library"] = Format(recipe, "grow.py", "python", "The lines that grow this model again.")
    about = "The equivalent settings, where scikit-learn has them."
    return formats | {
        "scikit-learn": Format(
            lambda: export.to_sklearn(model, pruning=pruning), "equivalent.py", "python", about
        )
    }


def exports(visit: Visit, model: Model) -> None:
    formats = _formats(visit, model)
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.radio(
            "Format", list(formats), horizontal=True, label_visibility="collapsed", help="What to export."
        )
        chosen = formats[name]
        st.download_button(
            "Download",
            chosen.write,
            chosen.file,
            type="primary",
            on_click="ignore",
            help=f"Save as {chosen.file}.",
        )
        checks = name == "SQL" and st.button(
            "Check in SQLite", help="Run it on the loaded rows, and compare with the tree."
        )
    st.caption(chosen.about)
    if checks and isinstance(model, Tree):
        with explained(), st.spinner("Running the query…"):
            agree, rows = export.check_sql(model, visit.work.source.frame)
            tell = st.success if agree == rows else st.error
            tell(f"SQLite agrees with the tree on {agree:,} of {rows:,} rows.")
    spells_out = name not in ("This library", "scikit-learn")
    if spells_out and isinstance(model, Tree) and model.n_leaves > _SHOWN_LEAVES:
        st.info(f"With {model.n_leaves:,} leaves this is too long to show. The download has all of it.")
        return
    text = chosen.write()
    st.code(text[:_SHOWN_LETTERS], chosen.language, height=470, wrap_lines=True)
    if len(text) > _SHOWN_LETTERS:
        st.caption("This is the beginning. The download has all of it.")
