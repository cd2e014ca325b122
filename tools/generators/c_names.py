"""Setting aside the user's macros that have a name which <enforce/enforce.h> uses."""

from generators.cpp_text import header

# Its members, parameters, locals and attributes. A test finds any that is missing.
NAMES = (
    *("name", "summary", "hint", "kind", "recovery", "cu_err", "Logged", "T"),
    *("table", "site", "function", "code", "codes", "pair", "status", "reported_by"),
    *("row", "number", "field", "advice", "detail", "role", "errno_after_call", "host", "device"),
)


def hiding_header() -> str:
    lines = (line for name in NAMES for line in (f'#pragma push_macro("{name}")', f"#undef {name}"))
    return header([], "// A macro of the user's may have one of our names.", *lines)


def restoring_header() -> str:
    return header([], *(f'#pragma pop_macro("{name}")' for name in NAMES))
