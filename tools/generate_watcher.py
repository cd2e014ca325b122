"""Write the list of functions that `enforce run --watch` sees: python tools/generate_watcher.py

It needs the vendors' headers, which `tests/run` installs. Its output is committed.
"""

from enforce._watch.functions import LIST
from generators.watcher import function_list

if __name__ == "__main__":
    LIST.write_text(function_list(), encoding="ascii")
