"""The filter and the cache only save time: a line reads the same without them."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from enforce._match.basis import record_of
from enforce._match.keywords import terms_of
from enforce._match.matcher import Matcher
from enforce._match.rule_files import our_rules
from enforce._match.tables import data
from enforce._native import LineFilter, count_newlines, plain_text, shape_of
from support.compilers import in_full

RULES = [*our_rules(), *our_rules("/jobs")]
READER = Matcher(RULES)
EXAMPLES = [
    line for rule in RULES for text in rule.matches + rule.ignores for line in text.splitlines()
]
NUMBERED = [
    "cuda error err=700",
    "[218] Call to cuLinkComplete results in UNKNOWN",
    "NVRM: Xid (PCI:0000:3b:00): 79, pid=1",
    "cuBLAS error 13 at ggml.cu:70",
    "hipMalloc(): 2",
    "cudaErrorInvalidValue (cuda 1): bad [rank 3]",
]

ATOMS = st.sampled_from(
    [
        *"abc -0",
        "ab",
        "abc",
        "Cab",
        r"\.",
        r"\d",
        r"\w",
        ".",
        "[ab]",
        "[^a]",
        "[a-c]",
        "[]a]",
        r"\b",
    ]
)
REPEATS = st.sampled_from(["", "", "", "?", "*", "+", "{2}", "{0,2}", "{,2}", "{1,}?", "++"])
OPENINGS = st.sampled_from(["(", "(?:", "(?:", "(?-i:", "(?=", "(?!", "(?>"])
PATTERNS = st.recursive(
    st.tuples(ATOMS, REPEATS).map("".join),
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=5).map("".join),
        st.lists(inner, min_size=2, max_size=3).map("|".join),
        st.tuples(OPENINGS, inner, st.just(")"), REPEATS).map("".join),
    ),
    max_leaves=10,
)
TEXTS = st.lists(st.sampled_from([*"abc -07.]", "ab", "abc", "CAB"]), max_size=12).map("".join)


def sampled(most, *strategies):
    """As `given`, with an eighth as many examples in the quick tests."""

    def decorate(test):
        @pytest.mark.parametrize("count", [most // 8, in_full(most)])
        def try_examples(count):
            settings(max_examples=count)(given(*strategies)(test))()

        return try_examples

    return decorate


def passes(pattern, line):
    terms = terms_of(pattern)
    return not all(terms) or LineFilter([(0, True, each) for each in terms]).select(line.encode())


@sampled(300, PATTERNS, st.lists(TEXTS, min_size=8, max_size=8))
def test_the_filter_passes_every_line_that_any_pattern_matches(pattern, lines):
    assume(not re.search(r"\\b[?*+{]", pattern))
    matched = [line for line in lines if re.search(pattern, line, re.IGNORECASE | re.ASCII)]
    assert all(passes(pattern, line) for line in matched)


@pytest.mark.parametrize(
    ("pattern", "terms"),
    [
        (r"KV cache is full \(\d+ blocks\)", [[["KV cache is full (0"], ["0 blocks)"]]]),
        ("colou?r|hue", [[["colour", "color"]], [["hue"]]]),
        ("disk (?:full|bad).{0,9}(?!not )sda", [[["disk full", "disk bad"], ["sda"]]]),
        (r"disk\x20full", [[]]),
        (r"disk|\w+", [[["disk"]], []]),
    ],
)
def test_a_patterns_plain_text_is_what_the_filter_looks_for(pattern, terms):
    assert terms_of(pattern) == terms


class _PassingEverything:
    def __init__(self, reader):
        self._labels = tuple(range(4 + len(reader._patterns)))

    def labels(self, line, anyway):
        return self._labels


def unaided(line):
    reader = UNAIDED
    reader._shapes.clear()
    return reader.match(record_of(line))


UNAIDED = Matcher(RULES)
UNAIDED._filter = _PassingEverything(UNAIDED)
WORDS = [
    *data("parts.toml")["library"].split("|"),
    *("cuMemAlloc", "cudaMalloc", "hipFree", "CUDA_CHECK", "rocblas_sgemm", "a.cu", "GPU", "NCCL"),
    *("error", "Error", "failed", "err", "status", "returned", "init", "in", "at", "()", "warn"),
    *("out of memory", "invalid argument", "internal error", "invalid value", "2", "700", "13"),
]
GAPS = st.sampled_from([" ", " ", " ", ": ", "=", "", "_", " (", "] "])
SENTENCES = st.lists(st.tuples(st.sampled_from(WORDS), GAPS).map("".join), max_size=6).map("".join)


@sampled(500, SENTENCES | st.sampled_from(EXAMPLES + NUMBERED))
def test_a_line_reads_the_same_with_no_filter(line):
    assert READER.match(record_of(line)) == unaided(line)


@sampled(
    300, st.sampled_from(NUMBERED) | st.sampled_from(EXAMPLES), st.randoms(use_true_random=False)
)
def test_a_line_reads_the_same_after_one_that_differs_in_its_numbers(line, random):
    def other(number):
        near = [number[0], "0", "2", "9", "13", "45", "79", "700"]
        return random.choice([each for each in near if len(each) == len(number[0])])

    for variant in (line, re.sub(r"\d+", other, line)):
        assert READER.match(record_of(variant)) == unaided(variant)


def test_a_flood_is_read_anew_only_when_a_number_that_matters_changes(monkeypatch):
    reader, reads = Matcher(RULES), []
    read = reader._read
    monkeypatch.setattr(reader, "_read", lambda *given: reads.append(1) or read(*given))
    for n in range(1, 400):
        numbered = f"step {n**3} at {n * 7919:#x}: CUDA error {(2, 700)[n % 2]}"
        assert reader.match(record_of(numbered)).meaning.code == (2, 700)[n % 2]
        warned = f"n{n}:{n}:9 [{n % 8}] NCCL WARN NET/IB : Got completion from peer <{n * n}>"
        groups = reader.match(record_of(warned)).groups
        assert groups == {"host": f"n{n}", "device": str(n % 8)}
    assert len(reads) < 10


def test_there_is_no_limit_to_meet_in_the_number_of_keywords():
    terms = [
        (n, True, [[f"{n:x}".translate({48 + d: 103 + d for d in range(10)}) + " is lost"]])
        for n in range(20_000)
    ]
    assert 19_999 in LineFilter(terms).labels("kehf is lost", False)


@given(st.lists(st.sampled_from(["x" * 70, "disk full", "gone", "\n", "\n", "\r", "é"])))
def test_lines_are_picked_with_their_places(pieces):
    block = "".join(pieces).encode()
    wanted = [
        (block.count(b"\n", 0, line.start()), *line.span())
        for line in re.finditer(rb"[^\r\n]+", block)
        if b"disk full" in line[0] or b"gone" in line[0]
    ]
    assert WATCHING.select(block) == wanted
    assert count_newlines(block) == block.count(b"\n")


WATCHING = Matcher([], watch=["disk full", "gone"])


@pytest.mark.parametrize(
    "code",
    [
        *(
            b"\x1b[1;31m",
            b"\x1b[?25l",
            b"\x1b[2K",
            b"\x1b(B",
            b"\x1b]0;title\x07",
            b"\x1b]8;;a\x1b\\",
        ),
        *(rb"\u001b[0m", rb"\\u001b[0m", rb"\x1b[31m", rb"\033[0m", b"#033[0m"),
    ],
)
def test_a_terminal_code_is_removed_wherever_it_stands(code):
    for before in (0, 5, 126, 127, 128, 300):
        for after in (b"", b"y" * 200):
            assert plain_text(b"x" * before + code + after) == b"x" * before + after


def test_what_only_begins_like_a_code_stays():
    text = "C:\\x1b\\033 #033 \x1b \x1b]open\n© \x1b[".encode()
    assert plain_text(text) == text


def test_a_shape_has_one_digit_for_each_number():
    assert shape_of("rank12 0x7fab 3f9c-bad 1.25") == "rank0 0 0-bad 0.0"


def test_a_word_of_healthy_logs_is_not_the_one_that_lines_are_picked_by():
    assert terms_of(r"\bno \w+ kernel") == [[["no "], [" kernel"]]]


def test_the_lines_of_a_healthy_job_never_reach_python():
    healthy = (
        "Epoch 3: 37%|###  | 41/99 [00:37<01:00, 3.2it/s, loss=2.1, error_rate=0.4]\n"
        "node1:41:41 [1] NCCL INFO Channel 01/0 : 1[1] -> 2[2] via P2P/CUMEM\n"
        "DEBUG loader: shard part-7.parquet opened on cuda:1\n"
    )
    assert READER.select(healthy.encode()) == []


def test_a_keyword_is_found_at_every_place_in_a_large_block():
    for before in (*range(980, 1030), *range(7980, 8030), *range(15_990, 16_020)):
        block = b"\n" * before + b"disk full" + b"\n" * (16_100 - before)
        assert WATCHING.select(block) == [(before, before, before + len("disk full"))]
