"""The manual builds as a site with no warning, and its reference shows all that is public."""

import inspect
import pkgutil
import re
import shutil

import pytest

from support.processes import ROOT, run

inventory = pytest.importorskip("sphinx.util.inventory")
BeautifulSoup = pytest.importorskip("bs4").BeautifulSoup

PUBLIC = (ROOT / "tests/promises/public_api.txt").read_text().splitlines()
OPTIONS = [line for line in PUBLIC if line.startswith("enforce ")]
NAMES = [line.removeprefix("class ").partition("(")[0] for line in PUBLIC if line not in OPTIONS]
FUNCTIONS = [line.partition("(")[0] for line in PUBLIC if re.match(r"enforce\.\S+\(", line)]
METHODS = ["enforce.training.MicroBatches", "enforce.training.MicroBatches.backward"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not shutil.which("doxygen"):
        pytest.skip("Doxygen is not installed")
    folder = tmp_path_factory.mktemp("site")
    run(ROOT / "tools/build-site", folder)
    return folder


def page(site, name):
    return BeautifulSoup((site / f"{name}.html").read_text(), "html.parser")


@pytest.mark.full
def test_every_public_name_has_an_entry(site):
    entries = inventory.InventoryFile.loads((site / "objects.inv").read_bytes(), uri="").data
    shown = {name for names in entries.values() for name in names}
    # A Backend is reached through a Machine, and so is listed with no module.
    shown |= {name.removeprefix("enforce._probe.model.") for name in shown}
    assert [name for name in NAMES if name not in shown] == []


@pytest.mark.full
def test_every_option_is_shown_under_its_command(site):
    shown = {each["id"] for each in page(site, "docs/reference/options").select("[id]")}
    assert [option for option in OPTIONS if option.replace(" ", "-") not in shown] == []


@pytest.mark.full
def test_the_navigation_has_the_readmes_groups(site):
    groups = page(site, "index").select(".sidebar-tree .caption")
    assert [group.get_text() for group in groups] == ["Guides", "Reference", "How it works"]


@pytest.mark.full
def test_the_search_index_has_the_pages_and_the_api(site):
    index = (site / "searchindex.js").read_text()
    assert all(f'"{word}"' in index for word in ("docs/tutorial", "shrink_on_oom", "ENFORCE_SOFT"))


@pytest.mark.full
def test_the_site_loads_nothing_from_another_host(site):
    remote = re.compile(
        r"""(<(script|link|img)\b[^>]*(src|href)=|url\(|@import )["']?(https?:)?//"""
    )
    files = [*site.rglob("*.html"), *site.rglob("*.css")]
    assert [file for file in files if remote.search(file.read_text())] == []


@pytest.mark.full
def test_each_cpp_macro_says_what_it_throws(site):
    macros = page(site, "docs/reference/cpp").select("dl.macro")
    checks = {
        each.dt.get_text(): each.dd.p.get_text() for each in macros if each.select(".sig-paren")
    }
    assert checks
    assert [name for name, text in checks.items() if "throws" not in text.lower()] == []


@pytest.mark.parametrize("name", [*FUNCTIONS, *METHODS])
def test_a_function_documents_its_arguments_and_what_it_raises(name):
    function = pkgutil.resolve_name(name)
    text = inspect.getdoc(function)
    arguments = text.partition("Args:\n")[2].partition("\n\n")[0]
    parameters = [each for each in inspect.signature(function).parameters if each != "self"]
    assert re.findall(r"^    (\w+): ", arguments, re.MULTILINE) == parameters
    assert "Raises:\n" in text or "never raises" in text
