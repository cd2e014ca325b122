"""Whether words report a failure, or only occur."""

import pytest

import enforce
from enforce._match.matcher import Matcher
from enforce._match.matches import Basis
from enforce._match.rule_files import load_rules
from support.matching import match_of, matches_in
from support.statuses import EVERY_CLASS, error_of

MATCHER = Matcher(load_rules(jobs=True))
WORDS = [
    *sorted({cls.status_name for cls in EVERY_CLASS})[::10],
    "CUDA out of memory",
    "CUDA error: out of memory",
    "uncorrectable ECC error encountered",
    "GPU has fallen off the bus",
    "NVRM: Xid (PCI:0000:3b:00): 79, pid=1",
    "No space left on device",
    "Segmentation fault (core dumped)",
    "*** JOB 7 ON n1 CANCELLED AT 2026-01-05T10:11:12 DUE TO TIME LIMIT ***",
    str(error_of(700)).partition("\n")[0],
]


@pytest.mark.parametrize(
    "template",
    [
        "sample 3: {}",
        "sample 3: my {}",
        "config: {{'alert_on': ['{}']}}",
        "INFO registered handler for {}",
        "tests/test_gpu.py::test_raises[{}] PASSED",
        "retry_on: {}",
        "prompt: what does {} mean?",
        "+ grep -c '{}' job.log",
        "old/job.log:12:{}",
        "The message {} usually means that the node is at fault.",
        "KeyError: '{}'",
        "FileNotFoundError: [Errno 2] No such file or directory: 'notes/{}.md'",
    ],
)
def test_words_in_data_or_in_a_sentence_are_a_mention(template):
    found = {each: matches_in(MATCHER, template.format(each)) for each in WORDS}
    assert any(found.values())
    assert [each for each in WORDS if any(m.basis > Basis.mention for m in found[each])] == []


@pytest.mark.parametrize(
    "line",
    [
        "CUDA out of memory, skipping this batch",
        "caught CUDA out of memory. Tried to allocate",
        "step 7 failed: cudaErrorIllegalAddress",
        "Training failed with exit code 1",
        "step 7: CUDA error 2 at 0x1",
        "a.cu:4: gather: block: [3,0,0], thread: [7,0,0] Assertion `i < n` failed.",
        "node7:11:12 [4] a.cc:9 NCCL WARN Cuda failure 'misaligned address'",
        "[812.500000] NVRM: GPU 0000:3b:00.0: GPU has fallen off the bus.",
        "OSError: [Errno 28] No space left on device: '/scratch/out'",
        "INFO slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-01-05T10:11:12 ***",
    ],
)
def test_an_emitters_own_form_is_a_wording(line):
    assert match_of(MATCHER, line).basis is Basis.wording


def test_our_own_headline_is_a_status():
    assert match_of(MATCHER, f"Rank 3 failed: {error_of(700)}").basis is Basis.status


def test_a_users_rule_is_a_wording_wherever_it_matches(tmp_path):
    (tmp_path / "rules.toml").write_text('[[rule]]\nid = "a"\nkind = "busy"\npattern = "jammed"')
    matcher = Matcher(load_rules([tmp_path / "rules.toml"]))
    assert match_of(matcher, "INFO sample 3: my GPU is jammed").basis is Basis.wording


@pytest.mark.parametrize("cls", [KeyError, ValueError, FileNotFoundError])
def test_a_value_that_an_exception_quotes_is_no_gpu_failure(cls):
    name = "cudaErrorECCUncorrectable"
    assert enforce.classify(cls(name if cls is KeyError else f"cannot use {name!r}")) is None
