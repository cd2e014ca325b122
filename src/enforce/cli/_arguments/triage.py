"""The arguments of `enforce triage`."""

from argparse import ArgumentParser

SUMMARY = "find the root cause in a job's logs"
EXAMPLES = ("slurm-1234.out", "logs/ --json")


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file, a .gz file, a folder, or - for stdin"
    )
    parser.add_argument("--encoding", help="the logs' encoding, if it is not UTF-8")
