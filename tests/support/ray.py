"""The one way in which a test may start Ray, so that it reaches nothing beyond loopback."""

import sys
import tempfile
from importlib.util import find_spec

import pytest


def run_on_ray(jobs, program, **more):
    """The program must give its argument to `ray.init` as `_temp_dir`."""
    if not find_spec("ray"):
        pytest.skip("Ray is not installed")
    # Without this file Ray asks the clouds' metadata servers where it is, even with no statistics.
    jobs.script("ray_bootstrap_config.yaml", "{}")
    env = {
        "HOME": jobs.folder,
        "RAY_USAGE_STATS_ENABLED": 0,
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": 0,  # on Linux too, this keeps it to loopback
    }
    with tempfile.TemporaryDirectory() as sockets:  # whose paths must be short
        return jobs.run(sys.executable, program, sockets, env=env, **more)
