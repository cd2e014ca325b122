"""The arguments of `enforce lint`."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path

SUMMARY = "find the GPU calls that nobody checks"
EXAMPLES = (
    "src/",
    "src/ --fix",
    "src/ --diff --check-with CUDA_CHECK",
    ". --write-baseline lint.json",
    ". --baseline lint.json --sarif",
)
EXIT_CODES = (
    "exit codes: 0 no finding, or only minor ones, 1 a finding, 2 bad usage or an unread file"
)


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    repeated = partial(parser.add_argument, action="append", default=[])
    repeated("--select", metavar="RULE", help="run only this rule; can be repeated")
    repeated("--ignore", metavar="RULE", help="leave out this rule; can be repeated")
    repeated(
        "--exclude",
        metavar="PATTERN",
        help="skip the files and folders that match, such as third_party; can be repeated",
    )
    fixing = parser.add_mutually_exclusive_group()
    fixing.add_argument(
        "--fix", action="store_true", help="make unchecked calls print their failures"
    )
    fixing.add_argument("--diff", action="store_true", help="show what --fix would change")
    repeated(
        "--check-with",
        metavar="MACRO",
        help="fix with this check instead, where a function can be left early; can be repeated, "
        "and limited to a library, as in cublas=CUBLAS_CHECK",
    )
    parser.add_argument(
        "--unsafe-fixes",
        action="store_true",
        help="fix with the checks that check-with names in the project's settings",
    )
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
