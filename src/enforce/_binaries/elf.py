"""Finding the GPU code in a program, a library or an object file."""

import re
from typing import IO, cast

from elftools.common.exceptions import ELFError
from elftools.construct import ConstructError
from elftools.elf.elffile import ELFFile

from enforce._binaries import cuda, hip
from enforce._binaries.model import Binary, Unit, UnreadError, collect
from enforce._binaries.window import CUT, Window

MAGIC = b"\x7fELF"
MOST_SECTIONS = 200_000

_LINKED, _RELOCATABLE, _BUNDLES = b".nv_fatbin", b"__nv_relfatbin", b".hip_fatbin"
_CODE_SECTIONS = (_LINKED, _RELOCATABLE, _BUNDLES)
# With one of these a file has GPU code, even if no section that is known here holds it.
_SIGNS = (b".nvFatBinSegment", b".hipFatBinSegment", b".llvm.offloading")
_ANY_SIGN = re.compile(b"|".join(map(re.escape, [*_CODE_SECTIONS, *_SIGNS, hip.MAGIC])))
_GPUS = ("EM_CUDA", "EM_AMDGPU")
_ELSEWHERE = "its GPU code is kept elsewhere, or in an unknown form"
_LONGEST_NAME = 256
_LARGEST_DYNAMIC_SECTION = 2**16
_RUNTIME = re.compile(rb"libcudart(?:-\w+)?\.so\.(\d{1,3})\b")


def read_elf(file: str, window: Window) -> Binary:
    try:
        elf = ELFFile(cast(IO[bytes], window))
        sections = _sections(elf, window)
        if elf["e_machine"] == "EM_CUDA":
            abi = elf["e_ident"]["EI_ABIVERSION"]
            unit = cuda.cubin(abi, elf["e_flags"], sections.get(b".nv.compat"))
            is_empty = not any(name.startswith(b".text.") for name in sections)
            return Binary(file, (unit._replace(is_empty=is_empty),), is_bare=True)
        if elf["e_machine"] == "EM_AMDGPU":
            return Binary(file, (hip.code_object(sections.get(b".note")),), is_bare=True)
        units = _units(sections)
        return Binary(file, units, runtime=_runtime(elf, sections) if units else None)
    except (ELFError, ConstructError):
        raise UnreadError(CUT) from None


def _sections(elf: ELFFile, window: Window) -> dict[bytes, Window]:
    """By their headers alone, since pyelftools' own sections parse whole hash tables."""
    layout, count = elf.structs.Elf_Shdr, elf.num_sections()
    size = layout.sizeof()
    if count == 0:
        raise UnreadError("its table of sections was stripped")
    if count > MOST_SECTIONS:
        raise UnreadError(f"it has over {MOST_SECTIONS:,} sections")
    if elf["e_phnum"]:
        window.require(elf["e_phoff"], elf["e_phnum"] * elf["e_phentsize"])
    table = window.part(elf["e_shoff"], count * size)
    header = layout.parse(table.at(elf.get_shstrndx() * size, size))
    if header["sh_type"] != "SHT_STRTAB" or elf["e_shentsize"] != size:
        raise UnreadError(CUT)
    names = window.part(header["sh_offset"], header["sh_size"])
    if names.size > MOST_SECTIONS * _LONGEST_NAME or names.up_to(1) != b"\0":
        raise UnreadError(CUT)
    # Most files have no GPU code, which the names alone show far sooner.
    if elf["e_machine"] not in _GPUS and not _ANY_SIGN.search(names.at(0, names.size)):
        return {}
    sections = {}
    for index in range(1, count):
        header = layout.parse(table.at(index * size, size))
        name = names.up_to(_LONGEST_NAME, header["sh_name"]).partition(b"\0")[0]
        is_absent = header["sh_type"] == "SHT_NOBITS"
        if name in _CODE_SECTIONS and (is_absent or name in sections):
            raise UnreadError(_ELSEWHERE)
        if not is_absent:
            sections[name] = window.part(header["sh_offset"], header["sh_size"])
    return sections


def _units(sections: dict[bytes, Window]) -> tuple[Unit, ...]:
    units: list[Unit] = []
    # Once a file is linked, its relocatable code is only a leftover.
    if fat_binaries := sections.get(_LINKED) or sections.get(_RELOCATABLE):
        units += collect(cuda.fat_binaries(fat_binaries))
    if bundles := sections.get(_BUNDLES):
        units += collect(hip.bundles(bundles))
    # hipcc -fgpu-rdc gives each entry of a bundle a section, with the entry's name.
    if entries := [name for name in sections if name.startswith(hip.MAGIC + b"hip")]:
        units.append(Unit(tuple(map(hip.code_named, entries))))
    if not units and any(name in sections for name in _SIGNS):
        raise UnreadError(_ELSEWHERE)
    return tuple(units)


def _runtime(elf: ELFFile, sections: dict[bytes, Window]) -> int | None:
    tags, strings = sections.get(b".dynamic"), sections.get(b".dynstr")
    if not (tags and strings):
        return None
    layout = elf.structs.Elf_Dyn
    for offset in range(0, min(tags.size, _LARGEST_DYNAMIC_SECTION), layout.sizeof()):
        tag = layout.parse(tags.at(offset, layout.sizeof()))
        if tag["d_tag"] == "DT_NEEDED" and (
            found := _RUNTIME.match(strings.up_to(_LONGEST_NAME, tag["d_val"]))
        ):
            return int(found[1])
    return None
