"""Trees → rules, SQL, Python, the textbook's nested dict, recipes and saved models."""

from explorer.export.opening import from_json
from explorer.export.python import to_python
from explorer.export.recipe import to_recipe
from explorer.export.rules import rules_table, to_rules
from explorer.export.saving import to_json
from explorer.export.scikit import to_sklearn
from explorer.export.sql import to_sql
from explorer.export.sql_check import Agreement, check_sql
from explorer.export.textbook import textbook_text, to_textbook

__all__ = [
    "Agreement",
    "check_sql",
    "from_json",
    "rules_table",
    "textbook_text",
    "to_json",
    "to_python",
    "to_recipe",
    "to_rules",
    "to_sklearn",
    "to_sql",
    "to_textbook",
]
