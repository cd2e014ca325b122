"""Write the manual's table and page of lint's rules: python tools/generate_lint_rules.py"""

import re
import textwrap
from pathlib import Path

from enforce._lint.rules import RULES
from enforce._lint.rules.rule import Rule

DOCS = Path(__file__).parents[1] / "docs"
TABLE = re.compile(r"^\| Rule \| Finds \|.*\n(\|.*\n)+", re.MULTILINE)
OPENING = """\
# The rules of `enforce lint`

<!-- Written by tools/generate_lint_rules.py. Do not edit. -->

[Finding unchecked calls](lint.md) says how to run them. In the examples, `CHECK` is your project's
own check."""


def row(rule: Rule) -> str:
    weight = "Yes" if rule.fails_the_run else "No"
    return f"| [`{rule.name}`](lint-rules.md#{rule.name}) | {rule.summary} | {weight} |\n"


def section(rule: Rule) -> str:
    blocks = [
        f"## {rule.name}",
        textwrap.fill(f"{rule.summary} {rule.reason}", 100, break_on_hyphens=False),
    ]
    for example in rule.examples:
        language = "Python" if example.suffix == ".py" else "C++"
        blocks += [f"Found, in {language}:", textwrap.indent(example.wrong, "    ")]
        blocks += ["Mended:", textwrap.indent(example.right, "    ")]
    return "\n\n".join(blocks)


def generated_files() -> dict[Path, str]:
    table = "| Rule | Finds | Fails the run |\n| --- | --- | --- |\n" + "".join(map(row, RULES))
    manual = DOCS / "lint.md"
    return {
        manual: TABLE.sub(lambda _: table, manual.read_text(encoding="utf-8")),
        DOCS / "lint-rules.md": "\n\n".join([OPENING, *map(section, RULES)]) + "\n",
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
