"""Findings as SARIF 2.1.0, which code hosts and editors show beside the source."""

import os
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from enforce._lint.findings import Finding
from enforce._lint.rules import RULE_NAMES, RULES
from enforce._lint.rules.rule import Rule

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def to_sarif(
    findings: Iterable[Finding], problems: Iterable[tuple[str, str, str]]
) -> dict[str, Any]:
    """Each problem is a level, a file, and what kept it from being read in full."""
    notes = [
        {"level": level, "message": _message(text), "locations": [_location(file)]}
        for level, file, text in problems
    ]
    driver = {
        "name": "enforce",
        "version": metadata.version("gpu-enforce"),
        "rules": list(map(_descriptor, RULES)),
    }
    succeeded = all(each["level"] != "error" for each in notes)
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": list(map(_result, findings)),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _level(fails_the_run: bool) -> str:
    return "error" if fails_the_run else "note"


def _message(text: str) -> dict[str, str]:
    # Square brackets would make a link.
    return {"text": text.replace("[", r"\[").replace("]", r"\]")}


def _descriptor(rule: Rule) -> dict[str, Any]:
    shown = [f"Found:\n{each.wrong}\n\nChecked:\n{each.right}" for each in rule.examples]
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.reason}"},
        "help": {"text": "\n\n".join(shown)},
        "defaultConfiguration": {"level": _level(rule.fails_the_run)},
    }


def _location(file: str, **more: object) -> dict[str, Any]:
    relative = os.path.relpath(file)
    is_outside = Path(relative).parts[:1] == (os.pardir,)
    uri = Path(file).resolve().as_uri() if is_outside else quote(os.fsencode(relative))
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **more}}


def _result(finding: Finding) -> dict[str, Any]:
    region = {"startLine": finding.line, "startColumn": finding.column}
    return {
        "ruleId": finding.rule,
        "ruleIndex": RULE_NAMES.index(finding.rule),
        "level": _level(finding.fails_the_run),
        "message": _message(finding.message),
        "locations": [_location(finding.file, region=region)],
        "properties": {"fix": finding.fix and finding.fix.sort},
    }
