"""The parts of tools/generate.py: a module for each sort of file that it writes."""

NOTICE = "Written by tools/generate.py from the Python catalog. Do not edit."
