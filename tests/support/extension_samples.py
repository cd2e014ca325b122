"""The samples of docs/extensions.md."""

from support.manual import blocks
from support.processes import ROOT

BLOCKS = blocks(ROOT / "docs/extensions.md")


def sample(language, word):
    (code,) = (code for each, code in BLOCKS if each == language and word in code)
    return code
