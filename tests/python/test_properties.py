"""Arbitrary objects and text give a result or a documented error."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import enforce
from enforce._catalog.registry import LIBRARIES
from enforce._diagnose.diagnosis import diagnose
from enforce._match import descriptions
from enforce._match.rule_files import our_rules
from enforce._verdict import verdict_on
from support.processes import run_python
from support.statuses import cudaError_t

OBJECTS = st.recursive(
    st.one_of(
        st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary(),
        st.sampled_from([*cudaError_t, object, print, 2**80]),
    ),
    lambda inner: st.lists(inner).map(tuple) | st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)  # fmt: skip
LIBRARY = st.sampled_from([None, *LIBRARIES]) | OBJECTS
FRAGMENTS = st.one_of(
    st.sampled_from(sorted(descriptions.vocabulary("cuda"))),
    st.sampled_from([example for rule in our_rules() for example in rule.matches]),
    st.sampled_from(
        ["CUDA error: ", " (cuda ", "): ", " (enforce): ", "\n", "\r", "\x1b[", "\ud800"]
    ),
    st.sampled_from(['{"a": "', '"}', "[rank", " [rank ", "]", "  at: ", "unknown status", "busy"]),
    st.integers().map(str),
    st.text(max_size=5),
)
TEXTS = st.lists(FRAGMENTS, max_size=12).map("".join)


@given(OBJECTS, LIBRARY)
def test_check(result, library):
    with suppress(enforce.GpuError, TypeError, ValueError):
        values = enforce.check(result, library=library)
        status = result[0] if isinstance(result, tuple) else result
        assert type(status) in (int, cudaError_t)
        assert values is None or isinstance(result, tuple)


@given(OBJECTS | TEXTS, LIBRARY)
def test_lookup(name, library):
    with suppress(LookupError, TypeError, ValueError):
        assert issubclass(enforce.lookup(name, library), enforce.GpuError)


@settings(max_examples=400)
@given(TEXTS)
def test_classify_text(text):
    found = enforce.classify(text)
    assert found is None or str(found)
    assert type(enforce.classify(RuntimeError(text))) is type(found)
    assert enforce.first_fatal() is None


@given(OBJECTS)
def test_classify_objects(value):
    assert isinstance(enforce.classify(OSError(value)), enforce.Error | None)
    if not isinstance(value, str | bytes):
        with pytest.raises(TypeError, match="takes an exception or text"):
            enforce.classify(value)


@settings(max_examples=60)
@given(st.lists(TEXTS.map(lambda text: text.encode(errors="surrogatepass")) | st.binary()))
def test_triage(tmp_path_factory, lines):
    log, block = tmp_path_factory.getbasetemp() / "job.log", b"\n".join(lines)
    log.write_bytes(block)
    for finding in verdict_on(diagnose([str(log)])).to_dict()["findings"]:
        assert 1 <= finding["line"] <= block.count(b"\n") + block.count(b"\r") + 1
        assert finding["count"] >= 1


def test_repetitive_text_is_read_in_linear_time():
    """At this size a quadratic rule would take an hour, and meet the suite's time limit."""
    done = run_python(
        r"""
        import enforce
        pieces = [
            "cuda error ", "cudaError", "nccl warn ", " ", "1", "[", "\x1b[", "\x1b]", "a (b): ",
            "failed to allocate ", "miopen error ", "if you ", "cudaErrorAssert ", "\r", "  if a",
        ]
        for piece in pieces:
            text = piece * (2**17 // len(piece)) + " CUDA error: out of memory"
            enforce.classify(text)
        print(len(pieces))
        """
    )
    assert done.stdout == "15\n"
