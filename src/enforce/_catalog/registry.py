"""What has been declared: each library, and the table of its statuses."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from enforce._base.late_import import load_module
from enforce._errors import GpuError

Platform = Literal["CUDA", "HIP"]


class Facts(NamedTuple):
    """What is special about a library that ships in the catalog. C++ gets it by generation."""

    title: str
    platform: Platform | None = None
    prefix: str = ""  # what the names of its failures start with
    sonames: tuple[str, ...] = ()  # for asking a copy that is already loaded, the newest first
    counterpart_of: tuple[str, ...] = ()  # the NVIDIA libraries that it stands for on AMD
    shares_type_with: str | None = None  # the library whose very status type it has
    known_by: str | None = None  # a name that only its type has, if its others are too common
    driver_error_code: int | None = None  # the status that comes with the driver's own CUresult
    positive_is_warning: bool = False
    uses_current_device: bool = True  # a compiler or a monitor does not
    is_collective: bool = False  # one rank alone may not repeat a call
    has_last_error_slot: bool = False  # read by <name>PeekAtLastError and <name>GetLastError
    uses_driver_log: bool = False  # NVIDIA's driver logs why it refused a call
    text_function: Literal["cudnnGetLastErrorString", "ncclGetLastError"] | None = None
    ambiguous_codes: tuple[int, ...] = ()  # only the live runtime knows if the context is lost
    renumbered_codes: tuple[int, ...] = ()  # of statuses that older releases numbered otherwise
    unloading_code: int | None = None  # what every call gives while the process exits
    system_error_code: int | None = None  # the status that errno says more of


class Library(NamedTuple):
    name: str
    error: type[GpuError]
    status_types: tuple[type | str, ...]  # a name stands for a binding's type of that name
    successes: Mapping[str, int]  # the usual one comes first
    facts: Facts
    is_built_in: bool

    @property
    def usual_success(self) -> int:
        return next(iter(self.successes.values()))

    def succeeded(self, code: int) -> bool:
        return code in self.successes.values() or (code > 0 and self.facts.positive_is_warning)


class Entry(NamedTuple):
    """What a status's class statement gave, beside its name and code."""

    aliases: tuple[str, ...] = ()
    old_code: int | None = None
    same_as: type[GpuError] | None = None


class Table(NamedTuple):
    """One library's failures."""

    classes: dict[type[GpuError], Entry]
    by_code: dict[int, type[GpuError]]
    by_name: dict[str, type[GpuError]]  # in lower case, aliases included


# Any thread may declare more, so go through a copy of these, and of a table's dictionaries.
LIBRARIES: dict[str, Library] = {}
TABLES: dict[str, Table] = {}  # a built-in library's is empty until its module is imported
# Grows with each declaration of a user's, so that what is derived from the catalog can keep up.
user_declarations: list[type[GpuError]] = []
# The libraries, of those that `library=` has named, whose 0 the native module may pass.
ZERO_SUCCEEDS: set[str] = set()

_loaded: set[str] = set()


def table(library: str) -> Table:
    if library not in _loaded:
        if LIBRARIES[library].is_built_in:
            load_module(f"enforce.backends.{library}")
        _loaded.add(library)
    return TABLES[library]


def entry_of(cls: type[GpuError]) -> Entry:
    return TABLES[cls.library or ""].classes.get(cls, Entry())


def names_of(cls: type[GpuError]) -> tuple[str, ...]:
    return (cls.status_name or "", *entry_of(cls).aliases)


def name_at(cls: type[GpuError], code: int) -> str | None:
    """The status's name in the release that gave it this number."""
    entry = entry_of(cls)
    return entry.aliases[0] if code == entry.old_code and entry.aliases else cls.status_name


def is_collective(library: str | None) -> bool:
    return library in LIBRARIES and LIBRARIES[library].facts.is_collective


def folded(name: str) -> str:
    """A library's name, however it was typed."""
    return name.strip().lower().replace("-", "_")
