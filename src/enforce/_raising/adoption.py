"""Giving another framework's GPU exception our class too, without taking anything from it."""

import os
from typing import NoReturn, Unpack

from enforce._base.chains import walk
from enforce._base.companions import companion_of, set_companion, set_wrapped_error
from enforce._base.log import best_effort
from enforce._base.memory import memory_from
from enforce._base.message import ASYNCHRONOUS_HINT
from enforce._base.text import text_of
from enforce._catalog.records import from_record
from enforce._combined import combine
from enforce._errors import (
    CIRCUMSTANCES,
    Error,
    Fields,
    add_label,
    amend,
    is_announced,
    is_in_our_words,
    keep_original_text,
    mark_announced,
    mark_seen,
    restore,
    share_history,
    slot_values,
    title,
)
from enforce._frameworks.pools import came_from_another_process
from enforce._frameworks.registry import package_of
from enforce._raising import labels
from enforce._raising.announcing import announce_found
from enforce._raising.call_site import raised_at
from enforce._raising.copies import own_copy, with_links_of, with_members
from enforce._raising.finding import can_take_our_class, carried_error, error_behind
from enforce._raising.gathering import gather

_FIELDS = frozenset(name for name in dir(Error) if not hasattr(Exception, name) and name[0] != "_")
# Marks a framework's exception that has been announced through another object.
_ANNOUNCED = "_enforce_announced"
_CLAIMED = "_enforce_claimed"


def pass_on(exception: BaseException, label: str | None = None, *, pinned: bool = False) -> None:
    """Label an exception on its way out. Raises its adopted form, if it is to be replaced.

    `pinned` says that the device was idle when the block began, so a fault is the block's own.
    """
    __tracebackhide__ = True
    replacement = adopt(exception, label, pinned)
    if replacement is not exception:
        try:
            raise_instead(replacement)
        finally:
            del replacement  # or this frame would tie it to its own traceback


def raise_instead(replacement: BaseException) -> NoReturn:
    """Raise from inside a handler, with no link to the exception that is being handled."""
    context, traceback = replacement.__context__, replacement.__traceback__
    try:
        raise replacement
    except BaseException:
        # A bare raise leaves these as they are set here.
        object.__setattr__(replacement, "__context__", context)
        replacement.with_traceback(traceback)
        raise


def adopt(
    exception: BaseException,
    label: str | None = None,
    pinned: bool = False,
    /,
    **fields: Unpack[Fields],
) -> BaseException:
    """The exception to raise in this one's place: itself, unless it can take our class."""
    with best_effort("adopting an exception"):
        if isinstance(exception, BaseExceptionGroup):
            return _adopt_group(exception, label, pinned, [], {})
        _adopt_groups_behind(exception, pinned)
        return _adopt_one(exception, label, pinned, fields, None)
    return exception


def annotate(exception: BaseException, **fields: Unpack[Fields]) -> bool:
    """Set fields on the error that an adopted exception is or carries. False if it has none."""
    error = carried_error(exception)
    if error is None:
        return False
    stale = str(error)
    amend(error, **fields)
    _refresh_note(exception, stale, may_add=True)
    return True


def gather_late(exception: BaseException) -> None:
    """Look up the evidence that was left out when this process raised the exception."""
    error = carried_error(exception)
    if error is not None and error.memory is None and error.pid == os.getpid():
        stale = str(error)
        gather(error, None if is_in_our_words(error) and error is exception else exception)
        _refresh_note(exception, stale, may_add=False)


def _adopt_group(
    group: BaseExceptionGroup[BaseException],
    label: str | None,
    pinned: bool,
    outer_way: labels.Way,
    done: dict[int, BaseException],
) -> BaseException:
    """The group itself, or a copy if this task has needed its own copy of a member."""
    way = labels.way_of(group) + outer_way
    for each in group.exceptions:
        if id(each) in done:
            continue
        if isinstance(each, BaseExceptionGroup):
            done[id(each)] = _adopt_group(each, label, pinned, way, done)
        else:
            _adopt_groups_behind(each, pinned)
            done[id(each)] = _adopt_one(each, label, pinned, {}, way)
    _adopt_groups_behind(group.__cause__, pinned)
    if all(done[id(each)] is each for each in group.exceptions):
        return group
    return with_members(group, [done[id(each)] for each in group.exceptions])


def _adopt_groups_behind(exception: BaseException | None, pinned: bool) -> None:
    groups = (link for link in walk(exception) if isinstance(link, BaseExceptionGroup))
    for member in [each for group in groups for each in group.exceptions]:
        if not isinstance(member, BaseExceptionGroup):
            _adopt_one(member, None, pinned, {}, [])


def _adopt_one(
    exception: BaseException,
    label: str | None,
    pinned: bool,
    fields: Fields,
    groups_way: labels.Way | None,
) -> BaseException:
    """`groups_way` is given for a member of a group, which keeps its class."""
    found = error_behind(exception)
    if found is None:
        return exception
    way = [] if label is None else labels.way_of(exception) + (groups_way or [])
    is_shared = label is not None and labels.may_be_shared(found, way)
    stale: str | None = None
    if found is not carried_error(exception):
        result = _take_in(found, exception, may_combine=groups_way is None, is_shared=is_shared)
    else:
        stale, result = str(found), exception
        if is_shared:
            _announce(found, exception, pinned)
            labels.keep_for_later_waiters(found, way)
            result = _copy_or_keep(exception)
    if is_shared and result is exception:
        label = None  # better none than one that the others would see
    error = carried_error(result)
    assert error is not None
    if label is not None:
        inner = labels.own_labels(found, way) if stale is not None else error.labels
        add_label(error, text_of(label), inner, labels.labelling_here(way))
    if pinned and error.hint and error.hint.endswith(ASYNCHRONOUS_HINT):
        fields = fields | Fields(hint=error.hint.removesuffix(ASYNCHRONOUS_HINT).rstrip() or None)
    if fields:
        amend(error, **fields)
    if stale is None and _is_claimed(error, exception):
        mark_seen(error)
    _announce(error, exception, pinned)
    # A wrapper's traceback already shows its cause.
    _refresh_note(result, stale, may_add=can_take_our_class(result))
    if stale is None:
        _leave_announcement(error, exception)
    return result


def _announce(error: Error, exception: BaseException, pinned: bool) -> None:
    if not is_announced(error) and came_from_another_process(exception):
        mark_announced(error)
    announce_found(error, is_pinned=pinned, adopted=exception)


def _is_claimed(error: Error, exception: BaseException) -> bool:
    """Threads that wait on one future adopt its exception at once. The first tells the hooks."""
    if not can_take_our_class(exception):
        return False
    own = os.getpid(), title(error)
    first = vars(exception).setdefault(_CLAIMED, own)
    return first is not own and bool(first == own)


def _copy_or_keep(exception: BaseException) -> BaseException:
    with best_effort("copying an exception"):
        return own_copy(exception)
    return exception


def _take_in(
    found: Error, exception: BaseException, *, may_combine: bool, is_shared: bool
) -> BaseException:
    """The exception with our class or, failing that, with our error as its companion."""
    links = list(walk(exception))
    # If it is one of the exception's causes, that must stay as it is.
    source = next((link for link in links if carried_error(link) is found), None)
    error = found if source is None else _stand_in_for(found, source)
    if source is None:
        _recall_announcement(error, links)
    if error.location is None:
        origin = next((each for each in links if can_take_our_class(each)), exception)
        amend(error, location=raised_at(origin.__traceback__, package_of(type(origin))))
    if can_take_our_class(exception) and may_combine:
        with best_effort("giving an exception our class"):
            combined = _combine(error, exception)
            labels.note_maker(combined)
            return combined
    holder = _copy_or_keep(exception) if is_shared else exception
    (set_companion if can_take_our_class(exception) else set_wrapped_error)(holder, error)
    return holder


def _leave_announcement(error: Error, exception: BaseException) -> None:
    """A framework's exception may come again, bare or in a wrapper, and is still one failure."""
    record = error.to_dict()
    fields = {name: record[name] for name in (*CIRCUMSTANCES, "hint", "detail")}
    fields["recovery"] = error.recovery
    for link in filter(can_take_our_class, walk(exception)):
        own = error if link is exception else error_behind(link)
        if carried_error(link) is None and own and title(own) == title(error):
            vars(link)[_ANNOUNCED] = title(error), fields


def _recall_announcement(error: Error, links: list[BaseException]) -> None:
    for link in links:
        said, fields = vars(link).get(_ANNOUNCED, (None, {}))
        if said == title(error):
            amend(error, **fields | {"memory": memory_from(fields.get("memory"))})
            mark_announced(error)
            if error.pid == os.getpid():
                mark_seen(error)
            return


def _stand_in_for(cause: Error, source: BaseException) -> Error:
    if came_from_another_process(source):
        mark_announced(cause)
    stand_in = from_record(announce_found(cause, adopted=source).to_dict() | {"message": None})
    share_history(stand_in, cause)
    return stand_in


def _refresh_note(exception: BaseException, stale: str | None, *, may_add: bool) -> None:
    error = companion_of(exception)
    if error is None:
        return
    notes = list(getattr(exception, "__notes__", ()))
    if stale in notes:
        notes[notes.index(stale)] = str(error)
    elif may_add:
        notes.append(str(error))
    else:
        return
    # Not by `add_note`, which a frozen class refuses.
    vars(exception)["__notes__"] = notes


def _combine(error: Error, original: BaseException) -> Error:
    for name in _FIELDS - CIRCUMSTANCES.keys():  # it keeps any of those that it has
        if hasattr(original, name) and getattr(original, name) != getattr(error, name):
            raise TypeError(f"our {name} would hide its own")
    adopted: Error = restore(combine(type(error), type(original)), original.args)
    vars(adopted).update(vars(error) | vars(original))
    for name, value in slot_values(original).items():
        setattr(adopted, name, value)
    keep_original_text(adopted, str(original))
    return with_links_of(original, adopted)
