"""Which failure ended the job, and what to do about it."""

import pytest

from support.logs import (
    ASSERT,
    CUBLAS,
    KEY_ERROR,
    LOST_PEER,
    OOM,
    TIMEOUT,
    XID_79,
    prefixed,
    slurm_cancelled,
    steps,
    traceback,
    watchdog,
    worker_ended,
)

CUINIT = "2026-01-05 10:11:12.1: E cuda_driver.cc:282] failed call to cuInit: CUDA_ERROR_NO_DEVICE"
OOM_KILL = "kernel: Out of memory: Killed process 51 (python) total-vm:9kB"
TIME_LIMIT = slurm_cancelled("DUE TO TIME LIMIT ")
SIGNALLED = "W0105 10:11:12.000000 40 api.py:719] Received 15 death signal, shutting down workers"
ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered"
IB = "n7:311:402 [4] net_ib.cc:20 NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4100> with status=12 opcode=0"  # noqa: E501

JOBS = {
    "out of GPU memory": (traceback(OOM, 3), "gpu_error", "resize", 3),
    "a device assert": ([ASSERT], "gpu_error", "fix", None),
    "an illegal address at the start": ([ILLEGAL], "gpu_error", "fix", None),
    "an illegal address after work": ([*steps(5), ILLEGAL], "gpu_error", "unknown", None),
    "a lost card": ([*traceback(ILLEGAL, 1), XID_79], "hardware", "replace_node", None),
    "a lost card, at no known time": (
        [*traceback(ILLEGAL, 1), f"[   81.220011] {XID_79}"], "hardware", "unknown", None,
    ),
    "a lost node": (["srun: error: Node failure on n7"], "hardware", "requeue", None),
    "the fabric": ([*steps(5), IB, watchdog(0, time="10:21:12")], "network", "requeue", None),
    "the fabric at the start": ([IB, watchdog(0, time="10:21:12")], "network", "unknown", None),
    "only a lost peer": ([*steps(5), *traceback(LOST_PEER, 0)], "network", "unknown", None),
    "a bug": ([*traceback(LOST_PEER, 0), *traceback(KEY_ERROR, 1)], "exception", "fix", 1),
    "the user's own class": (traceback("data.Corrupt: shard 7", 2), "exception", "fix", 2),
    "a bug, by the launcher's rank": (
        [*traceback(KEY_ERROR), worker_ended(1, 3)], "exception", "fix", 3,
    ),
    "a missing module": (traceback("ModuleNotFoundError: No module"), "setup", "fix", None),
    "a segfault": ([*traceback(LOST_PEER, 0), worker_ended(-11, 1)], "crash", "unknown", 1),
    "an abort": ([*traceback(LOST_PEER, 0), worker_ended(-6, 1)], "crash", "unknown", 1),
    "a segfault under MPI": (
        ["mpirun noticed that process rank 9 with PID 0 on node n2 exited on signal 11 (Segv)."],
        "crash", "unknown", 9,
    ),
    "a segfault under zsh": (["[1]    4100 segmentation fault  ./app"], "crash", "unknown", None),
    "a C++ exception": (
        ["terminate called after throwing an instance of 'std::out_of_range'", "  what():  map::at",
         "Aborted (core dumped)"], "exception", "fix", None,
    ),
    "a C++ exception, and the output that it flushed": (
        ["  what():  CUDA error: out of memory", *steps(20), "Aborted"],
        "gpu_error", "resize", None,
    ),
    "a failed check": (["precondition (enforce): Expected n > 0"], "exception", "fix", None),
    "a bug that a guard passed on": (
        [f"[rank0]: enforce.InternalError: internal (enforce): {KEY_ERROR} [rank 1]"],
        "exception", "fix", 1,
    ),
    "a full disk that a guard passed on": (
        ["[rank0]: internal (enforce): OSError: No space left on device [rank 1]"],
        "storage", "unknown", 1,
    ),
    "a rank that a guard waited for": (
        [*steps(5), "[rank0]: communication (enforce): No word from rank 2 within 60 s. [rank 2]"],
        "hang", "requeue", 2,
    ),
    "SIGKILL": ([worker_ended(-9, 2)], "killed", "unknown", 2),
    "the OOM killer": ([worker_ended(-9, 2), OOM_KILL], "host_out_of_memory", "resize", 2),
    "a full disk": (traceback("OSError: No space left on device", 0), "storage", "unknown", 0),
    "the watchdog's abort": ([watchdog(0), watchdog(1), worker_ended(-6)], "hang", "unknown", None),
    "a hang after many collectives": ([watchdog(0, number=900)], "hang", "requeue", None),
    "a time limit before any work": ([TIME_LIMIT], "stopped", "unknown", None),
    "a time limit": ([*steps(3), TIME_LIMIT, *traceback(LOST_PEER, 0)], "stopped", "requeue", None),
    "a cancelled job": ([slurm_cancelled()], "stopped", "unknown", None),
    "Ctrl-C": (traceback("KeyboardInterrupt"), "stopped", "unknown", None),
    "a signal, and what it set off": (
        [SIGNALLED, *traceback("RuntimeError: could not flush", 0), worker_ended(-9)],
        "stopped", "unknown", None,
    ),
    "a bug, then the time limit": ([*traceback(KEY_ERROR, 1), TIME_LIMIT], "exception", "fix", 1),
    "a hang, and then the time limit": ([*steps(5), TIMEOUT, TIME_LIMIT], "hang", "requeue", None),
    "only an exit code": ([worker_ended(1, 2)], "unknown", "unknown", 2),
    "an exit, and the launcher's clean-up": (
        ["srun: error: n1: task 0: Exited with exit code 1", "srun: error: n1: tasks 1-3: Killed"],
        "unknown", "unknown", 0,
    ),
    "a traceback that is cut short": (traceback(KEY_ERROR)[:3], "unknown", "unknown", None),
    "a library's error, and a vague exception": (
        ["cudaMalloc failed: out of memory", *traceback("RuntimeError: Failed to load the model")],
        "gpu_error", "resize", None,
    ),
    "a fault on a peer, after a bug": (
        [*traceback(KEY_ERROR, 1), *traceback(ILLEGAL, 0)], "exception", "fix", 1,
    ),
    "a bug, and the output that it flushed": (
        [*traceback(KEY_ERROR, 1), *steps(50), watchdog(0), TIME_LIMIT], "exception", "fix", 1,
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", JOBS)
def test_the_cause_the_action_and_the_rank(triage, name):
    lines, *wanted = JOBS[name]
    root = triage(lines)["root_cause"]
    assert [root["cause"], root["action"], root["rank"]] == wanted


HANDLED = {
    "a line": ["caught CUDA out of memory. Tried to allocate 2.00 GiB"],
    "an exception's line": [OOM],
    "a traceback": traceback(OOM, top="train"),
    "TensorFlow's import": [CUINIT],
    "an optional import": traceback("ImportError: no flash attention", top="_try_import"),
}


@pytest.mark.parametrize("name", HANDLED)
@pytest.mark.parametrize("progress", [0, 5])
def test_a_handled_failure_is_not_blamed_for_a_later_bug(triage, name, progress):
    root = triage([*HANDLED[name], *steps(progress), *traceback(KEY_ERROR)])["root_cause"]
    assert root["summary"] == KEY_ERROR
    assert root["location"] == {"file": "/job/train.py", "line": 41, "function": "step"}


@pytest.mark.parametrize("name", HANDLED)
@pytest.mark.parametrize(
    ("ending", "cause"), [(worker_ended(-9), "killed"), (TIMEOUT, "hang"), (TIME_LIMIT, "stopped")]
)
def test_a_failure_that_progress_followed_is_not_blamed_for_the_end(triage, name, ending, cause):
    assert triage([*HANDLED[name], *steps(5), ending])["root_cause"]["cause"] == cause


@pytest.mark.parametrize(
    "lines",
    [
        ["step: attempt 1 failed, shrinking size from 8 to 4: out_of_memory (enforce): Full."],
        ["CUDA out of memory, skipping this batch"],
        [
            "Rank 1 failed, and waits for the others: out_of_memory (enforce): Full. [rank 1]",
            "attempt 1 failed, shrinking size from 8 to 4: out_of_memory (enforce): Full. [rank 1]",
        ],
        [OOM, "Retrying with half the batch", *steps(1)],
        ["WARNING cannot write the cache: No space left on device"],
        [*traceback(OOM, top="train"), *steps(20)],
        [*traceback(OOM, top="train"), *steps(2), "Training finished"],
        ["Exception ignored in: <function Pool.__del__>", *traceback(KEY_ERROR, top="__del__")],
        ["WARNING download failed, retrying", *traceback("OSError: refused", top="fetch")],
        [*traceback(KEY_ERROR, 1), worker_ended(1, 1), *steps(5)],
    ],
)
def test_a_failure_that_the_job_went_on_from_is_listed_and_is_no_root_cause(triage, lines):
    report = triage(lines, code=0)
    assert (report["root_cause"], report["findings"][0]["recovered"]) == (None, True)


@pytest.mark.parametrize(
    "words", ["giving up, not retrying: ", "failed after retrying 3 times: ", "cannot retry: "]
)
def test_giving_up_is_not_recovering(triage, words):
    assert triage([words + "CUDA out of memory"])["root_cause"]["kind"] == "out_of_memory"


@pytest.mark.parametrize(
    "content",
    [
        f"{CUINIT}\n",
        "loss 0.5 on cuda:0, 0 errors\n",
        "train-1 exited with code 0\n",
        "INFO retries on ValueError: 3\nMean Absolute Error: 0.3\n",
        "    except KeyError:\n",
    ],
)
def test_a_clean_log_exits_0(triage, content):
    assert triage(content, code=0)["findings"] == []


def test_a_log_that_ends_on_an_error_in_unknown_words_is_not_called_healthy(triage):
    lines = ["start", "main: error: the mesh has no cells"]
    root = triage(lines)["root_cause"]
    assert (root["cause"], root["line"], root["text"]) == ("unknown", 2, lines[1])
    assert triage([*lines, *steps(3)], code=0)["findings"] == []
    assert triage(["WARNING main: failed to load the font"], code=0)["findings"] == []


def test_one_ranks_out_of_memory_outranks_63_time_outs(triage, command, tmp_path):
    lines = [f"[rank{rank}]: {TIMEOUT}" for rank in range(64) if rank != 17]
    report = triage([*lines[:5], f"[rank17]: {OOM}", *lines[5:]])
    root, timeouts = report["findings"]
    assert (root["kind"], root["rank"], root["line"]) == ("out_of_memory", 17, 6)
    assert (timeouts["count"], len(timeouts["ranks"])) == (63, 63)
    assert "time-outs" in report["reason"]
    assert "63 lines from 63 ranks (0-16, 18-63)" in command("triage", tmp_path, code=1)
    assert "No failure came from rank 17" in triage(lines)["reason"]


@pytest.mark.parametrize("lines", [[ASSERT, CUBLAS], [CUBLAS, ASSERT], [OOM, CUBLAS, ASSERT]])
def test_the_device_assert_outranks_what_it_set_off(triage, lines):
    root = triage(lines)["root_cause"]
    assert (root["status_name"], root["kernel"]) == ("cudaErrorAssert", "nll_loss")


def test_the_kernel_is_named_though_the_exception_came_first(triage):
    raised = traceback("RuntimeError: CUDA error: device-side assert triggered", 1)
    root = triage([*raised, ASSERT])["root_cause"]
    assert (root["rank"], root["kernel"]) == (1, "nll_loss")


def test_a_flood_is_counted_whole_and_apart_from_what_the_job_went_on_from(triage):
    flood = [f"[rank{n % 4}]: step {n}: CUDA error 2 at 0x{n:x}" for n in range(500)]
    root, outlived = triage([*flood[:9], *steps(20), *flood[9:]])["findings"]
    assert (root["count"], root["ranks"], root["line"]) == (491, [0, 1, 2, 3], 30)
    assert (outlived["count"], outlived["recovered"]) == (9, True)


def test_lines_that_differ_only_in_their_code_are_told_apart(triage):
    lines = [f"CUDA error: {code}" for code in (555, 209, 700)]
    assert [each["code"] for each in triage(lines)["findings"]] == [700, 209]


@pytest.mark.parametrize(
    "between",
    [
        [worker_ended(1, 1)],
        [worker_ended(1, 1), *steps(5)],
        ["[default] Worker group FAILED. 2/3 attempts left; will restart worker group"],
        [slurm_cancelled("DUE TO JOB REQUEUE "), *steps(5)],
    ],
)
def test_the_last_attempt_decides(triage, between):
    first, last = traceback(ILLEGAL, 1), [*traceback(KEY_ERROR, 0), worker_ended(1)]
    report = triage([*first, *between, *last])
    assert (report["root_cause"]["cause"], report["root_cause"]["rank"]) == ("exception", 0)
    assert [each["recovered"] for each in report["findings"] if each["code"] == 700] == [True]


def entry(rank, code):
    return [
        "  host      : n2",
        f"  rank      : {rank} (local_rank: {rank - 8})",
        f"  exitcode  : {code} (pid: 5{rank - 8})",
    ]


def test_torchruns_table_gives_the_rank_in_the_job_and_its_host(triage):
    table = [*entry(8, -9), "Root Cause (first observed failure):", *entry(11, -9)]
    closing = "W0105 10:11:12.000000 40 api.py:897] Sending process 50 closing signal SIGTERM"
    root = triage([closing, worker_ended(-9, 3), *table])["root_cause"]
    assert (root["rank"], root["host"], root["ranks"]) == (11, "n2", [11])
    assert triage([*traceback(LOST_PEER, 8), worker_ended(-9, 3)])["root_cause"]["rank"] is None


def test_a_bystander_that_torchrun_calls_the_root_cause_is_not_blamed(triage):
    table = [*entry(11, -11), "Root Cause (first observed failure):", *entry(8, 1)]
    root = triage([*traceback(LOST_PEER, 8), worker_ended(1), *table])["root_cause"]
    assert (root["cause"], root["rank"]) == ("crash", 11)


def test_torchruns_last_folder_of_attempts_decides(triage_folder):
    files = {"attempt_2/1/stderr.log": [ILLEGAL], "attempt_10/0/stderr.log": steps(1)}
    assert triage_folder(files, code=0)["root_cause"] is None
    assert triage_folder({"attempt_10/1/stderr.log": [KEY_ERROR]})["root_cause"]["rank"] == 1


def at(time, line):
    return [f"{time} {line}"]


@pytest.mark.parametrize(
    ("time_of_a", "time_of_b", "first"),
    [
        ("2026-01-05 10:11:15,000", "2026-01-05 10:11:12,000", "b.log"),
        ("2026-01-05T10:11:12Z", "2026-01-05T10:11:15Z", "a.log"),
        ("2026-01-05T10:11:15Z", "2026-01-05T12:11:12+02:00", "b.log"),
        ("2026-01-05 10:11:15", "2026-01-05 19:11:12", "b.log"),  # in zones that they do not name
        ("E0101 00:00:01.000000 41 a.py:1]", "2025-12-31 23:59:59", "b.log"),
    ],
)
def test_of_two_causes_the_earlier_is_the_root(triage_folder, time_of_a, time_of_b, first):
    files = {"a.log": at(time_of_a, OOM), "b.log": at(time_of_b, "OSError: Disk quota exceeded")}
    assert triage_folder(files)["root_cause"]["file"].endswith(first)


def test_a_slow_clock_does_not_make_a_bystander_the_cause(triage_folder):
    files = {
        "a.log": at("2026-01-05T09:00:00Z", LOST_PEER),
        "b.log": at("2026-01-05T10:00:00Z", OOM),
    }
    root = triage_folder(files)["root_cause"]
    assert (root["kind"], root["time"]) == ("out_of_memory", 1767607200)


def test_a_clock_that_is_years_out_does_not_hide_the_cause(triage_folder):
    files = {
        "a.log": at("2020-01-01 00:00:07", "CUDA error 2 at alloc.cu:7"),
        "b.log": at("2026-01-05 10:11:12", TIMEOUT),
    }
    assert triage_folder(files)["root_cause"]["kind"] == "out_of_memory"


def test_last_weeks_xid_does_not_drain_a_node(triage_folder):
    files = {
        "dmesg": at("[Mon Dec 29 10:11:12 2025]", XID_79),
        "job.log": at("2026-01-05 10:11:12", KEY_ERROR),
    }
    assert triage_folder(files)["root_cause"]["cause"] == "exception"


def test_another_jobs_oom_kill_does_not_hide_a_bug(triage_folder):
    files = {"kernel.log": [OOM_KILL], "output.log": traceback(KEY_ERROR)}
    assert triage_folder(files)["root_cause"]["cause"] == "exception"


def test_each_host_with_a_bad_card_is_named(triage, command, tmp_path):
    report = triage([f"Jan  5 10:11:12 {host} kernel: {XID_79}" for host in ("n7", "n9")])
    assert report["root_cause"]["hosts"] == ["n7", "n9"]
    assert [each["host"] for each in report["findings"]] == ["n7", "n9"]
    assert "do not show that this ended a job" in command("triage", tmp_path, code=1)


def test_a_bad_card_that_every_rank_reports_is_one_ranks(triage):
    message = "cudaErrorECCUncorrectable (cuda 214): Memory is damaged. [rank 2]"
    lines = [message, "  on:       device 2 of n7"]
    root = triage([each for rank in range(4) for each in prefixed(f"[rank{rank}]: ", lines)])[
        "root_cause"
    ]
    assert (root["rank"], root["ranks"], root["hosts"], root["device"]) == (2, [2], ["n7"], 2)


def test_the_text_leads_with_what_happened_and_what_to_do(triage, command, tmp_path):
    triage(traceback(KEY_ERROR, 1))
    assert command("triage", tmp_path, code=1).splitlines()[:2] == [
        "Root cause: KeyError: 'label' (rank 1)",
        "What to do: Fix this first, since running the job again will not help.",
    ]


def test_a_users_rule_gives_its_cause_and_a_bad_one_exit_2(triage, command, tmp_path):
    rules = tmp_path / "site.toml"
    rules.write_text("[[rule]]\nid = 'ost'\npattern = 'OST\\d+ evicted'\ncause = 'storage'\n")
    assert triage(["OST7 evicted us"], "--rules", rules)["root_cause"]["cause"] == "storage"
    rules.write_text("[[rule]]\nid = 'ost'\npattern = 'evicted ('\ncause = 'storage'\n")
    command("triage", tmp_path / "job.log", "--rules", rules, code=2)
    assert "site.toml: rule 'ost'" in command.err


@pytest.mark.parametrize(
    "line",
    [
        "uncorrectable ECC error count: 0",
        "GPU has fallen off the bus: false",
        "+ grep -c 'No space left on device' out.log",
        "ERROR: pip's dependency resolver does not currently take into account all the packages",
        "error rate: 3%",
        "Batch size 512 failed: CUDA out of memory, trying batch size 256",
    ],
)
def test_a_healthy_line_that_names_a_failure_is_none(triage, line):
    assert triage([line], code=0)["root_cause"] is None


ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"
RESUMED = ["Resuming from checkpoint 4", *steps(5)]


@pytest.mark.parametrize(
    "ending", [traceback(ECC), traceback(ILLEGAL), traceback(OOM), [TIME_LIMIT], ["Killed"]]
)
def test_the_attempt_that_resumed_decides(triage, ending):
    log = [*steps(5), *ending, *RESUMED]
    assert triage(log, code=0)["root_cause"] is None
    assert triage([*log, *traceback(KEY_ERROR)])["root_cause"]["summary"] == KEY_ERROR


def test_a_late_flush_of_the_start_is_no_new_attempt(triage):
    assert triage([*traceback(ECC), *RESUMED])["root_cause"]["cause"] == "hardware"


LAUNCH_FAILED = "RuntimeError: CUDA error: unspecified launch failure"


@pytest.mark.parametrize(
    ("days", "is_timed", "cause", "action"),
    [
        ([1], False, "gpu_error", "fix"),
        ([20], True, "gpu_error", "fix"),
        ([10], False, "hardware", "replace_node"),
        ([1, 10], True, "hardware", "replace_node"),
    ],
)
def test_the_kernels_log_counts_only_near_the_jobs_time(
    triage_folder, days, is_timed, cause, action
):
    time = "2026-01-10 10:00:00 "
    files = {
        "dmesg": [f"[Mon Jan {day:2} 10:00:00 2026] {XID_79}" for day in days],
        "job.log": [time + "start", *prefixed(time * is_timed, traceback(LAUNCH_FAILED))],
    }
    root = triage_folder(files)["root_cause"]
    assert (root["cause"], root["action"]) == (cause, action)


@pytest.mark.parametrize(
    ("host", "exception", "action", "hosts"),
    [
        ("n7", LAUNCH_FAILED, "replace_node", ["n7"]),
        ("n9", LAUNCH_FAILED, "fix", []),
        ("n7", KEY_ERROR, "fix", []),
    ],
)
def test_an_xid_drains_a_node_only_if_it_could_have_ended_the_job_there(
    triage_folder, host, exception, action, hosts
):
    ending = "srun: error: n7: task 0: Exited with exit code 1"
    files = {
        "kern.log": [f"2026-01-10T10:00:00 {host} kernel: {XID_79}"],
        "job.log": [*prefixed("2026-01-10 10:00:02 ", traceback(exception)), ending],
    }
    root = triage_folder(files)["root_cause"]
    assert (root["action"], root["hosts"]) == (action, hosts)


def test_the_rank_in_sagemakers_prefix(triage):
    lines = prefixed("[1,mpirank:3,algo-1]<stderr>:", traceback(KEY_ERROR))
    assert triage(lines)["root_cause"]["rank"] == 3


def test_a_rotated_kernel_log_does_not_hide_a_fault_that_came_again(triage_folder):
    files = {
        "kern.log": [f"[Mon Jan 10 10:00:00 2026] {XID_79}"],
        "kern.log.1": [f"[Mon Jan  1 10:00:00 2026] {XID_79}"],
        "job.log": prefixed("2026-01-10 10:00:00 ", traceback(LAUNCH_FAILED)),
    }
    assert triage_folder(files)["root_cause"]["action"] == "replace_node"


@pytest.mark.parametrize("prefix", ["", "[rank1]: "])
def test_a_string_in_a_frames_source_is_no_failure(triage, prefix):
    quoted = 'Traceback (most recent call last):\n  File "other.py", line 1, in <module>\n'
    quoted += "RuntimeError: CUDA error: uncorrectable ECC error encountered"
    lines = [
        "Traceback (most recent call last):",
        '  File "train.py", line 1, in <module>',
        f"    settings[{quoted!r}]",
        "KeyError: 'lr'",
    ]
    assert triage([prefix + line for line in lines])["root_cause"]["action"] == "fix"
