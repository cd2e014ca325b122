"""The arguments of `enforce triage`."""

from argparse import ArgumentParser

SUMMARY = "tell from a job's logs why it failed, and what to do"
EXAMPLES = ("slurm-1234.out", "logs/ --json", "--each jobs/", "logs.tar.zst --rules site.toml")
EXIT_CODES = """\
exit codes: 0 no failure is shown, 1 the job failed, 2 bad usage or input,
3 the job was cut off before it ended"""


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file, an archive, a folder, or - for stdin"
    )
    parser.add_argument(
        "--each", action="store_true", help="take each file or sub-folder of a folder for one job"
    )
    parser.add_argument("--encoding", help="the logs' encoding, if it is not UTF-8")
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="FILE",
        help="a file of your own wordings, which win over ours (may be repeated)",
    )
