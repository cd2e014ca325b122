"""The arguments of `enforce sweep`."""

from argparse import REMAINDER, ArgumentParser

SUMMARY = "fail each GPU allocation of a program in turn, and show where it crashes, hangs or leaks"
EXAMPLES = (
    "-- ./app",
    "--call cudaMemcpy --status cudaErrorIllegalAddress --json -- python train.py",
)
EXIT_CODES = """\
exit codes: 0 nothing wrong, 1 a crash, a hang or a leak, 2 bad usage, or the command fails
by itself or makes no such call"""


def add_to(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION]... -- COMMAND..."
    parser.add_argument(
        "--call",
        action="append",
        default=[],
        metavar="NAME",
        help="fail this function's calls, and not the allocations; may be repeated",
    )
    parser.add_argument(
        "--status",
        default="OutOfMemoryError",
        help="a status's name or number, or a kind (default: %(default)s)",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        help="a run that takes longer has hung (default: 10 more than five times the plain run)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "job", nargs=REMAINDER, metavar="COMMAND", help="a program and its arguments"
    )
