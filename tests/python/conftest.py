import pytest

from support.command import Command


@pytest.fixture
def command(capsys):
    return Command(capsys)
