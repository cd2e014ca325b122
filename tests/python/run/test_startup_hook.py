"""What each Python process of a job records, and what it must leave as it was."""

import ast
import os
import signal
import sys
import time
from pathlib import Path

import pytest

from enforce._run import evidence, process_files
from enforce._run.environment import STARTUP_FOLDER, job_environment
from enforce._run.evidence import Evidence
from enforce._run.folder import Folder
from support.jobs import python, shell
from support.processes import ROOT, run

SEGFAULT = "import ctypes; ctypes.string_at(0)"


class Hooked:
    """Runs programs with the hook, and with no wrapper to wait for."""

    def __init__(self, root):
        self.folder = Folder(root)

    def run(self, *command, period=None, env=None, **options):
        added = job_environment(["true"], self.folder, period, name_kernel=False)
        ours = {name: value for name, value in added.items() if name.startswith("ENFORCE_RUN")}
        return run(*command, env=ours | (env or {}), cwd=self.folder.root, **options)

    @property
    def records(self):
        return Evidence(self.folder.working, self.folder.seal).records(time.time())

    def summary(self, *keys):
        return [tuple(record[key] for key in keys) for record in self.records]


@pytest.fixture
def hooked(tmp_path):
    return Hooked(tmp_path)


def test_an_uncaught_exception_is_recorded_with_rank_host_and_time(hooked):
    source = """
        import json, time
        print(time.time())
        try:
            {}["lr"]
        except KeyError:
            json.dumps(json)
    """
    done = hooked.run(*python(source), env={"RANK": 5}, returncode=1)

    (record,) = hooked.records
    assert (record["rank"], record["role"], record["host"]) == (5, "rank", os.uname().nodename)
    assert float(done.stdout) < record["time"] < time.time()
    assert record["exception"]["type"] == "TypeError"
    assert "KeyError: 'lr'" in record["exception"]["traceback"]
    assert record["where"] == "<string>:7 in <module>"
    assert done.stderr == run(*python(source), returncode=1).stderr


@pytest.mark.parametrize(
    ("source", "name"), [(SEGFAULT, "SIGSEGV"), ("import os; os.abort()", "SIGABRT")]
)
def test_a_fatal_signal_is_recorded_with_its_line(hooked, source, name):
    script = hooked.folder.root / "entraîne.py"
    script.write_text(f"def step():\n    {source}\nstep()")
    hooked.run(sys.executable, script, returncode=-getattr(signal, name))

    assert hooked.summary("signal", "where") == [(name, f"{script}:2 in step")]


@pytest.mark.parametrize(
    ("variables", "rank"),
    [
        ({"OMPI_COMM_WORLD_RANK": 3, "SLURM_PROCID": 0, "SLURM_STEP_ID": 0}, 3),
        ({"PMI_RANK": 4}, 4),
        ({"SLURM_PROCID": 6, "SLURM_STEP_ID": 0}, 6),
        ({"SLURM_PROCID": 0}, None),
        ({"RANK": "../captain"}, None),
    ],
)
def test_the_rank_comes_from_the_nearest_launcher(hooked, variables, rank):
    hooked.run(*python("1 / 0"), env=variables, returncode=1)

    assert hooked.summary("rank") == [(rank,)]


@pytest.mark.parametrize(
    "source", ["pass", "raise SystemExit(3)", "import os, sys; os.execv('/bin/true', ['true'])"]
)
def test_an_ordinary_end_leaves_no_record(hooked, source):
    hooked.run(*python(source), returncode=None)

    assert hooked.records == []


def test_a_failed_test_is_not_an_uncaught_exception(hooked):
    source = """
        import sys, types
        runner = types.ModuleType("runner")
        exec("try: 1 / 0\\nexcept Exception as e: caught = e", vars(runner))
        sys.last_value, sys.last_traceback = runner.caught, runner.caught.__traceback__
    """
    hooked.run(*python(source))

    assert list(hooked.folder.working.iterdir()) == []


def test_launchers_ranks_and_their_helpers_are_told_apart(hooked):
    (hooked.folder.root / "rank.py").write_text(
        "import os, subprocess, sys\n"
        "subprocess.run([sys.executable, '-c', 'import absent'])\n"
        f"if not os.fork(): {SEGFAULT}\n"
        "os.wait()\n"
        "1 / 0\n"
    )
    launcher = """
        import os, subprocess, sys
        subprocess.check_call([sys.executable, "rank.py"], env=dict(os.environ, RANK="9"))
    """
    hooked.run(*python(launcher), env={"RANK": 1}, returncode=1)

    found = [(r["role"], r["rank"], r["signal"] or r["exception"]["type"]) for r in hooked.records]
    assert found == [
        ("rank", 9, "ZeroDivisionError"),
        ("launcher", None, "subprocess.CalledProcessError"),
        ("helper", 9, "SIGSEGV"),
        ("helper", 9, "ModuleNotFoundError"),
    ]


def test_a_failure_that_a_script_went_on_from_is_left_out(hooked):
    script = "$PYTHON -c 'import absent' || $PYTHON -c '1 / 0'; $PYTHON -c 'print(\"clean-up\")'"
    hooked.run(*shell(script), env={"PYTHON": sys.executable})

    found = [(record["exception"]["type"], record["outlived"]) for record in hooked.records]
    assert found == [("ZeroDivisionError", False), ("ModuleNotFoundError", True)]


def test_the_users_sitecustomize_and_its_hook_still_run(hooked):
    (hooked.folder.root / "sitecustomize.py").write_text(
        "import sys\nmine = 1\nsys.excepthook = lambda *e: print('hooked', e[1])"
    )
    source = "import sitecustomize, sys; print(sitecustomize.mine, sys.path); 1 / 0"
    env = {"PYTHONPATH": str(hooked.folder.root)}

    done = hooked.run(*python(source), env=env, returncode=1)

    assert done.stdout == run(*python(source), env=env, returncode=1).stdout
    assert done.stdout.endswith("hooked division by zero\n")
    assert len(hooked.records) == 1


def test_a_hook_that_replaces_ours_runs_and_the_exception_is_still_recorded(hooked):
    source = "import sys; sys.excepthook = lambda *e: print('mine'); 1 / 0"

    assert hooked.run(*python(source), returncode=1).stdout == "mine\n"
    assert hooked.records[0]["exception"]["type"] == "ZeroDivisionError"


def test_the_users_handlers_still_run(hooked):
    source = """
        import signal
        print(signal.signal(signal.SIGTERM, lambda *_: print("saving")) is signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
    """
    assert hooked.run(*python(source)).stdout == "True\nsaving\n"
    crashed = hooked.run(*python(SEGFAULT), env={"PYTHONFAULTHANDLER": 1}, returncode=-11)
    assert "Fatal Python error: Segmentation fault" in crashed.stderr


def test_a_program_that_yields_to_other_handlers_finds_none(hooked):
    source = """
        import faulthandler, sys
        print(sys.excepthook is sys.__excepthook__, faulthandler.is_enabled())
    """
    assert hooked.run(*python(source)).stdout == "True False\n"


@pytest.mark.parametrize("name", ["SIGTERM", "SIGSEGV"])
def test_a_stack_never_goes_into_a_file_that_took_over_a_descriptor(hooked, name):
    source = f"""
        import os, signal
        os.closerange(0, 4096)
        os.mkdir("data")
        shards = [open(f"data/{{number}}", "w") for number in range(600)]
        signal.raise_signal(signal.{name})
    """
    hooked.run(*python(source), returncode=-getattr(signal, name))

    assert {path.stat().st_size for path in hooked.folder.root.glob("data/*")} == {0}
    assert hooked.summary("where") == [("<string>:6 in <module>",)]


def test_sigterm_still_ends_a_process_and_leaves_its_stack(hooked):
    hooked.run(*python("import signal; signal.raise_signal(15)"), returncode=-signal.SIGTERM)

    assert hooked.summary("stack_reason", "where") == [("terminated", "<string>:1 in <module>")]


def test_a_folder_that_has_gone_changes_nothing(hooked):
    hooked.folder.close()
    source = "import os; os.fork() and os.wait() and 1 / 0"

    done = hooked.run(*python(source), period=1, returncode=1)

    assert done.stderr == run(*python(source), returncode=1).stderr


def test_the_hook_loads_almost_nothing_and_starts_no_thread(hooked):
    source = "import os, sys; print(len(os.listdir('/proc/self/task')), *sys.modules)"
    threads, *modules = hooked.run(*python(source), env={"RANK": 0}).stdout.split()

    added = set(modules) - set(run(*python(source)).stdout.split())
    assert threads == "1"
    assert added <= {"_enforce_recorder", "atexit", "faulthandler"}


@pytest.mark.parametrize(
    "path", sorted(Path(STARTUP_FOLDER).glob("*.py")), ids=lambda path: path.name
)
def test_the_hook_is_python_3_6_and_needs_only_the_standard_library(path):
    tree = ast.parse(path.read_text(), feature_version=(3, 6))
    for node in ast.walk(tree):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body.clear()
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", node.names[0].name).split(".")[0] for node in imports}

    assert names - sys.stdlib_module_names <= {"_enforce_recorder", "sitecustomize"}


def test_past_their_cap_the_records_keep_the_earliest_failures(hooked, monkeypatch):
    for rank in (2, 0, 1):
        hooked.run(*python("raise ValueError('x' * 10**6)"), env={"RANK": rank}, returncode=1)
    monkeypatch.setattr(evidence, "MOST_RECORD_BYTES", 80_000)

    assert hooked.summary("rank") == [(2,), (0,)]


def test_past_its_cap_the_working_folder_keeps_the_failures(hooked, monkeypatch):
    hooked.run(*python("1 / 0"), env={"RANK": 0}, returncode=1)
    hooked.run(*python("import os\nfor _ in range(30): os.wait() if os.fork() else os._exit(0)"))
    monkeypatch.setattr(process_files, "MOST_WORKING_BYTES", 5 * 4096)
    assert len(list(hooked.folder.working.iterdir())) == 32

    process_files.prune(hooked.folder.working)

    assert len(list(hooked.folder.working.iterdir())) == 5
    assert hooked.summary("rank") == [(0,)]


def test_the_search_for_a_spawned_rank_outlives_every_moment_of_an_import():
    source = """
        import sys
        sys.path += sys.argv[1:]
        from _enforce_spawned import _spawns_arguments
        from support.importing import call_throughout_the_import

        def search():
            assert _spawns_arguments() == ()

        print(call_throughout_the_import(search, "multiprocessing", "multiprocessing.process"))
    """

    assert int(run(*python(source, STARTUP_FOLDER, ROOT / "tests")).stdout) > 20
