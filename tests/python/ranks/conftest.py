import ctypes
import os
from unittest.mock import patch

from support.ranks import ENVIRONMENT

# For the stores of this process. The resolver reads it once, so a fixture might be too late.
# It must not stay set, since other tests' children need DNS.
with patch.dict(os.environ, RES_OPTIONS=ENVIRONMENT["RES_OPTIONS"]):
    ctypes.CDLL(None)["__res_init"]()
