"""Sphinx's settings. The source folder is the repository, so links work as they do in a clone."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import desc_addname
from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parent))

project = "enforce"
release = installed_version("gpu-enforce")

extensions = [
    "breathe",
    "myst_parser",
    "repository_pages",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_argparse_cli",
]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**.md"]
exclude_patterns = [".*", "build"]

myst_heading_anchors = 4
smartquotes = False  # they would make a dash of an option's `--`

default_role = "literal"
autodoc_default_options = {"show-inheritance": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # most name private aliases
toc_object_entries_show_parents = "hide"

breathe_default_project = "enforce"
breathe_domain_by_extension = {"h": "c"}
breathe_show_include = False

html_theme = "furo"
html_title = f"enforce {release}"
html_copy_source = False
html_show_copyright = False


def hide_private_modules(app: Sphinx, page: nodes.document) -> None:
    """Some classes are handed to users, and are not for them to import."""
    for module in page.findall(desc_addname):
        if "._" in module.astext():
            module.clear()


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", hide_private_modules)
