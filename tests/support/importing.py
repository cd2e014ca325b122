"""Stands where another thread may find itself: between any two statements of an import."""

import sys
from importlib import import_module


def call_throughout_the_import(action, *names):
    """Import the modules, and call `action` before each line of their top levels. Gives a count."""
    lines = []

    def on_line(frame, event, argument):
        lines.append(frame.f_lineno)
        action()
        return on_line

    def on_call(frame, event, argument):
        is_top_level = frame.f_code.co_name == "<module>"
        return on_line if is_top_level and frame.f_globals.get("__name__") in names else None

    sys.settrace(on_call)
    try:
        for name in names:
            import_module(name)
    finally:
        sys.settrace(None)
    return len(lines)
