"""Every setting's outcome at a glance."""

from explorer.ui.controls import tabs
from explorer.ui.scenes import what_if

VIEWS = {
    "curve": ("One setting", what_if.error_curve),
    "map": ("tolS × tolN", what_if.error_map),
    "compare": ("Compare", what_if.compare),
    "stability": ("Stability", what_if.stability),
}

view = tabs({name: title for name, (title, _) in VIEWS.items()}, "Which question to ask of the settings.")
VIEWS[view][1]()
