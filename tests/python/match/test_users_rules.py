import logging
import os

import pytest

import enforce
from enforce._match.matcher import Matcher
from enforce._match.rule_files import RuleError, load_rules
from support.matching import match_of

KV_CACHE = r"""
[[rule]]
id = "kv-cache-full"
pattern = 'KV cache is full \(\d+ blocks\)(?: on gpu (?P<device>\d+))?'
unless = ['dry run']
kind = "out_of_memory"
hint = "Lower the {longest} sequence."
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    def use(*texts):
        paths = [tmp_path / f"rules{number}.toml" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        monkeypatch.setenv("ENFORCE_RULES", os.pathsep.join(map(str, paths)))
        return paths

    return use


def rule(**keys):
    lines = (
        f"{key} = {str(value).lower() if value is True else repr(value)}"
        for key, value in keys.items()
    )
    return "\n".join(["[[rule]]", *lines, ""])


def test_a_users_rule_gives_its_kind_hint_and_fields(rules):
    line = "ERROR kv cache is full (512 blocks) on GPU 3"
    assert enforce.classify(line) is None
    rules(KV_CACHE)
    error = enforce.classify(RuntimeError(line))
    assert isinstance(error, enforce.OutOfMemoryError)
    assert (error.hint, error.device) == ("Lower the {longest} sequence.", 3)
    assert enforce.classify(f"dry run: {line}") is None


def test_a_file_saved_on_windows_reads_the_same(rules):
    rules(KV_CACHE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert enforce.classify("KV cache is full (1 blocks)").kind == "out_of_memory"


@pytest.mark.parametrize("line", ["probe: CUDA error: out of memory", "probe: busy (enforce): No."])
def test_a_users_rule_beats_ours_and_the_first_beats_the_next(rules, line):
    assert enforce.classify(line) is not None
    rules(
        rule(id="a", pattern="probe:", status="cudaErrorNoDevice"),
        rule(id="b", pattern="probe:", kind="hardware"),
    )
    assert enforce.classify(line).status_name == "cudaErrorNoDevice"


def test_a_users_harmless_rule_silences_its_line_and_no_other(rules):
    rules(rule(id="probe", pattern="^probe", harmless=True))
    assert enforce.classify("probe: CUDA error: misaligned address") is None
    assert enforce.classify("probe: CUDA error: 716\nCUDA out of memory.").kind == "out_of_memory"


def test_another_cause_is_reported_to_triage_and_is_no_gpu_error(rules):
    rules(rule(id="quota", pattern="bucket is over quota", cause="storage", action="requeue"))
    report = match_of(Matcher(load_rules()), "the bucket is over quota")
    assert (report.meaning.cause, report.meaning.action) == ("storage", "requeue")
    assert enforce.classify("the bucket is over quota") is None


def test_a_rule_that_tells_numbers_apart_is_asked_each_time(rules):
    rules(rule(id="code", pattern="pump status 4[0-2]", kind="hardware"))
    found = [enforce.classify(f"pump status {n}") is not None for n in (50, 41, 43, 40)]
    assert found == [False, True, False, True]


def test_files_that_are_named_come_before_the_variables(rules, tmp_path):
    rules(rule(id="later", pattern="jam", kind="busy"))
    (tmp_path / "named.toml").write_text(rule(id="first", pattern="jam", kind="hardware"))
    assert match_of(Matcher(load_rules([tmp_path / "named.toml"])), "jam").meaning.rule == "first"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[[rule]\n", "this is not TOML"),
        ("[rule]\nid = 'a'", "in double brackets"),
        ("[[rules]]\nid = 'a'", "unknown key 'rules'"),
        (KV_CACHE.encode("utf-16"), "not UTF-8"),
        (b" " * (2**22 + 1), "at most 4 MiB"),
        (rule(pattern="abc", kind="busy"), "rule 1: it has no id"),
        (rule(id="a", kind="busy"), "rule 'a': it has no pattern"),
        (rule(id="a", pattern="abc"), "rule 'a': it needs one of kind"),
        (rule(id="a", pattern="abc", kind="busy", harmless=True), "but has kind and harmless"),
        (rule(id="a", pattern="abc", kind="oom"), "unknown kind 'oom': choose from out_of_memory"),
        (rule(id="a", pattern="abc", cause="gpu_error"), "needs a kind or a status"),
        (rule(id="a", pattern="abc", status="cudaErrorNoDevic"), "did you mean cudaErrorNoDevice"),
        (rule(id="a", pattern="abc", kind="busy", library="blas"), "unknown library 'blas'"),
        (rule(id="a", pattern="abc", kind="busy", hnit="x"), "unknown key 'hnit'"),
        (rule(id="a", pattern=3, kind="busy"), "pattern must be a string"),
        (rule(id="a", pattern="abc", harmless="yes"), "harmless must be true or false"),
        (rule(id="a", pattern="abc(", kind="busy"), "the pattern 'abc(' is wrong"),
        (rule(id="a", pattern="abc", unless=["["], kind="busy"), "the pattern '[' is wrong"),
        (rule(id="a", pattern="abc|.*", kind="busy"), "3 characters of plain text"),
        (rule(id="a", pattern="abc", kind="busy", matches=["ab"]), "does not match 'ab'"),
        (rule(id="a", pattern="abc", kind="busy", ignores=["abc"]), "it matches 'abc'"),
        (rule(id="a", pattern="abc", kind="busy") * 2, "an earlier rule has this id"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_reason(rules, text, reason):
    (path,) = rules(text)
    with pytest.raises(RuleError) as caught:
        load_rules()
    assert str(caught.value).startswith(f"{path}: ")
    assert reason in str(caught.value)


def test_a_bad_file_never_fails_the_error_path(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ENFORCE_RULES", str(tmp_path / "missing.toml"))
    with caplog.at_level(logging.WARNING, "enforce"):
        kinds = [enforce.classify("CUDA out of memory.").kind for _ in range(2)]
    assert kinds == ["out_of_memory"] * 2
    (record,) = caplog.records
    assert "missing.toml: No such file" in record.getMessage()


@pytest.mark.parametrize("arguments", [("explain", "a line"), ("triage", os.devnull)])
def test_a_bad_file_ends_a_command_with_2(rules, command, arguments):
    (path,) = rules(rule(id="mine", pattern="abc(", kind="busy"))
    command(*arguments, code=2)
    assert f"{path}: rule 'mine': the pattern" in command.err
