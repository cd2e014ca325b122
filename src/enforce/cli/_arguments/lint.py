"""The arguments of `enforce lint`."""

from argparse import ArgumentParser
from pathlib import Path

SUMMARY = "find the GPU calls that nobody checks"
EXAMPLES = ("src/", "src/ --fix", ". --write-baseline lint.json", ". --baseline lint.json --sarif")
EXIT_CODES = (
    "exit codes: 0 no finding, or only minor ones, 1 a finding, 2 bad usage or an unread file"
)


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--fix", action="store_true", help="add the checks that are safe to add")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--sarif", action="store_true", help="print SARIF")
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument(
        "--baseline", type=Path, metavar="FILE", help="leave out the findings that this file holds"
    )
    baseline.add_argument(
        "--write-baseline", type=Path, metavar="FILE", help="accept every finding, into this file"
    )
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="PATTERN",
        help="skip the files and folders that match, such as third_party; can be repeated",
    )
