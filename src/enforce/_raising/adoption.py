"""Giving another framework's GPU exception our class too, without taking anything from it."""

import os
from typing import NoReturn, Unpack

from enforce._base.chains import walk
from enforce._base.companions import companion_of, set_companion, set_wrapped_error
from enforce._base.log import best_effort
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
    copy_of,
    is_announced,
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
from enforce._raising.announcing import announce
from enforce._raising.call_site import raised_at
from enforce._raising.finding import can_take_our_class, carried_error, error_behind

_FIELDS = frozenset(name for name in dir(Error) if not hasattr(Exception, name) and name[0] != "_")
# Marks a framework's exception that has been announced through another object.
_ANNOUNCED = "_enforce_announced"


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
        replacement.__context__, replacement.__traceback__ = context, traceback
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
        for member in _group_members(exception):
            _adopt_one(member, label if _is_group(exception) else None, pinned, {}, in_place=True)
        if not _is_group(exception):
            return _adopt_one(exception, label, pinned, fields, in_place=False)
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


def _is_group(exception: BaseException) -> bool:
    return isinstance(exception, BaseExceptionGroup)


def _group_members(exception: BaseException) -> list[BaseException]:
    groups = (link for link in walk(exception) if isinstance(link, BaseExceptionGroup))
    members = {id(each): each for group in groups for each in group.exceptions}
    return [each for each in members.values() if not _is_group(each)]


def _adopt_one(
    exception: BaseException, label: str | None, pinned: bool, fields: Fields, *, in_place: bool
) -> BaseException:
    found = error_behind(exception)
    if found is None:
        return exception
    stale: str | None = str(found)
    traceback = exception.__traceback__
    if found is not carried_error(exception):
        stale, result = None, _take_in(found, exception, in_place)
    elif label is not None and found is exception and not in_place and _is_shared(found):
        result = _with_links_of(exception, copy_of(announce(found)))
    else:
        result = exception
    error = carried_error(result)
    assert error is not None
    if label is not None:
        inner = labels.own_labels(found, traceback) if stale is not None else error.labels
        add_label(error, text_of(label), inner, labels.labelling_here(traceback))
    if pinned and error.hint and error.hint.endswith(ASYNCHRONOUS_HINT):
        fields = fields | Fields(hint=error.hint.removesuffix(ASYNCHRONOUS_HINT).rstrip() or None)
    if fields:
        amend(error, **fields)
    if not is_announced(error) and came_from_another_process(exception):
        mark_announced(error)
    announce(error, is_pinned=pinned)
    # A wrapper's traceback already shows its cause.
    _refresh_note(result, stale, may_add=can_take_our_class(result))
    if stale is None:
        _leave_announcement(error, exception)
    return result


def _is_shared(error: Error) -> bool:
    if labels.is_fresh_from_a_thread_future(error, error.__traceback__):
        return True
    return labels.own_labels(error, error.__traceback__) != error.labels


def _take_in(found: Error, exception: BaseException, in_place: bool) -> BaseException:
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
    result = None
    if can_take_our_class(exception) and not in_place:
        with best_effort("giving an exception our class"):
            result = _combine(error, exception)
    if result is not None:
        labels.note_maker(result)
    elif can_take_our_class(exception):
        set_companion(exception, error)
    else:
        set_wrapped_error(exception, error)
    return result or exception


def _leave_announcement(error: Error, exception: BaseException) -> None:
    """A framework's exception may come again, bare or in a wrapper, and is still one failure."""
    record = error.to_dict()
    fields = {name: record[name] for name in CIRCUMSTANCES} | {"recovery": error.recovery}
    for link in filter(can_take_our_class, walk(exception)):
        own = error if link is exception else error_behind(link)
        if carried_error(link) is None and own and title(own) == title(error):
            vars(link)[_ANNOUNCED] = title(error), fields


def _recall_announcement(error: Error, links: list[BaseException]) -> None:
    for link in links:
        said, fields = vars(link).get(_ANNOUNCED, (None, {}))
        if said == title(error):
            amend(error, **fields)
            mark_announced(error)
            if error.pid == os.getpid():
                mark_seen(error)
            return


def _stand_in_for(cause: Error, source: BaseException) -> Error:
    if came_from_another_process(source):
        mark_announced(cause)
    stand_in = from_record(announce(cause).to_dict() | {"message": None})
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
    return _with_links_of(original, adopted)


def _with_links_of(original: BaseException, new: Error) -> Error:
    new.__cause__ = original.__cause__
    new.__suppress_context__ = original.__suppress_context__
    new.__context__, new.__traceback__ = original.__context__, original.__traceback__
    return new
