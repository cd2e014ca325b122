"""What a release has stored must open whole in every later one. Never rewrite these files."""

import json
import pickle
from pathlib import Path

import pytest

from enforce._catalog.records import from_record

RECORDS = sorted(Path(__file__).parent.glob("format_*/*.json"))


@pytest.fixture(params=RECORDS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def path(request):
    return request.param


def test_a_pickle_opens_with_every_field(path):
    error = pickle.loads(path.with_suffix(".pickle").read_bytes())
    assert json.loads(path.read_text()).items() <= error.to_dict().items()


def test_a_record_opens_with_every_field(path):
    record = json.loads(path.read_text())
    assert record.items() <= from_record(record).to_dict().items()


def test_a_record_of_a_later_format_is_refused_by_name():
    with pytest.raises(ValueError, match="format 99 needs a newer release"):
        from_record(json.loads(RECORDS[0].read_text()) | {"format": 99})
