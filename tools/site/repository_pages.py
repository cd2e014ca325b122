"""A Sphinx extension that lets the pages stay plain Markdown, which reads well in a clone."""

import re
import shutil
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

# A table whose rows each start with a link. Its first heading names the group.
_TABLE_OF_PAGES = re.compile(r"^\| ([^|]+) \|.*\n\| ---.*\n((?:\| \[.*\n)+)", re.MULTILINE)


def _toctree(entries: list[str], option: str) -> str:
    return "\n".join(["", "```{toctree}", ":hidden:", option, *entries, "```", ""])


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    """The README's tables are the one list of pages. A folder's README leads to the rest of it."""
    if page == app.config.root_doc:
        for group, rows in _TABLE_OF_PAGES.findall(source[0]):
            source[0] += _toctree(re.findall(r"\]\((\S+)\.md\)", rows), f":caption: {group}")
    elif page.endswith("/README"):
        source[0] += _toctree(["*"], ":glob:")


def unlink_folders(app: Sphinx, page: nodes.document) -> None:
    """A site can offer a file to download, but not a folder."""
    here = Path(page["source"]).parent
    for link in list(page.findall(pending_xref)):
        if link["reftype"] == "myst" and (here / link["reftarget"]).is_dir():
            link.replace_self(link.children)


def add_front_page(app: Sphinx, failure: Exception | None) -> None:
    if failure is None:
        shutil.copy(app.outdir / f"{app.config.root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("doctree-read", unlink_folders)
    app.connect("build-finished", add_front_page)
