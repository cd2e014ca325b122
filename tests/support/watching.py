"""Running jobs under `enforce run --watch`, and reading their verdicts."""

import re
from pathlib import Path

from support import jobs
from support.processes import ROOT

CASES = ROOT / "tests/gpu/watched.cu"


class Watched:
    """One run of a job."""

    def __init__(self, folder, *job, inject=(), **options):
        self.jobs = jobs.Jobs(folder)
        watch = [f"--inject={each}" for each in inject] or ["--watch"]
        done = self.jobs.run(*job, options=watch, **options)
        self.out, self.said = done.stdout, done.stderr
        self.verdict = self.jobs.verdict
        self.details = self.verdict["watch"]

    @property
    def failed(self):
        """The calls that are no routine answer."""
        return [each for each in self.verdict["failed_calls"] if not each["routine"]]

    @property
    def failures(self):
        return [(each["call"], each["status_name"], each["count"]) for each in self.failed]

    @property
    def routine(self):
        calls = self.verdict["failed_calls"]
        return {(each["call"], each["routine"]) for each in calls if each["routine"]}


def line_of(file, mark):
    """Such as "app.cu:12", for the line that ends with a comment of these words."""
    lines = Path(file).read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if re.search(f"(?://|#) {mark}$", line))
    return f"{Path(file).name}:{number}"


def lines_in(entry):
    """The lines of an entry's stack, as `line_of` gives them."""
    return [Path(each.partition(" in ")[0]).name for each in entry["stack"]]
