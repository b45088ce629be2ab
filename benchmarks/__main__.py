"""`python -m benchmarks [GROUP …]` measures everything, or the named groups, and prints one table."""

import argparse

from benchmarks import browser, classroom, engine, refusals
from benchmarks.measure import CORES, print_table
from explorer.engine import using_threads

GROUPS = engine.GROUPS | browser.GROUPS | refusals.GROUPS | classroom.GROUPS

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
names = parser.parse_args().groups or list(GROUPS)
if unknown := set(names) - GROUPS.keys():
    parser.error(f"no group named {', '.join(unknown)}")
with using_threads(CORES):
    rows = print_table(row for name in names for row in GROUPS[name]())
print(
    f"\n{sum(not row.met for row in rows)} of {sum(row.target is not None for row in rows)} targets missed."
)
