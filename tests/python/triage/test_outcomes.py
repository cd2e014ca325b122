"""How a job ended, where it did not fail, and what the log's own evidence says to do."""

import pytest

from support.logs import KEY_ERROR, OOM, slurm_cancelled, steps, traceback, watchdog, worker_ended

BAR = "Epoch 2:  45%|####5     | 9/20 [00:09<00:11,  1.00it/s]"


@pytest.mark.parametrize(
    ("text", "outcome", "code"),
    [
        ("step 1\n[default] worker group successfully finished.\n", "finished", 0),
        ("step 1\nState: COMPLETED (exit code 0)\n", "finished", 0),
        (f"start\n{BAR}", "cut_off", 3),
        (f"start\n{BAR}\n", "cut_off", 3),
        ("step 1 loss 2.31\nstep 2 lo", "cut_off", 3),
        ("start\n{'loss': 2.31, 'epo", "cut_off", 3),
        ("step 1 loss 2.31\nstep 2 loss 2.30", "unknown", 0),
        (f"{BAR}\nsaved\n", "unknown", 0),
        ("100%|##########| 20/20 [00:20<00:00,  1.00it/s]\n", "unknown", 0),
    ],
)
def test_the_outcome_and_its_exit_code(triage, text, outcome, code):
    report = triage(text, code=code)
    assert (report["outcome"], report["root_cause"]) == (outcome, None)


def test_a_script_that_exits_well_does_not_hide_its_programs_exception(triage):
    report = triage([*traceback(KEY_ERROR), "State: COMPLETED (exit code 0)"])
    assert (report["outcome"], report["root_cause"]["summary"]) == ("failed", KEY_ERROR)


def test_with_no_ending_the_text_quotes_the_last_line_and_names_the_unread_err(command, tmp_path):
    (tmp_path / "job.out").write_text("start\nstep 7 loss 2.31\n")
    (tmp_path / "job.err").write_text(f"{KEY_ERROR}\n")
    text = command("triage", tmp_path / "job.out", code=0)
    assert "No failure is shown in 1 log, and no ending either." in text
    assert "job.out:2: step 7 loss 2.31" in text
    assert f"{tmp_path}/job.err, which may hold the error" in text


@pytest.mark.parametrize(
    ("lines", "certainty"),
    [
        (traceback(KEY_ERROR), "stated"),
        (traceback(KEY_ERROR, top="serve"), "inferred"),
        ([*traceback(KEY_ERROR, top="serve"), *steps(9), "worker exited with code 1"], "inferred"),
    ],
)
def test_the_certainty_says_whether_the_log_shows_that_it_ended_a_process(triage, lines, certainty):
    root = triage(lines)["root_cause"]
    assert (root["summary"], root["certainty"]) == (KEY_ERROR, certainty)


OPENING = ["Loaded the environment", "Reading the settings", "Using 2 workers"]
EPILOGUE = ["JOB STATISTICS", "Nodes: 1", "Cores per node: 18", "CPU Utilized: 00:01:12"]


def test_of_runs_appended_to_one_file_the_last_decides(triage):
    first = [*OPENING, *traceback(OOM)]
    assert triage([*first, *OPENING, *steps(3)], code=0)["root_cause"] is None
    assert triage([*first, *traceback(KEY_ERROR)])["root_cause"]["summary"] == KEY_ERROR


def test_the_first_program_of_a_script_to_fail_is_the_cause(triage):
    missing = traceback("FileNotFoundError: model.pt")
    second = [line.replace("train.py", "evaluate.py") for line in missing]
    assert triage([*traceback(OOM), *second])["root_cause"]["kind"] == "out_of_memory"


def test_a_schedulers_epilogue_is_no_sign_of_going_on(triage):
    root = triage(["cudaMalloc failed: out of memory", *EPILOGUE])["root_cause"]
    assert root["kind"] == "out_of_memory"


def test_a_librarys_thread_that_dies_is_no_failure_and_the_users_own_is(triage):
    dies = ["Exception in thread Thread-1:", *traceback(KEY_ERROR, top="_bootstrap_inner")]
    assert triage(dies)["root_cause"]["summary"] == KEY_ERROR
    in_a_library = [line.replace("/job/", "/env/site-packages/") for line in dies]
    assert triage(in_a_library, code=0)["root_cause"] is None


def out_of_memory(asked, others, own, unused=0.1):
    return traceback(
        f"torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {asked} GiB. GPU 0 has a "
        "total capacity of 79.10 GiB of which 1.20 GiB is free. "
        + "".join(
            f"Process {41 + n} has {size} GiB memory in use. " for n, size in enumerate(others)
        )
        + (f"Including non-PyTorch memory, this process has {own} GiB memory in use. " * bool(own))
        + f"Of the allocated memory {(own or others[0]) - unused - 1} GiB is allocated by PyTorch, "
        f"and {unused} GiB is reserved by PyTorch but unallocated."
    )


@pytest.mark.parametrize(
    ("lines", "action", "hint"),
    [
        (out_of_memory(2, [61.3], 16.5), "requeue", "process 41 holds 61.3 GiB"),
        (out_of_memory(2, [1.5], 76.3), "resize", "smaller batch"),
        (out_of_memory(2, [77.8], None), "resize", "smaller batch"),  # itself, in a container
        (out_of_memory(200, [], 16.5), "resize", "larger than the whole card"),
        (out_of_memory(2, [], 77.8, unused=30), "resize", "expandable_segments"),
        (out_of_memory(2, [], 77.8, unused=10), "resize", "expandable_segments"),
        (out_of_memory(20, [], 77.8, unused=10), "resize", "smaller batch"),
        ([watchdog(rank, number=1) for rank in range(4)], "unknown", "NCCL_P2P_DISABLE=1"),
        (["python: can't open file '/job/trian.py': [Errno 2] No such file"], "fix", "this path"),
    ],
)
def test_the_action_and_the_hint_follow_the_evidence(triage, lines, action, hint):
    root = triage(lines)["root_cause"]
    assert root["action"] == action
    assert hint in root["hint"]


def test_a_rank_that_never_came_is_no_sign_of_bad_peer_to_peer_transfers(triage):
    root = triage([watchdog(rank, number=1) for rank in (0, 1, 3)])["root_cause"]
    assert "NCCL_P2P_DISABLE" not in root["hint"]


@pytest.mark.parametrize(
    ("lines", "action"),
    [
        ([slurm_cancelled("DUE TO PREEMPTION ")], "requeue"),
        (
            traceback(
                "RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable"
            ),
            "requeue",
        ),
        ([*steps(5), *traceback("ConnectionError: [Errno 111] Connection refused")], "unknown"),
        ([*steps(5), watchdog(0), worker_ended(-6)] * 2, "fix"),
        (["CUDA error: uncorrectable ECC error encountered"], "unknown"),
        (["CUDA error: uncorrectable ECC error encountered", "Aborted"], "replace_node"),
    ],
)
def test_an_action_that_spends_a_node_needs_its_evidence(triage, lines, action):
    assert triage(lines)["root_cause"]["action"] == action


LIMIT = "slurmstepd: error: *** JOB 12 ON n1 CANCELLED AT 2026-01-05T10:00:00 DUE TO TIME LIMIT ***"
ECC = "uncorrectable ECC error encountered"
COUNTED = [f"step {n} loss 2.{n}" for n in range(80)]


@pytest.mark.parametrize(
    "lines",
    [
        [*COUNTED[:40], *traceback(f"RuntimeError: CUDA error: {ECC}"), *COUNTED[40:]],
        [*traceback(KEY_ERROR), *(f"2026-01-05 10:11:12,{n} INFO GET /{n} 200" for n in range(30))],
        [f"RuntimeError: CUDA error: {ECC}", "PASSED", "===== 1 passed, 2 warnings in 0.2s ====="],
    ],
)
def test_output_that_cannot_have_been_buffered_shows_that_the_job_went_on(triage, lines):
    assert triage(lines, code=0)["root_cause"] is None


@pytest.mark.parametrize(
    ("lines", "action"),
    [
        ([*traceback(KEY_ERROR), *COUNTED, "Training complete."], "fix"),
        ([*COUNTED, LIMIT, "Resuming from checkpoint 80.pt", *traceback(KEY_ERROR)], "fix"),
        ([*COUNTED, *traceback(f'AssertionError: wanted "{ECC}" in the output')], "fix"),
        ([*COUNTED, *traceback("ValueError: connection timed out is no valid mode")], None),
        ([*COUNTED, LIMIT], "requeue"),
        ([*COUNTED, "Training complete.", LIMIT], "unknown"),
        ([*(f"Requirement already satisfied: lib{n}" for n in range(50)), LIMIT], "unknown"),
        ([*(f"Waiting for the server ({n})" for n in range(50)), LIMIT], "unknown"),
        (
            [*COUNTED, *traceback("ConnectionError: Max retries exceeded: certificate expired")],
            None,
        ),
    ],
)
def test_a_node_is_spent_only_where_another_run_can_differ(triage, lines, action):
    found = triage(lines)["root_cause"]["action"]
    assert found == action or (action is None and found in ("fix", "unknown"))


def test_a_users_harmless_rule_silences_a_traceback_too(triage, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[[rule]]\nid = "probe"\nharmless = true\npattern = "KeyError"\n')
    assert triage(traceback(KEY_ERROR), "--rules", rules, code=0)["root_cause"] is None
