import re
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import pytest

import enforce
from support.processes import run_python
from support.statuses import OK, OOM


def summary_of(caught):
    assert caught.value.location.file == __file__
    return caught.value.summary


def test_require_shows_the_condition_and_the_message_as_text():
    rows = 3
    enforce.require(rows, pytest.fail)
    with pytest.raises(enforce.PreconditionError) as caught:
        enforce.require(rows % 4 == 0, "{rows} is 100%")
    assert summary_of(caught) == "Expected rows % 4 == 0: {rows} is 100%"
    assert str(caught.value).startswith("precondition (enforce): Expected rows % 4 == 0")


@pytest.mark.parametrize(
    ("name", "symbol", "passing", "failing"),
    [
        ("eq", "==", 2, 1),
        ("ne", "!=", 1, 2),
        ("lt", "<", 1, 2),
        ("le", "<=", 2, 3),
        ("gt", ">", 3, 2),
        ("ge", ">=", 2, 1),
    ],
)
def test_a_comparison_shows_both_expressions_and_values(name, symbol, passing, failing):
    require, shape = getattr(enforce, f"require_{name}"), [2]
    require(passing, shape[0])
    with pytest.raises(enforce.InvalidArgumentError) as caught:
        require(failing, shape[0], lambda: "why")
    assert summary_of(caught) == f"Expected failing {symbol} shape[0], got {failing} vs 2: why"


def test_not_none_and_instance_return_their_value():
    weights = None
    assert (enforce.require_not_none(0), enforce.require_instance("a", str | int)) == (0, "a")
    with pytest.raises(enforce.NotFoundError) as caught:
        enforce.require_not_none(weights)
    assert summary_of(caught) == "Expected weights not to be None"
    with pytest.raises(enforce.InvalidTypeError) as caught:
        enforce.require_instance(weights, (int, str))
    assert summary_of(caught) == "Expected weights to hold int or str, got NoneType"


@pytest.mark.parametrize("error", [enforce.OutOfRangeError, IndexError])
def test_error_chooses_the_class(error):
    with pytest.raises(error, match="got 5 vs 3") as caught:
        enforce.require_lt(5, 3, error=error)
    assert type(caught.value) is error
    with pytest.raises(TypeError, match="error must be an exception class"):
        enforce.require(True, error="IndexError")


def test_huge_and_broken_values_do_not_hide_the_failure():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    for value in (list(range(10**6)), "x" * 10**6, 10**10000, Broken()):
        with pytest.raises(enforce.InvalidArgumentError) as caught:
            enforce.require_eq(value, None)
        assert len(summary_of(caught)) < 300


@pytest.mark.parametrize("package", ["numpy", "torch"])
def test_an_array_must_be_reduced_first(package):
    values = pytest.importorskip(package).ones(3)
    enforce.require((values == values).all())
    with pytest.raises(TypeError, match="reduce it first"):
        enforce.require_eq(values, values)


@pytest.mark.parametrize("status", [OK, OOM, (OOM, None)])
def test_a_status_is_refused_with_the_name_of_the_right_check(status):
    with pytest.raises(TypeError, match=r"enforce\.check"):
        enforce.require(status)


def test_preconditions_stay_on_under_dash_o():
    done = run_python("import enforce; enforce.require(0)", env={"PYTHONOPTIMIZE": 1}, returncode=1)
    assert "enforce.PreconditionError" in done.stderr


@pytest.mark.parametrize(
    "condition",
    [
        (False, "message"),
        (True, "message"),
        (0, "message"),
        (None, lambda: "message"),
        ("", "a name is needed", 3),
        (False,),
        (True, False),
        [size > 1 for size in (1, 2)],
        (size > 1 for size in (1, 2)),
        map(bool, [0]),
        filter(None, [0]),
        {False},
        {False, "message"},
        frozenset({True, False}),
        {"fits": False}.values(),
        lambda: False,
        Path("absent").exists,
        "a".isdigit,
        re.compile("a").match,
        (0).__bool__,
        partial(bool, 0),
        cache(lambda: False),
    ],
)
def test_what_is_true_whatever_the_condition_is_refused(condition):
    with pytest.raises(TypeError, match="is always true"):
        enforce.require(condition)


@pytest.mark.parametrize("package", ["numpy", "torch"])
def test_so_is_an_arrays_truth_in_a_tuple(package):
    values = pytest.importorskip(package).zeros(3)
    enforce.require((values, "a label"))
    for condition in (values.all() == 1, values > 0, values.sum()):
        with pytest.raises(TypeError, match="is always true"):
            enforce.require((condition, "message"))


@pytest.mark.parametrize("package", ["numpy", "torch"])
def test_so_is_a_reduction_that_was_not_called(package):
    with pytest.raises(TypeError, match="call it"):
        enforce.require(pytest.importorskip(package).zeros(3).all)


def test_a_class_or_a_model_is_no_forgotten_call():
    nn = pytest.importorskip("torch").nn
    enforce.require(nn.ReLU)
    enforce.require(nn.ReLU())
    with pytest.raises(enforce.PreconditionError):
        enforce.require(nn.Sequential())


def test_so_are_a_coroutine_and_a_message_that_comes_first():
    async def is_ready():
        return False

    with closing(is_ready()) as coroutine, pytest.raises(TypeError, match="await it"):
        enforce.require(coroutine)
    with pytest.raises(TypeError, match="the condition comes first"):
        enforce.require("message", False)


def test_data_holds_unless_it_is_empty():
    for data in [(0, 3), ("a", "b"), [None], "text", {0}, {"verbose": False}]:
        enforce.require(data, "message")
        with pytest.raises(enforce.PreconditionError):
            enforce.require(type(data)())
