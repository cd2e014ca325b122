import os

from support.ranks import ENVIRONMENT

# For the stores of this process. The resolver reads it once, so a fixture might be too late.
os.environ["RES_OPTIONS"] = ENVIRONMENT["RES_OPTIONS"]
