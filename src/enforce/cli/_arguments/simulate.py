"""The arguments of `enforce simulate`."""

from argparse import REMAINDER, ArgumentParser

SUMMARY = "run a command on a simulated GPU, to test its error handling"
EXAMPLES = (
    "-- pytest",
    "--memory 8GiB --occupied 6GiB -- python train.py",
    "--fault gather=cudaErrorIllegalAddress -- ./app",
)
EXIT_CODES = """\
exit codes: the command's own code or signal; 126 the command cannot be run, 127 it was not found,
2 bad usage"""


def add_to(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION]... -- COMMAND..."
    parser.add_argument(
        "--memory", default="16GiB", metavar="SIZE", help="each device's memory (default: 16GiB)"
    )
    parser.add_argument(
        "--occupied",
        default="0",
        metavar="SIZE",
        help="how much of each device another process holds",
    )
    parser.add_argument(
        "--arch", default="sm_90", help="the architecture; gfx... gives HIP (default: sm_90)"
    )
    parser.add_argument("--devices", default="1", metavar="N", help="how many (default: 1)")
    parser.add_argument(
        "--fault",
        action="append",
        default=[],
        metavar="KERNEL=STATUS",
        help="make each kernel whose name holds KERNEL fail with STATUS; may be repeated",
    )
    parser.add_argument(
        "job", nargs=REMAINDER, metavar="COMMAND", help="a program and its arguments"
    )
