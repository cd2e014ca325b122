"""Write each Xid's number, name and immediate action, from NVIDIA's catalog and its driver.

    python tools/collect_xids.py catalog_generated.go nverror.h

The first is the catalog at https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html as
leptonai/gpud holds it, in components/accelerator/nvidia/xid/. The second adds the numbers that are
newer than the catalog. It is in src/common/sdk/nvidia/inc/ of NVIDIA/open-gpu-kernel-modules.
"""

import json
import re
import sys
from pathlib import Path

XIDS = Path(__file__).parents[1] / "src/enforce/_match/data/xids.json"
IN_CATALOG = r'\{Code: (\d+), Mnemonic: "(\w+).*?ImmediateResolution: "([^"]*)"'
IN_HEADER = r"(?m)^#define (?!\w*(?:LAST_ERROR|RECOVERY_LEVEL))(\w+) +\((\d+)\)"


def main(catalog: str, header: str) -> None:
    listed = re.findall(IN_CATALOG, Path(catalog).read_text(encoding="utf-8"))
    defined = re.findall(IN_HEADER, Path(header).read_text(encoding="utf-8"))
    if not (listed and defined):
        sys.exit(f"{header if listed else catalog} has no Xids")
    xids = {int(number): (name, "") for name, number in defined}
    xids |= {int(number): (name, action) for number, name, action in listed}
    rows = [
        f' "{number}": {json.dumps([name.removeprefix("ROBUST_CHANNEL_"), action])}'
        for number, (name, action) in sorted(xids.items())
    ]
    XIDS.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
