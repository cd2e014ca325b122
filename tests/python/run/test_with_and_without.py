"""Each script gives the same exit code, output and files with the wrapper as without it."""

import os
import re
import resource
import signal
import subprocess
import sys
import textwrap
from typing import NamedTuple

import pytest

from support.compilers import in_full
from support.jobs import ENFORCE, PATIENCE, python, shell, wait_until
from support.terminals import Terminal


class Script(NamedTuple):
    command: tuple[str, ...]
    files: dict[str, str] | None = None  # that are there at the start, and may be run
    last_file: str | None = None  # that a child makes after the script has ended
    prepare: object = None  # in the caller
    variables: tuple[str, ...] = ()


def bash(script):
    return ("bash", "-c", textwrap.dedent(script))


def ignoring(*numbers):
    return lambda: [signal.signal(number, signal.SIG_IGN) for number in numbers]


def limit_files():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))


AWAIT_THE_END = "until [ -e ended ]; do sleep 0.01; done"
SCRIPTS = {
    "nothing": Script(("true",)),
    "an exit code": Script(shell("echo failing; exit 37")),
    "a fatal signal": Script(shell("echo before; ulimit -c 0; kill -SEGV $$")),
    "no last line end": Script(("printf", "50%%")),
    "both streams in turn": Script(shell("for i in $(seq 300); do echo $i; echo e$i >&2; done")),
    "every byte": Script(python("import sys; sys.stdout.buffer.write(bytes(range(256)) * 99)")),
    "a progress bar": Script(shell(r"printf '10%%\r50%%\r\033[32m100%%\033[0m\r\n'")),
    "much output": Script(("seq", "200000")),
    "odd arguments": Script(("printf", "[%s]", "$HOME", "*", "", "--", "--report", "é")),
    "a limit on files": Script(("seq", "100000"), prepare=limit_files),
    "a child that outlives it": Script(
        shell(f"trap '' HUP; ({AWAIT_THE_END}; echo uploading; touch done) & echo trained"),
        last_file="done",
    ),
    "a late filter": Script(
        bash(f"trap '' HUP; exec > >({AWAIT_THE_END}; cat; touch done); seq 1000"), last_file="done"
    ),
    "closed output": Script(shell("exec >&- 2>&-; echo lost || touch refused")),
    "output opened by name": Script(shell("echo one >> /dev/stdout; echo two >> /dev/stderr")),
    "a failure told by name": Script(shell("echo starting; echo FATAL >> /dev/stderr; exit 1")),
    "what its output is": Script(
        python("import os, stat; print([stat.filemode(os.fstat(n).st_mode)[0] for n in (1, 2)])")
    ),
    "syncing its output": Script(
        python("""
            import os
            try: os.fsync(1); print("synced")
            except OSError as failure: print(failure.strerror)
        """)
    ),
    "seeking in its output": Script(
        python("""
            import sys, zipfile
            with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
                archive.writestr(zipfile.ZipInfo("weights"), "0123")
        """)
    ),
    "buffered and unbuffered lines": Script(
        python("import os; print('buffered'); os.write(2, b'direct\\n')")
    ),
    "the size of the screen": Script(python("import shutil; print(shutil.get_terminal_size())")),
    "raw output": Script(shell("stty -opost <&1 2>/dev/null; echo raw")),
    "its descriptors": Script(python("import os; print(sorted(os.listdir('/proc/self/fd')))")),
    "its signals": Script(("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status")),
    "an ignored SIGPIPE": Script(
        bash("yes | true; echo ${PIPESTATUS[0]}"), prepare=ignoring(signal.SIGPIPE)
    ),
    "its mask for new files": Script(shell("umask; touch new"), prepare=lambda: os.umask(0o027)),
    "a script with no #!": Script(("./train", "well"), {"train": "echo trained $1"}),
    "a Python script": Script(
        ("./train",), {"train": f"#!{sys.executable}\nimport sys; print(sys.path[1:])"}
    ),
    "its environment": Script(
        shell("env | grep -v -e ^ENFORCE_RUN_ -e ^PWD= -e ^OLDPWD= -e ^_= | sort | cksum")
    ),
    "Python's environment": Script(
        python("import os, sys; print(os.environ.get('PYTHONPATH'), sys.path, sys.flags)")
    ),
    "a module with a standard one's name": Script(
        shell("echo $PYTHONPATH $PYTHONHOME $PYTHONINSPECT"),
        {"types.py": "print('loaded')", "sitecustomize.py": "print('customized')"},
        variables=("PYTHONPATH=.", "PYTHONHOME=/absent", "PYTHONINSPECT=1", "PYTHONDEVMODE=1"),
    ),
    "a default in a Makefile": Script(
        ("make", "-s"),
        {
            "Makefile": f"export PYTHONPATH ?= src\nall:\n\t{sys.executable} -B -c 'import model'",
            "src/model.py": "print('found')",
        },
    ),
    "an uncaught exception": Script(python("print('step 1'); {}['lr']")),
    "a hook of its own, if there is no other": Script(
        python("""
            import sys
            if sys.excepthook is sys.__excepthook__:
                sys.excepthook = lambda *_: print("mine")
            1 / 0
        """)
    ),
    "faulthandler, if it is not on": Script(
        python("""
            import faulthandler, os, resource, sys
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            no_addresses = {"c_stack": False} if sys.version_info >= (3, 14) else {}
            if not faulthandler.is_enabled():
                faulthandler.enable(open("crash.txt", "w"), all_threads=False, **no_addresses)
            os.abort()
        """)
    ),
    "descriptors used again": Script(
        python("""
            import os, signal
            os.closerange(3, 4096)
            shards = [open(f"shard-{number}", "w") for number in range(600)]
            signal.raise_signal(signal.SIGTERM)
        """)
    ),
    "handlers at exit": Script(python("import atexit; atexit.register(print, 'last'); 1 / 0")),
    "threads and modules": Script(
        python(
            "import os, sys; print(len(os.listdir('/proc/self/task')), 'enforce' in sys.modules)"
        )
    ),
    "waiting for any child": Script(
        python("""
            import os
            try: os.wait()
            except ChildProcessError: print("none")
        """)
    ),
    "a pool of workers": Script(
        python("""
            import multiprocessing
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(pool.map(abs, range(-3, 3)))
        """)
    ),
    "becoming another program": Script(python("import os; os.execvp('echo', ['echo', 'became'])")),
}

# A failed job is told why, after its own output.
VERDICT = re.compile(rb"(?:\r?\n)?(?:\x1b\[[\d;]*m)*enforce: the job failed.*", re.DOTALL)


def into_a_file(command, folder, prepare):
    log = folder.with_suffix(".log")
    with log.open("wb") as file:
        options = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
        code = subprocess.call(command, cwd=folder, preexec_fn=prepare, timeout=PATIENCE, **options)
    return code, log.read_bytes


def into_a_pipe(command, folder, prepare):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=folder, preexec_fn=prepare, timeout=PATIENCE, **options)
    return done.returncode, lambda: done.stdout


def into_a_terminal(command, folder, prepare):
    with Terminal(command, folder, prepare=prepare) as terminal:
        shown = terminal.read_all()
        return terminal.process.wait(PATIENCE), lambda: shown


def outcome(script, send, folder, wrapper):
    folder.mkdir()
    for name, text in (script.files or {}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
        (folder / name).chmod(0o755)
    if script.last_file:
        wrapper = ["sh", "-c", '"$@" && touch ended', "sh", *wrapper]
    # `env` starts a program as a shell does, and then is gone.
    code, read = send(["env", *script.variables, *wrapper, *script.command], folder, script.prepare)
    if script.last_file:
        wait_until((folder / script.last_file).exists)
    files = {
        str(path.relative_to(folder)): (path.stat().st_mode, path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }
    return code, read(), files


# The quick tests give each script the one sink that it is likeliest to tell from the real thing.
LIKELIEST = dict.fromkeys(SCRIPTS, into_a_pipe)
LIKELIEST |= dict.fromkeys(
    [
        *("a limit on files", "output opened by name", "a failure told by name"),
        *("syncing its output", "seeking in its output", "its descriptors"),
    ],
    into_a_file,
)
LIKELIEST |= dict.fromkeys(
    [
        *("every byte", "a progress bar", "a child that outlives it", "what its output is"),
        *("buffered and unbuffered lines", "the size of the screen", "raw output"),
    ],
    into_a_terminal,
)
# The quick tests of transparency and of the start-up hook cover these.
LIKELIEST |= dict.fromkeys(
    [
        *("an exit code", "a fatal signal", "odd arguments", "a script with no #!", "its signals"),
        *(
            "both streams in turn",
            "its environment",
            "an uncaught exception",
            "threads and modules",
        ),
        *("a hook of its own, if there is no other", "descriptors used again", "handlers at exit"),
    ]
)


@pytest.mark.parametrize(
    ("name", "send"),
    [
        (name, send) if send is likeliest else in_full(name, send)
        for name, likeliest in LIKELIEST.items()
        for send in (into_a_file, into_a_pipe, into_a_terminal)
    ],
)
def test_a_script_does_the_same_with_and_without_the_wrapper(name, send, tmp_path):
    wrapper = [*ENFORCE, "run", "--report", str(tmp_path / "report"), "--"]

    code, output, files = outcome(SCRIPTS[name], send, tmp_path / "wrapped", wrapper)
    alone_code, alone_output, alone_files = outcome(SCRIPTS[name], send, tmp_path / "alone", [])

    assert (code, files) == (alone_code, alone_files)
    assert output[: len(alone_output)] == alone_output
    added = output[len(alone_output) :]
    assert not added or (code != 0 and VERDICT.fullmatch(added)), added
