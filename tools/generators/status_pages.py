"""The pages of docs/statuses."""

from collections.abc import Iterable

from enforce._base import message
from enforce._base.taxonomy import FATAL, RETRYABLE
from enforce._catalog.kinds import KIND_CLASSES
from enforce._catalog.registry import LIBRARIES, Library, entry_of, names_of, table
from enforce._errors import GpuError
from generators import NOTICE


def page(title: str, *lines: str) -> str:
    return "\n".join([f"<!-- {NOTICE} -->", f"# {title}", "", *lines, ""])


def markdown_table(heads: list[str], rows: Iterable[list[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)]


def index_page() -> str:
    libraries = (
        [f"[`{name}`]({name}.md)", each.facts.title, f"`{each.error.__name__}`"]
        for name, each in LIBRARIES.items()
    )
    kinds = (
        [
            f"`{kind}`",
            f"`{cls.__name__}`",
            ", ".join(f"`{base.__name__}`" for base in cls.__bases__),
            f"`{cls.recovery}`",
            cls.__doc__ or cls.summary,
        ]
        for kind, cls in KIND_CLASSES.items()
    )
    recoveries = (
        [f"`{each}`", advice, "retryable" * (each in RETRYABLE) + "fatal" * (each in FATAL)]
        for each, advice in message.ADVICE.items()
    )
    return page(
        "Statuses",
        "The kinds and recoveries are model-labelled, from the vendors' headers and documentation.",
        "",
        "## Libraries",
        "",
        *markdown_table(["Library", "Covers", "Python class"], libraries),
        "",
        "## Kinds",
        "",
        *markdown_table(["Kind", "Class", "Bases in Python", "Usual recovery", "Meaning"], kinds),
        "",
        "## Recoveries",
        "",
        *markdown_table(["Recovery", "What to do", "Counts as"], recoveries),
    )


def library_page(library: Library) -> str:
    def row(cls: type[GpuError]) -> list[str]:
        old_code = f" (once {entry_of(cls).old_code})" if entry_of(cls).old_code else ""
        meaning = f"{cls.summary} {cls.hint or ''}".strip().replace("__", r"\_\_")
        return [
            f"{cls.code}{old_code}",
            "<br>".join(f"`{name}`" for name in names_of(cls)),
            f"`{cls.__name__}`",
            f"`{cls.kind}`",
            f"`{cls.recovery}`",
            meaning,
        ]

    successes = ", ".join(f"`{name}` ({code})" for name, code in library.successes.items())
    return page(
        f"Statuses of {library.facts.title}",
        f"The classes are in `enforce.backends.{library.name}`, and each is an "
        f"`enforce.{library.error.__name__}`. Success is {successes}."
        + " A positive status is a warning, and passes."
        * library.facts.positive_is_warning,
        "",
        *markdown_table(
            ["Code", "Name", "Class", "Kind", "Recovery", "Meaning, and what to try"],
            map(row, table(library.name).classes),
        ),
    )
