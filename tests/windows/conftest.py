"""Wine, with a prefix of its own and no network."""

import shutil

import pytest

from support.compilers import find_tool
from support.processes import run


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """Runs a Windows program, as `run` does."""
    home = tmp_path_factory.mktemp("wine")
    own = {
        "HOME": home,
        "WINEPREFIX": home / "prefix",
        "WINEDEBUG": "-all",
        "DISPLAY": "",
        # It would offer to download the first two, add menus, and open a debugger after a crash.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    }
    # Where no namespace can be had, as in some containers, there is still nothing that it fetches.
    offline = ["unshare", "--net"]
    offline *= run(*offline, "true", returncode=None).returncode == 0
    start, server = [*offline, find_tool("wine")], find_tool("wineserver")
    (home / "prefix").mkdir()
    # Wine's background processes would hold our pipes open, if a test's program started them.
    detached = ["sh", "-c", '"$@" >/dev/null 2>&1', "sh"]
    run(*detached, *offline, server, "--persistent=120", env=own)
    try:
        run(*detached, *start, "wineboot", "--init", env=own)
        yield lambda *command, env=None, **more: run(
            *start, *command, env=own | (env or {}), **more
        )
    finally:
        run(server, "--kill", env=own, returncode=None)
        run(server, "--wait", env=own, returncode=None)
        shutil.rmtree(home)
