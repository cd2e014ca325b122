"""Choosing and reading source files."""

import os
import stat
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from enforce._lint.source import UnreadableError

LARGEST_MB = 4
PYTHON_SUFFIX = ".py"
HEADER_SUFFIXES = frozenset([".cuh", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp"])
CPP_SUFFIXES = HEADER_SUFFIXES | {".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip"}
MOST_IN_A_CHECKOUT = 20_000  # C and C++ files. A larger one is not read for what it defines.

OnProblem = Callable[[Path, str], None]


def is_source(path: Path) -> bool:
    return (suffix := path.suffix.lower()) == PYTHON_SUFFIX or suffix in CPP_SUFFIXES


def find_files(paths: Sequence[Path], excluded: Sequence[str], on_problem: OnProblem) -> list[Path]:
    """Each file that is named, and the source files under each folder, once."""
    files: dict[str, Path] = {}
    for path in paths:
        found = [path]
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            try:
                found = sorted(filter(_is_own_source, _files_under(path, on_problem)))
                if not found:
                    raise UnreadableError("it holds no C, C++, CUDA, HIP or Python file")
            except UnreadableError as problem:
                on_problem(path, str(problem))
                continue
        for each in found:
            if not _is_excluded(each, excluded):
                files.setdefault(os.path.realpath(each), each)
    return list(files.values())


def _is_own_source(path: Path) -> bool:
    # A link leads to a file that is listed itself, or to one outside the project. Git also lists
    # what was deleted since the last commit.
    return is_source(path) and os.path.lexists(path) and not os.path.islink(path)  # noqa: PTH114


def _is_excluded(path: Path, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the path or a folder above it, from any folder down."""
    spellings = (f"/{path}/", f"/{os.path.relpath(path)}/") if patterns else ()
    return any(
        fnmatchcase(each, f"*/{Path(pattern)}/*") for each in spellings for pattern in patterns
    )


def _checkout_of(folder: Path) -> Path | None:
    real = Path(os.path.realpath(folder))
    return next((each for each in (real, *real.parents) if os.path.lexists(each / ".git")), None)


def cpp_files_around(files: Sequence[Path]) -> Iterator[Path]:
    """These files, and the others of their checkouts, so that a file is judged alike alone."""
    files = [each for each in files if each.suffix.lower() in CPP_SUFFIXES]
    yield from files
    for checkout in sorted(set(filter(None, map(_checkout_of, {each.parent for each in files})))):
        with suppress(UnreadableError):  # the files that were named can still be judged
            names = _git(checkout, "ls-files", "-z").split(b"\0")
            paths = (checkout / os.fsdecode(name) for name in names)
            others = [each for each in paths if each.suffix.lower() in CPP_SUFFIXES]
            if len(others) <= MOST_IN_A_CHECKOUT:
                yield from filter(_is_own_source, others)


def _files_under(folder: Path, on_problem: OnProblem) -> Iterator[Path]:
    if _checkout_of(folder):
        names = _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        # A folder that git ignores is still read when it is asked for by name.
        if names or not _git(folder, "check-ignore", "."):
            yield from (folder / os.fsdecode(name) for name in names.split(b"\0")[:-1])
            return
    walk = os.walk(folder, onerror=lambda error: on_problem(Path(error.filename), reason(error)))
    for parent, folders, files in walk:
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and not os.path.lexists(f"{parent}/{name}/pyvenv.cfg")
        ]
        yield from (Path(parent, name) for name in files)


def _git(folder: Path, *arguments: str) -> bytes:
    # A hook gets variables that name its repository from the top folder, which this may not be.
    variables = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_INDEX_FILE")}
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, env=variables, stdin=subprocess.DEVNULL)
    except OSError as error:
        raise UnreadableError(f"git is needed for its ignore rules: {reason(error)}") from None
    if done.returncode not in (0, 1):
        raise UnreadableError(f"git cannot list it: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        if not is_source(path):
            raise UnreadableError("its name does not end as a C, C++, CUDA, HIP or Python file's")
        if status.st_size > LARGEST_MB * 10**6:
            raise UnreadableError(f"it is larger than {LARGEST_MB} MB")
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(reason(error)) from None
    if b"\0" in data:
        raise UnreadableError("it holds NUL bytes: if it is UTF-16, save it as UTF-8")
    return data
