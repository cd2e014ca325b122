"""The short way through a round, on real TCPStores. Each rank is a thread with a connection.

The gate's clock stands still, as on a paused machine, and each race is staged on a chosen request.
"""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import enforce
from enforce._ranks import blame, exchange, gate, watcher
from enforce._ranks.exchange import Exchange
from enforce._ranks.member import Member, StoreLostError
from enforce._ranks.verdict import HEALTHY, Verdict
from support.ranks import loopback_store

dist = pytest.importorskip("torch.distributed")

PATIENT, HASTY = 120, 0.001
FEWEST_RANKS, KEEP_FOR_QUESTIONS = gate.FEWEST_RANKS, gate.keep_for_questions
LONGEST_ROLL_CALL = exchange._LONGEST_ROLL_CALL
REQUESTS = {
    *("add", "append", "barrier", "check", "clone", "compare_set", "delete_key", "get"),
    *("list_keys", "multi_get", "multi_set", "num_keys", "set", "wait"),
}


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


class Tapped:
    """A store that calls `before` and `after` with the name of each request."""

    def __getattribute__(self, name):
        attribute = super().__getattribute__(name)
        if name not in REQUESTS:
            return attribute

        def request(*arguments):
            self.rank.before(name)
            answer = attribute(*arguments)
            self.rank.after(name)
            return answer

        return request


class Connection(Tapped, dist.TCPStore):
    pass


class GroupsStore(Tapped, dist.PrefixStore):
    pass


class Rank:
    def __init__(self, port, number, size, group="group"):
        self.number = number
        self.before = self.after = lambda request: None
        self.connection = Connection("127.0.0.1", port)
        self.store = GroupsStore(group, dist.PrefixStore("default_pg", self.connection))
        self.connection.rank = self.store.rank = self
        self.member = Member(Exchange(self.store, number, list(range(size))), dict)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(gate, "time", clock := Clock())
    monkeypatch.setattr(gate, "FEWEST_RANKS", 2)
    monkeypatch.setattr(gate, "LONGEST_FAREWELL", PATIENT)
    monkeypatch.setattr(gate, "keep_for_questions", lambda *_: None)
    monkeypatch.setattr(exchange, "_LONGEST_ROLL_CALL", PATIENT)
    monkeypatch.setattr(exchange, "_PAUSE", HASTY)
    return clock


@pytest.fixture(params=["libuv", "older"])
def host(request):
    return loopback_store(use_libuv=request.param == "libuv")


@pytest.fixture
def pool():
    with ThreadPoolExecutor(FEWEST_RANKS) as pool:
        yield pool


@pytest.fixture
def ranks(host, pool):
    return started(pool, host, 3)


def started(pool, host, size, group="group"):
    """Ranks that have joined the group, and passed its first gate."""
    ranks = [Rank(host.port, number, size, group) for number in range(size)]
    assert steps(pool, ranks) == [HEALTHY] * size
    return ranks


def step(rank, *, fails=False, timeout=PATIENT):
    failure = blame.describe(enforce.OutOfMemoryError("x"), rank.number) if fails else None
    rank.member.enter()
    try:
        return rank.member.share(failure, timeout)
    finally:
        rank.member.exit()


def steps(pool, ranks):
    return list(pool.map(step, ranks))


def send_to_the_gate(pool, host, rank, **options):
    """Start a healthy step. Gives its future, once the store has counted the rank."""
    key = f"{rank.member.exchange._gates_prefix}/{rank.member.rounds.begun + 1}"
    before = host.get(key) if host.check([key]) else None
    future = pool.submit(step, rank, **options)
    while not host.check([key]) or host.get(key) == before:
        time.sleep(HASTY)
    return future


def time_out_beside(pool, host, slow, hasty, release):
    """Gives the hasty rank's verdict and the slow one's future. `release` frees the slow one."""
    waiting = send_to_the_gate(pool, host, slow)
    verdict = step(hasty, timeout=HASTY)
    release.set()
    return verdict, waiting


def tally_of(host):
    return sum(int(host.get(key)) for key in host.list_keys() if key.endswith("/tally"))


def wait_for_a_report(host):
    while not any(key.endswith("/reports") for key in host.list_keys()):
        time.sleep(HASTY)


def test_a_good_step_takes_two_requests_of_each_rank_and_one_to_clear_up(host, pool, monkeypatch):
    monkeypatch.setattr(gate, "FEWEST_RANKS", FEWEST_RANKS)
    ranks = started(pool, host, FEWEST_RANKS)
    keys, requests = host.num_keys(), []
    for rank in ranks:
        rank.before = requests.append
    assert steps(pool, ranks) == [HEALTHY] * FEWEST_RANKS
    assert Counter(requests) == {"barrier": FEWEST_RANKS, "add": FEWEST_RANKS, "delete_key": 1}
    assert host.num_keys() == keys


def test_the_watcher_asks_nothing_during_a_short_step(ranks, clock, monkeypatch):
    member, requests = ranks[0].member, []
    monkeypatch.setattr(watcher, "time", clock)
    monkeypatch.setattr(Member, "uses_nccl", True)
    member.enter()
    ranks[0].before, vigil = requests.append, watcher._Vigil(member.block)
    clock.now = member.block.began + watcher._LARGE_GROUPS_START / 2
    vigil.look(member)
    assert not requests
    clock.sleep(watcher._LARGE_GROUPS_START)
    vigil.look(member)
    assert requests


@pytest.mark.parametrize("is_last", [True, False])
def test_ranks_that_are_let_through_for_a_failure_do_not_take_it_for_success(
    host, pool, ranks, is_last
):
    early = send_to_the_gate(pool, host, ranks[0])
    if is_last:
        other = send_to_the_gate(pool, host, ranks[1])
    failed = pool.submit(step, ranks[2], fails=True)
    if not is_last:
        wait_for_a_report(host)
        other = pool.submit(step, ranks[1])
    assert failed.result().root.record["rank"] == 2
    assert early.result() == other.result() == failed.result()


def test_a_failure_is_shared_with_no_delay(pool, ranks, clock):
    for _ in range(2):
        verdicts = pool.map(lambda rank: step(rank, fails=rank.number == 1), ranks)
        assert [each.root.record["rank"] for each in verdicts] == [1] * 3
    assert clock.now == 0


def arrive_during_a_time_out(host, pool, ranks, moment):
    """The last rank comes just before this request of the one whose time is up, or after all."""
    patient, hasty, late = ranks
    requests, has_come, futures = count(), threading.Event(), []
    late.after = lambda request: has_come.set()

    def let_the_last_come(request):
        if next(requests) == moment:
            futures.append(pool.submit(step, late))
            has_come.wait()

    hasty.before = let_the_last_come
    waiting = send_to_the_gate(pool, host, patient)
    verdicts = [step(hasty, timeout=HASTY), waiting.result()]
    hasty.before = lambda request: None
    return [*verdicts, futures[0].result() if futures else step(late)], bool(futures)


def test_all_agree_whenever_the_last_rank_comes_during_anothers_time_out(host, pool, ranks):
    keys, silent = host.num_keys(), set()
    for moment in count(1):
        verdicts, came_meanwhile = arrive_during_a_time_out(host, pool, ranks, moment)
        assert verdicts == [verdicts[0]] * 3, moment
        assert steps(pool, ranks) == [HEALTHY] * 3
        silent.add(verdicts[0].silent)
        if not came_meanwhile:
            break
    assert silent == {(), (2,)}
    assert host.num_keys() == keys


def test_a_rank_that_came_in_time_is_not_named_however_slowly_it_wakes(host, pool, ranks):
    slow, hasty, _ = ranks
    requests, may_report = [], threading.Event()

    def let_it_report_once_it_is_awaited(request):
        requests.append(request)
        if "append" in requests and len(requests) > requests.index("append") + 7:
            may_report.set()

    slow.before = lambda request: request == "append" and may_report.wait()
    hasty.before = let_it_report_once_it_is_awaited
    verdict, waiting = time_out_beside(pool, host, slow, hasty, may_report)
    assert verdict.silent == waiting.result().silent == (2,)


def test_a_rank_whose_time_ran_out_at_the_gate_does_not_wait_again(ranks):
    requests = []
    ranks[0].before = requests.append
    assert step(ranks[0], timeout=HASTY).silent == (1, 2)
    assert "wait" not in requests[: requests.index("set")]  # which gives the verdict


def test_a_step_is_healthy_if_the_last_report_comes_as_another_rank_gives_up(host, pool, ranks):
    slow, hasty, late = ranks
    may_decide, has_reported, futures = threading.Event(), threading.Event(), []

    def hold_back_the_verdict(request):
        if request == "compare_set" and tally_of(host) == 3:
            has_reported.set()
            may_decide.wait()

    def let_the_late_one_report(request):
        if not futures and tally_of(host) == 2:
            futures.append(pool.submit(step, late))
            has_reported.wait()

    late.before, hasty.before = hold_back_the_verdict, let_the_late_one_report
    verdict, waiting = time_out_beside(pool, host, slow, hasty, may_decide)
    assert [verdict, waiting.result(), futures[0].result()] == [HEALTHY] * 3


def test_a_latecomers_report_does_not_stand_in_for_a_slow_ranks(host, pool, ranks):
    slow, hasty, late = ranks
    requests, futures, may_report = [], [], threading.Event()

    def let_the_late_one_report_first(request):
        requests.append(request)
        since_report = len(requests) - requests.index("append") if "append" in requests else 0
        if since_report == 7:
            has_reported = threading.Event()
            late.before = lambda request: request == "wait" and has_reported.set()
            futures.append(pool.submit(step, late))
            has_reported.wait()
        elif since_report == 20:
            may_report.set()

    slow.before = lambda request: request == "append" and may_report.wait()
    hasty.before = let_the_late_one_report_first
    verdict, waiting = time_out_beside(pool, host, slow, hasty, may_report)
    assert [verdict, waiting.result(), futures[0].result()] == [HEALTHY] * 3


def test_a_rank_that_dns_stalls_for_half_a_minute_is_not_named(host, pool, ranks, monkeypatch):
    slow, hasty, _ = ranks
    monkeypatch.setattr(exchange, "time", clock := Clock())
    monkeypatch.setattr(exchange, "_LONGEST_ROLL_CALL", LONGEST_ROLL_CALL)
    monkeypatch.setattr(exchange, "_PAUSE", 1.0)
    has_stalled, has_reported = threading.Event(), threading.Event()

    def let_it_report_after_the_stall(request):
        if clock.now > 31:
            has_stalled.set()
            has_reported.wait()

    def stall_before_the_report(request):
        if request == "append":
            has_stalled.wait()
            slow.after = lambda request: request == "add" and has_reported.set()

    slow.before = stall_before_the_report
    hasty.before = let_it_report_after_the_stall
    verdict, waiting = time_out_beside(pool, host, slow, hasty, has_stalled)
    assert verdict.silent == waiting.result().silent == (2,)


def die_at_the_gate(rank):
    with pytest.raises(RuntimeError):
        rank.connection.barrier(f"{rank.member.exchange._gates_prefix}/2", 3, gate.duration(0))


def test_a_rank_that_dies_at_the_gate_is_named_by_the_next_step(host, pool, ranks):
    *living, dead = ranks
    die_at_the_gate(dead)
    assert steps(pool, living) == [HEALTHY] * 2
    waiting = send_to_the_gate(pool, host, living[0])
    assert step(living[1], timeout=HASTY).silent == waiting.result().silent == (2,)


def test_the_roll_call_gives_up_on_a_rank_that_died_at_the_gate(ranks, monkeypatch):
    monkeypatch.setattr(exchange, "_LONGEST_ROLL_CALL", HASTY)
    die_at_the_gate(ranks[2])
    assert step(ranks[0], timeout=HASTY).silent == (1, 2)


def test_ranks_agree_if_one_dies_as_it_opens_the_gate(host, pool, ranks, monkeypatch):
    def die(request):
        if request == "compare_set":
            raise SystemExit

    waiting = send_to_the_gate(pool, host, ranks[0])
    ranks[1].before = die
    with pytest.raises(SystemExit):
        step(ranks[1], timeout=HASTY)
    wait_for_a_report(host)
    monkeypatch.setattr(exchange, "_LONGEST_ROLL_CALL", HASTY)
    assert step(ranks[2], timeout=HASTY).silent == waiting.result().silent == (1,)


def test_a_rank_that_met_ctrl_c_at_the_gate_fails_the_next_step(host, pool, ranks):
    def interrupt(request):
        ranks[2].after = lambda request: None
        raise KeyboardInterrupt

    futures = [send_to_the_gate(pool, host, rank) for rank in ranks[:2]]
    ranks[2].after = interrupt
    with pytest.raises(KeyboardInterrupt):
        step(ranks[2])
    assert [each.result() for each in futures] == [HEALTHY] * 2
    futures = [send_to_the_gate(pool, host, rank) for rank in ranks[:2]]
    ranks[2].member.enter()
    ranks[2].member.report_and_leave(blame.describe(KeyboardInterrupt(), 2))
    assert [each.result().root.record["rank"] for each in futures] == [2] * 2


def test_a_watchers_verdict_frees_the_ranks_at_the_gate_and_reaches_a_late_one(
    host, pool, ranks, monkeypatch
):
    monkeypatch.setattr(gate, "LONGEST_FAREWELL", HASTY)
    futures = [send_to_the_gate(pool, host, rank) for rank in ranks[:2]]
    stuck = Verdict(is_in_step=False, stuck=2)
    assert ranks[2].member.exchange.round_from_aside(2).decide(stuck) == stuck
    assert [*(each.result() for each in futures), step(ranks[2])] == [stuck] * 3


def test_a_watchers_verdict_is_too_late_once_all_have_passed(host, ranks):
    keys = host.num_keys()
    assert ranks[0].member.exchange.round_from_aside(1).decide(Verdict(stuck=0)) == HEALTHY
    assert host.num_keys() == keys


def test_groups_on_one_store_have_gates_of_their_own(host, pool, ranks):
    waiting = [send_to_the_gate(pool, host, rank) for rank in ranks[:2]]
    # The first has the same name, as after a restart.
    for group in ("group", "another"):
        lone, *_ = started(pool, host, 3, group)
        assert step(lone, timeout=HASTY).silent == (1, 2)
    assert [step(ranks[2]), *(each.result() for each in waiting)] == [HEALTHY] * 3


@pytest.mark.parametrize("use_libuv", [True, False])
def test_a_store_that_goes_is_not_taken_for_success(pool, use_libuv):
    host = loopback_store(use_libuv=use_libuv)
    waiting = send_to_the_gate(pool, host, started(pool, host, 2)[1])
    del host
    with pytest.raises(StoreLostError):
        waiting.result()


def test_the_stores_host_keeps_it_for_a_rank_that_is_slow_to_ask(pool, clock, monkeypatch):
    monkeypatch.setattr(gate, "keep_for_questions", KEEP_FOR_QUESTIONS)
    host, is_leaving = loopback_store(), threading.Event()
    first, slow = Exchange(host, 0, [0, 1]), Rank(host.port, 1, 2)
    slow.member = Member(Exchange(slow.connection, 1, [0, 1]), dict)
    slow.after = lambda request: request == "barrier" and is_leaving.wait(PATIENT)
    asking = pool.submit(step, slow)
    assert first.round(1).pass_gate(PATIENT)

    def stay(seconds):
        if seconds:
            is_leaving.set()
            asking.result()

    clock.sleep = stay
    del host, first
    is_leaving.set()
    assert asking.result() == HEALTHY


class OlderPyTorchs(dist.TCPStore):
    @property
    def barrier(self):
        raise AttributeError


@pytest.mark.parametrize("sort", ["file", "hash", "no barrier"])
def test_a_store_without_a_quick_barrier_serves_a_large_group_too(pool, tmp_path, clock, sort):
    host, shared = loopback_store(), dist.HashStore()
    connect = {
        "file": lambda: dist.FileStore(str(tmp_path / "store")),
        "hash": lambda: shared,
        "no barrier": lambda: OlderPyTorchs("127.0.0.1", host.port),
    }[sort]
    ranks, stores = [Rank(host.port, each, 2) for each in (0, 1)], [connect(), connect()]
    for rank, store in zip(ranks, stores, strict=True):
        rank.member = Member(Exchange(dist.PrefixStore("group", store), rank.number, [0, 1]), dict)
    assert steps(pool, ranks) == [HEALTHY] * 2
    verdicts = pool.map(lambda rank: step(rank, fails=rank.number == 1), ranks)
    assert [each.root.record["rank"] for each in verdicts] == [1] * 2
    assert clock.now == 0
