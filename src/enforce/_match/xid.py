"""The Xid lines that NVIDIA's driver writes to the kernel log."""

from collections.abc import Iterator

from enforce._match.matches import Clue, Match, Probe, Sign
from enforce._match.rule_files import meaning_given
from enforce._match.tables import compiled, data

# Under MIG the brackets also hold the instances. Monitors print the number with no brackets.
PATTERN = (
    r"\b(?:NVRM: )?xid(?: \((?:pci:)?(?P<bus>[\w:.]{1,30})[^()]{0,60}\):? |(?: errors?)?(?:: | |=))"
    r"(?P<xid>\d{1,3})\b(?![.:/-]\d)"
)
# Databases have transaction ids of this name.
_ABOUT_A_GPU = r"gpu|nvrm|nvidia|dcgm|xid error|(?-i:Xid)"


def find(line: str, probes: list[Probe]) -> Iterator[Clue]:
    probes.append(compiled(PATTERN).findall)
    if (found := compiled(PATTERN).search(line)) is None or not (number := int(found["xid"])):
        return
    name, action = data("xids.json").get(str(number), ("", ""))
    families = (
        each
        for each in data("xids.toml")["family"]
        if compiled(each["names"]).fullmatch(name) and compiled(each.get("says", "")).search(line)
    )
    is_an_error = found["bus"] and action != "IGNORE"
    family: dict[str, str] = next(families, data("xids.toml")["unknown"] if is_an_error else {})
    if "kind" in family and (found["bus"] or compiled(_ABOUT_A_GPU).search(line)):
        given = family | {"id": "xid", "summary": f"Xid {number}: {family['summary']}"}
        yield Clue(*found.span(), Match(meaning_given(given), Sign.rule), found)
