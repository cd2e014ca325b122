"""Each library's statuses and facts, for C++."""

from json import dumps

from enforce._base.taxonomy import Kind, Recovery
from enforce._catalog.registry import LIBRARIES, Library, name_at, table
from enforce._errors import GpuError
from generators.cpp_text import any_of, camel, header, private

# The functions of detail/runtime that serve each fact.
_TEXT_READERS = {"cudnnGetLastErrorString": "read_cudnn_text", "ncclGetLastError": "read_nccl_text"}


def recognisers_header(libraries: list[Library]) -> str:
    """What every file reads: no table, only what knows a library's type and its successes."""
    return header(
        ['"library.hpp"'],
        *private(
            f"inline constexpr const char* kLibraryNames[] = {{{_listed(libraries)}}};",
            "",
            "// For code that has only an error, and so only its library's name.",
            _name_test(
                "has_last_error_slot", [x for x in libraries if x.facts.has_last_error_slot]
            ),
            _name_test("is_collective", [x for x in libraries if x.facts.is_collective]),
            "",
            *(
                f"ENFORCE_DETAIL_WARM_API const Library& {each.name}_library() noexcept;"
                for each in libraries
            ),
            "",
            "// A porting layer may define the name that a type is known by as another library's.",
            *(
                line
                for each in libraries
                if not each.facts.shares_type_with
                for line in _recogniser(each)
            ),
        ),
    )


def _listed(libraries: list[Library]) -> str:
    return ", ".join(dumps(each.name) for each in libraries)


def _name_test(fact: str, libraries: list[Library]) -> str:
    test = any_of("library", (dumps(each.name) for each in libraries))
    return f"inline bool {fact}(const std::string& library) {{ return {test}; }}"


def _recogniser(library: Library) -> list[str]:
    name, facts, statuses = camel(library.name), library.facts, table(library.name).by_code
    known_by = facts.known_by or next(iter(library.successes))
    others = sorted(set(library.successes.values()) - {0})
    running = [code for code, cls in statuses.items() if cls.kind is Kind.not_ready]
    renumbered = facts.renumbered_codes
    twin = next((n for n, x in LIBRARIES.items() if x.facts.shares_type_with == library.name), None)
    members = [f'static constexpr const char* kName = "{library.name}";']
    if twin:
        members.append(
            "template <class = void> static const Library& facts(bool is_twin = false) "
            f"{{ return is_twin ? {twin}_library() : {library.name}_library(); }}"
        )
    else:
        members.append(
            "template <class = void> static const Library& facts(bool = false) "
            f"{{ return {library.name}_library(); }}"
        )
    if others or facts.positive_is_warning:
        test = "code > 0" if facts.positive_is_warning else any_of("code", others)
        members.append("static constexpr bool kHasOtherSuccesses = true;")
        members.append(f"static constexpr bool is_other_success(int code) {{ return {test}; }}")
    if running:
        test = any_of("code", running)
        members.append(f"static constexpr bool is_running(int code) {{ return {test}; }}")
    if facts.driver_error_code:
        members.append(f"static constexpr int kDriverErrorCode = {facts.driver_error_code};")
    if renumbered:
        members += [
            "template <class T> static constexpr int listed_code(T status) {",
            *(
                f"  if (status == T::{statuses[code].status_name}) return {code};"
                for code in renumbered
            ),
            "  return static_cast<int>(status);",
            "}",
        ]
    return [
        "",
        f"struct {name} : UsualTag {{",
        *(f"  {member}" for member in members),
        "};",
        f"#ifndef {known_by}",
        f"template <class T> {name} library_tag(const T*, decltype(T::{known_by})*);",
        "#endif",
    ]


def library_header(library: Library) -> str:
    successes = {code: name for name, code in reversed([*library.successes.items()])}
    rows = [
        _row(code, name, Kind.internal, Recovery.fix_call, "", "")
        for code, name in sorted(successes.items())
    ]
    rows += [
        _row(code, name_at(cls, code), cls.kind, cls.recovery, cls.summary, _hint(library, cls))
        for code, cls in sorted(table(library.name).by_code.items())
    ]
    return header(
        [
            '"../detail/catalog/libraries.hpp"',
            '"../detail/report/evidence.hpp"',
            '"../detail/runtime/driver_log.hpp"',
            '"../detail/runtime/last_error.hpp"',
        ],
        *private(
            f"ENFORCE_DETAIL_WARM_API const Library& {library.name}_library() noexcept {{",
            "  static constexpr Library kLibrary{",
            f'    "{library.name}",',
            "\n".join(rows) + ",",
            *(f"    /*{field}=*/{value}," for field, value in _fields(library).items()),
            "  };",
            "  return kLibrary;",
            "}",
        ),
    )


def _hint(library: Library, cls: type[GpuError]) -> str | None:
    # Such a hint says what the number once was, and C++ knows the status by its name.
    return None if cls.code in library.facts.renumbered_codes else cls.hint


def _row(*fields: object) -> str:
    literals = [dumps(f"{'' if each is None else each}")[:-1] + r'\0"' for each in fields]
    return f"    {' '.join(literals[:4])}\n      {literals[4]}\n      {literals[5]}"


def _fields(library: Library) -> dict[str, object]:
    """The members of `Library` that follow its statuses."""
    facts, ambiguous = library.facts, library.facts.ambiguous_codes
    reader = "read_driver_log" if facts.uses_driver_log else None
    # Asking HIP for the device would start it, unless it is the runtime's own call that failed.
    knows_device = facts.uses_current_device and (
        facts.platform == "CUDA" or facts.has_last_error_slot
    )
    fields = {
        "platform": dumps(facts.platform or ""),
        "unloading_code": facts.unloading_code or 0,
        "system_error_code": facts.system_error_code or 0,
        "clear_last_error": f"clear_{library.name}_last_error" * facts.has_last_error_slot,
        "read_text": _TEXT_READERS[facts.text_function] if facts.text_function else reader,
        "current_device": f"current_{(facts.platform or '').lower()}_device" * knows_device,
        "gather": f"gather_{(facts.platform or '').lower()}" * knows_device,
        "is_ambiguous": f"[](int code) {{ return {any_of('code', ambiguous)}; }}" * bool(ambiguous),
        "ask_runtime": f"ask_{library.name}_runtime" * bool(ambiguous),
    }
    return {name: "nullptr" if value in ("", None) else value for name, value in fields.items()}
