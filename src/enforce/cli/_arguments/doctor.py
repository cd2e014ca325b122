"""The arguments of `enforce doctor`."""

from argparse import ArgumentParser

SUMMARY = "check this machine's GPUs and drivers"
EXAMPLES = ("", "--arch")


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--arch", action="store_true", help="print only the GPU's architecture")
