"""The `enforce` command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from enforce._base.paths import get_cmake_dir, get_include
from enforce.cli import _arguments
from enforce.cli._output import Exit, UsageError, complain

_EXIT_CODES = "exit codes: 0 nothing wrong, 1 a failure or no match, 2 bad usage or input"


def _add_command(commands: Any, name: str) -> None:
    declared = import_module(f"enforce.cli._arguments.{name}")
    summary = declared.SUMMARY
    shown = "\n".join(f"  enforce {name} {example}".rstrip() for example in declared.EXAMPLES)
    parser = commands.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"examples:\n{shown}\n\n{getattr(declared, 'EXIT_CODES', _EXIT_CODES)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    declared.add_to(parser)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="enforce",
        description="Make sense of GPU errors.",
        epilog=_EXIT_CODES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--include-dir", action="store_true", help="print the C++ headers' folder")
    parser.add_argument("--cmake-dir", action="store_true", help="print the CMake package's folder")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for module in iter_modules(_arguments.__path__):
        _add_command(commands, module.name)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        try:
            return _main(argv)
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()
    except OSError as failure:  # such as a full disk: inputs report their own
        with suppress(OSError):
            complain(f"cannot write the output: {failure.strerror or failure}")
        # Or Python would try again as it exits, and change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return Exit.BAD_INPUT


def _parse(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> argparse.Namespace:
    """argparse takes only one run of paths, and leaves those that follow an option."""
    arguments, left = parser.parse_known_args(argv)
    end = left.index("--") if "--" in left else len(left)
    if not hasattr(arguments, "paths") or any(each.startswith("-") for each in left[:end]):
        return parser.parse_args(argv) if left else arguments
    as_path = type(arguments.paths[0]) if arguments.paths else str
    arguments.paths += map(as_path, left[:end] + left[end + 1 :])
    return arguments


def _main(argv: Sequence[str] | None) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = build_parser()
    arguments = _parse(parser, argv)
    if arguments.version:
        from importlib import metadata  # it is slow to import

        print(f"enforce {metadata.version('gpu-enforce')}")
    if arguments.include_dir:
        print(get_include())
    if arguments.cmake_dir:
        print(get_cmake_dir())
    if arguments.version or arguments.include_dir or arguments.cmake_dir:
        return Exit.FINE
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return Exit.BAD_INPUT
    try:
        return int(import_module(f"enforce.cli._{arguments.command}").run(arguments))
    except UsageError as problem:
        complain(str(problem))
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
