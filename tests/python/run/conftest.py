import pytest

from support.jobs import Jobs
from support.warm_wrappers import enforce_command, real_command, warm_server  # noqa: F401


@pytest.fixture
def jobs(tmp_path, enforce_command):  # noqa: F811
    with Jobs(tmp_path) as jobs:
        yield jobs
