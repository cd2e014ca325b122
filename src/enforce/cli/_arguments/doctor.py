"""The arguments of `enforce doctor`."""

from argparse import ArgumentParser

SUMMARY = "check this machine's GPUs, drivers and packages, or the GPU code in files"
EXAMPLES = ("", "--arch", "./app", "dist/*.whl --for sm_80 --for sm_120")


def add_to(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a program, a library, a wheel or a folder"
    )
    parser.add_argument(
        "--for",
        action="append",
        default=[],
        dest="targets",
        metavar="ARCH",
        help="judge for this GPU, such as sm_120 or gfx942, and not for this machine's",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--arch", action="store_true", help="print only the GPU's architecture")
