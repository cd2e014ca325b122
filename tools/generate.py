"""Write the C and C++ tables and the status pages from the catalog: python tools/generate.py"""

from pathlib import Path

from enforce._catalog.registry import LIBRARIES
from generators.c_names import hiding_header, restoring_header
from generators.c_statuses import statuses_header
from generators.cpp_libraries import library_header, recognisers_header
from generators.cpp_taxonomy import kinds_header, taxonomy_header
from generators.cpp_text import header
from generators.status_pages import index_page, library_page

ROOT = Path(__file__).parents[1]


def generated_files() -> dict[Path, str]:
    headers, pages = ROOT / "cpp/include/enforce", ROOT / "docs/statuses"
    files = {
        headers / "detail/catalog/taxonomy.hpp": taxonomy_header(),
        headers / "kinds.hpp": kinds_header(),
        headers / "detail/catalog/libraries.hpp": recognisers_header([*LIBRARIES.values()]),
        headers / "detail/catalog/tables.hpp": header(
            f'"../../backends/{name}.hpp"' for name in LIBRARIES
        ),
        headers / "detail/c/statuses.h": statuses_header(),
        headers / "detail/c/hide_macros.h": hiding_header(),
        headers / "detail/c/restore_macros.h": restoring_header(),
        pages / "README.md": index_page(),
    }
    for name, library in LIBRARIES.items():
        files[headers / f"backends/{name}.hpp"] = library_header(library)
        files[pages / f"{name}.md"] = library_page(library)
    return files


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, encoding="utf-8")
