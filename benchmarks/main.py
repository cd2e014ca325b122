"""Measure enforce beside its peers, and print the ratios."""

import argparse
import os
from importlib import import_module

from figures import show

# Triage comes first, since a child's peak memory counts what its parent held when it forked.
SECTIONS = (
    *("triage", "run", "python", "ranks", "lint"),
    *("c", "cpp", "device", "simulator", "watch", "binaries"),
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or SECTIONS
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"no section is named {', '.join(unknown)}: choose from {', '.join(SECTIONS)}")
# An installed package has its bytecode, so a checkout may keep its own.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
show(
    [
        figure
        for name in SECTIONS
        if name in chosen
        for figure in import_module(f"{name}_costs").measure()
    ]
)
