"""What to look for and how to fix it, from the command line and the project's file."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from enforce._catalog.lookup import find_library
from enforce._lint.files import reason
from enforce._lint.findings import NamedCheck
from enforce._lint.rules import RULE_NAMES, RULES
from enforce._lint.rules.rule import Rule
from enforce._lint.source import rule_names

# Each file, and the keys that lead to our table in it.
_TABLES = {"enforce.toml": ("lint",), "pyproject.toml": ("tool", "enforce", "lint")}
_KEYS = ("select", "ignore", "exclude", "check-with", "baseline")
_CHECK = re.compile(r"(?:\s*(\w+)\s*=)?\s*((?:::)?[A-Za-z_]\w*(?:(?:::|\.)\w+)*)(?:\(\))?\s*")
_CHECKS_A_STATUS = ("ENFORCE_GPU_SUCCESS", "ENFORCE_OR_ABORT", "enforce.check")


class SettingsError(Exception):
    """Its text says which option is wrong, and why."""


class Settings(NamedTuple):
    rules: tuple[Rule, ...] = RULES
    excluded: tuple[str, ...] = ()
    checks: tuple[NamedCheck, ...] = ()
    baseline: Path | None = None

    def with_options(self, options: Mapping[str, Sequence[str]]) -> "Settings":
        """`ignore` and `exclude` add to what is set. The others take its place."""
        selected = _rules(options.get("select", ())) or self.rules
        ignored = _rules(options.get("ignore", ()))
        return Settings(
            tuple(each for each in selected if each not in ignored),
            (*self.excluded, *options.get("exclude", ())),
            tuple(map(_check, options.get("check-with", ()))) or self.checks,
            next(map(Path, options.get("baseline", ())), self.baseline),
        )


def settings_for(paths: Sequence[Path]) -> Settings:
    """From the nearest file that has any, in or above the folder that holds all these paths."""
    shared = Path(os.path.commonpath([os.path.abspath(each) for each in paths]))  # noqa: PTH100
    for folder in (shared, *shared.parents):
        for name, keys in _TABLES.items():
            try:
                if (table := _table_in(folder / name, keys)) is not None:
                    return Settings().with_options(_options_in(table, folder))
            except SettingsError as problem:
                raise SettingsError(f"{folder / name}: {problem}") from None
        if os.path.lexists(folder / ".git"):
            break
    return Settings()


def _table_in(file: Path, keys: Sequence[str]) -> dict[str, object] | None:
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file can raise)
        return None
    try:
        data = file.read_bytes()
        # What is wrong in a file that does not speak of us is not ours to report.
        table = (
            tomllib.loads(data.decode("utf-8-sig")) if "enforce" in f"{file.name}{data!r}" else {}
        )
    except OSError as error:
        raise SettingsError(reason(error)) from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"it is not TOML: {error}") from None
    if file.name == "pyproject.toml" and "enforce" in table:
        raise SettingsError(f"the settings go under [{'.'.join(keys)}], and not under [enforce]")
    for key in keys:
        # The table that holds ours is ours too, so anything else in it is misplaced.
        if key == keys[-1] and (stray := next((each for each in table if each != key), None)):
            raise SettingsError(
                f"the settings go under [{'.'.join(keys)}], and {stray[:100]!r} is outside it"
            )
        if key not in table:
            return None
        if not isinstance(table := table[key], dict):
            raise SettingsError(f"{key} must be a table")
    return table


def _options_in(table: Mapping[str, object], folder: Path) -> dict[str, list[str]]:
    options = {}
    for written, value in table.items():
        key = _one_of(_KEYS, written.replace("_", "-"), "key")
        if key == "check-with" and isinstance(value, dict):
            value = [f"{library}={name}" for library, name in value.items()]
        values: list[Any] = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) for each in values):
            raise SettingsError(f"{written} must be a string, or a list of strings")
        options[key] = [str(folder / each) for each in values] if key == "baseline" else values
    return options


def _one_of(known: Collection[str], name: str, what: str) -> str:
    if name not in known:
        near = get_close_matches(name[:100], known, 1)
        advice = f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}"
        raise SettingsError(f"no {what} is named {name[:100]!r}: {advice}")
    return name


def _rules(texts: Iterable[str]) -> tuple[Rule, ...]:
    names = {
        _one_of(RULE_NAMES, name, "rule") for text in texts for name in rule_names(text) or [""]
    }
    return tuple(each for each in RULES if each.name in names)


def _check(text: str) -> NamedCheck:
    match = _CHECK.fullmatch(text)
    if not match:
        example = "such as CUDA_CHECK or cublas=CUBLAS_CHECK"
        raise SettingsError(f"check-with takes a name, {example}, and not {text[:100]!r}")
    library, name = match.groups()
    if name.startswith(("ENFORCE_GPU_", "ENFORCE_OR_", "enforce.")):
        _one_of(_CHECKS_A_STATUS, name, "check that lint can put in")
    try:
        return NamedCheck(name, library and find_library(library).name)
    except ValueError as error:
        raise SettingsError(str(error)) from None
