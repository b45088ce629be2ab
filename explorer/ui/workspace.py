"""From a visitor's choices to their table and tree. Every step is cached on what it depends on."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from explorer import limits
from explorer.engine import Forest, Tree, prune
from explorer.engine.cutting import cut
from explorer.engine.edits import address, apply_edits
from explorer.engine.features import kind_of
from explorer.engine.forest import breiman_features, grow_members
from explorer.engine.growing import grow_table
from explorer.engine.methods import METHODS, Method, Settings, default_method
from explorer.engine.scoring import hold_out, score, starting_settings
from explorer.engine.table import Table
from explorer.ui.choices import FIELDS, SETTINGS, edits_of
from explorer.ui.sources import Source
from explorer.ui.store import SHARED, Store
from explorer.views.overview import Scored
from explorer.views.slicing import default_features

T = TypeVar("T")
GROWN_WHOLE = 400_000  # cells up to which the whole tree is grown at once
_FOREST_ROWS = 60_000_000


class ForestPlan(NamedTuple):
    settings: Settings
    trees: int
    max_features: int
    seed: int


@dataclass(frozen=True, eq=False)
class Workspace:
    values: Mapping[str, Any]
    source: Source
    private: Store

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name, FIELDS[name].default)

    def varied(self, **changes: Any) -> "Workspace":
        return Workspace({**self.values, **changes}, self.source, self.private)

    @property
    def store(self) -> Store:
        return SHARED if self.source.shared else self.private

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        """A result that depends on the rows and columns in use, and on `key`."""
        return self.store.get((self.data_key, key), make)

    @cached_property
    def target(self) -> str:
        return str(self["target"]) if self["target"] in self.source.frame.columns else self.source.target

    @cached_property
    def without(self) -> list[str]:
        names = self.source.identifiers if self["without"] is None else self["without"]
        return [name for name in names if name != self.target and name in self.source.frame.columns]

    @property
    def test_share(self) -> float:
        return float(self.source.test_share if self["test"] is None else self["test"])

    @cached_property
    def data_key(self) -> Hashable:
        return self.source.key, self.target, tuple(self.without), self.test_share, self["seed"]

    @cached_property
    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The training rows and the test rows."""
        return self.keep(
            "frames",
            lambda: hold_out(self.source.frame.drop(columns=self.without), self.test_share, self["seed"]),
        )

    @cached_property
    def numeric_target(self) -> bool:
        return self.keep("numeric", lambda: kind_of(self.source.frame[self.target]) == "number")

    @cached_property
    def method(self) -> Method:
        wanted = METHODS.get(self["method"])
        if wanted and (wanted.classifies or self.numeric_target):
            return wanted
        if self.source.settings and self.target == self.source.target:
            return METHODS[self.source.settings["method"]]
        return METHODS[default_method(self.source.frame, self.target)]

    @property
    def _scaled(self) -> Settings:
        name = self.method.name
        return self.keep(("start", name), lambda: starting_settings(self.frames[0], self.target, name))

    @cached_property
    def settings(self) -> Settings:
        """The visitor's, over the dataset's own or, failing those, ones scaled to the target."""
        name, own = self.method.name, self.source.settings
        if self.target == self.source.target and own.get("method") == name:
            start = dict(own)
        else:
            start = asdict(self._scaled)
            start["cut"] = own.get("cut", "observed")
        return Settings(**start | {key: self.values[key] for key in SETTINGS[1:] if key in self.values})

    @property
    def validation_share(self) -> float:
        """Of the training rows, kept back for reduced-error pruning."""
        return float(self["prune"][1]) if self["prune"] and self["prune"][0] == "holdout" else 0.0

    @cached_property
    def growing_frames(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The training rows, parted into those grown on and those kept for validation."""
        share = self.validation_share
        return self.keep(("growing", share), lambda: hold_out(self.frames[0], share, self["seed"] + 1))

    @property
    def _encoding(self) -> Hashable:
        return self.method.classifies, self.method.grouped, self.validation_share

    @cached_property
    def table(self) -> Table:
        return self.keep(
            ("table", self._encoding), lambda: self.method.encode(self.growing_frames[0], self.target)
        )

    @cached_property
    def test(self) -> Table:
        return self.keep(("test", self._encoding), lambda: self.table.schema.labelled(self.frames[1]))

    @property
    def _least_gain(self) -> float:
        """The min_gain of a full tree. With medians, splitting for no gain can take quadratic time."""
        return float(f"{self._scaled.min_gain * 1e-5:.0e}") if self.method.leaf == "median" else 0.0

    def loosened(self, settings: Settings) -> Settings:
        """Settings for a tree that holds those for nearby values too, so that a slider needs no refit."""
        if self.table.x.size <= GROWN_WHOLE:
            return replace(
                settings, min_gain=min(settings.min_gain, self._least_gain), max_depth=None, max_leaves=None
            )
        gain = settings.min_gain and 10.0 ** (2 * math.floor(math.log10(settings.min_gain) / 2 - 0.25))
        bounds = [bound for bound in (settings.max_depth, settings.max_leaves) if bound is not None]
        depth = min(bounds) // 6 * 6 + 6 if bounds else None
        return replace(settings, min_gain=gain, max_depth=depth, max_leaves=None)

    def grown(self, settings: Settings) -> Tree:
        loose, table = self.loosened(settings), self.table
        key = "tree", self.validation_share

        def cut_down() -> Tree:
            return cut(self.keep((*key, "loose", loose), lambda: grow_table(table, loose)), settings)

        return self.keep((*key, settings), cut_down)

    @cached_property
    def tree_key(self) -> Hashable:
        return self.settings, repr(self["edits"]), repr(self["prune"])

    @cached_property
    def edited(self) -> tuple[Tree, list[str]]:
        """The tree before any pruning, and a sentence on each hand edit that could not be made."""
        key = "edited", self.settings, repr(self["edits"]), self.validation_share
        return self.keep(key, lambda: apply_edits(self.grown(self.settings), edits_of(self["edits"])))

    @cached_property
    def tree(self) -> Tree:
        """The current tree, which every page shows."""
        if not self["prune"]:
            return self.edited[0]
        rule, value = self["prune"]
        how = {rule: self.growing_frames[1] if rule == "holdout" else value}
        return self.keep(("pruned", self.tree_key), lambda: prune(self.edited[0], **how))

    def node_in(self, tree: Tree) -> int | None:
        """The visitor's node; after a change of settings, the nearest that this tree has to it."""
        if self["trail"] is None:
            return self["node"] if self["node"] is not None and self["node"] < tree.n_nodes else None
        node = 0
        for child in self["trail"]:
            if child >= len(children := tree.children(node)):
                break
            node = children[child]
        return node

    def with_place(self, changes: dict[str, Any]) -> dict[str, Any]:
        """Changes that renumber the nodes also note the way to the visitor's."""
        if not self["node"] or self["member"] is not None or not changes.keys() & {*SETTINGS, "prune"}:
            return changes
        trail = list(address(self.tree, self.node_in(self.tree) or 0))[:10_000]
        return {"node": None, "trail": trail} | changes

    @property
    def scored(self) -> Scored:
        """The current tree with its errors."""
        return self._scored(self.tree, self.tree_key)

    def _scored(self, tree: Tree, key: Hashable) -> Scored:
        def judge() -> Scored:
            own = tree.schema == self.table.schema
            test = self.test if own else tree.schema.labelled(self.frames[1])
            return Scored(tree, score(tree, tree.grown_on.table), score(tree, test))

        return self.keep(("scored", key), judge)

    @property
    def straight_line(self) -> Scored:
        """One least-squares fit to all the rows: a model tree with no split."""
        key = "straight", self.validation_share
        line = self.keep(key, lambda: grow_table(self.table, Settings("linear", max_depth=0)))
        return self._scored(line, key)

    def features(self, model: Tree | Forest) -> list[int]:
        """The features that fits are drawn along."""
        names = {self.table.schema.features[j].name: j for j in self.table.varying}
        wanted = [names[name] for name in dict.fromkeys(self["along"] or ()) if name in names]
        return wanted or default_features(model, self.table)

    @cached_property
    def forest_plan(self) -> ForestPlan:
        """Members grow in full, as Breiman's do, unless the visitor keeps the sidebar's stopping rules."""
        settings = self.settings
        if self["full"]:
            least = settings.min_leaf if self.method.leaf == "line" else 1  # a line through two rows is wild
            settings = Settings(settings.method, self._least_gain, least, cut=settings.cut)
        offered = min(self["max_features"] or breiman_features(self.table), len(self.table.x))
        return ForestPlan(settings, self["trees"], offered, self["forest_seed"])

    @property
    def forest_key(self) -> Hashable:
        return "forest", self.forest_plan, self.validation_share

    @cached_property
    def forest(self) -> Forest:
        rows = self["trees"] * self.table.n_rows
        limits.check(rows, _FOREST_ROWS, "rows in all the app's trees together", "Grow fewer trees.")
        return self.keep(self.forest_key, lambda: grow_members(self.table, *self.forest_plan))
