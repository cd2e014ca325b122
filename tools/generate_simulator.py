"""Write what the simulator takes from headers: python tools/generate_simulator.py [FRONT]...

It needs the vendors' headers, which `tests/run` installs. Its output is committed.
"""

import sys

from generators.simulator.fronts import front_names, generated_files

if __name__ == "__main__":
    for front in sys.argv[1:] or front_names():
        for path, text in generated_files(front).items():
            path.write_text(text, encoding="utf-8")
