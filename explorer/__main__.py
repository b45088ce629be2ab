"""`python -m explorer` is the `tree-explorer` command."""

from explorer.ui.server import main

main()
