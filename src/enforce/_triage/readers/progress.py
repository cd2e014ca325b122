"""Signs that a job went on working after a failure."""

import re

# How many lines of progress show that the job outlived a failure, if another came later;
FEW_STEPS = 3
# that it did so though nothing came later;
MANY_STEPS = 10
# and more than a dying process can flush from the buffer of its standard output.
MORE_THAN_A_BUFFER = 300

_STEP = re.compile(
    rb"""(?: \b(?:step|iter|iteration|epoch|batch|update)s?['"]?[ :=\[(]{1,8}\d
    | loss['"]?[ :=]{1,4}\d | \d%\| | \d\ ?(?:it/s|s/it|tokens/s|s/step|ms/step) | HTTP/1\.1"\ 200
    ) [^\r\n]*""",
    re.VERBOSE,
)
_FINISHED = re.compile(
    rb"""\b(?:training|run|job|inference|evaluation|simulation)\ (?:is\ |has\ )?
        (?:successfully\ )?(?:complete|completed|finished|done|succeeded)\b
    | \b(?:finished|completed|done)\ (?:training|successfully) | exits\ successfully""",
    re.VERBOSE,
)
_RESUMES = re.compile(
    rb"""\bresum(?:e|ed|ing)\ (?:training\ |the\ run\ )?from\ (?!none|null|false)
    | \brestarting\ (?:the\ )?(?:job|training|run)\b""",
    re.VERBOSE,
)
_NOT_A_STEP = re.compile(rb"error|cancelled|traceback|loading|download|file \"|timeout")


def steps_in(text: bytes, most: int) -> set[bytes]:
    """Each counts once, though every rank print it or a bar be drawn again."""
    steps = set()
    for line in text.lower().splitlines():
        if (step := _STEP.search(line, 0, 400)) and not _NOT_A_STEP.search(line):
            steps.add(step[0])
            if len(steps) == most:
                break
    return steps


def starts_again(text: bytes) -> bool:
    resumes = _RESUMES.search(text.lower())
    return resumes is not None and len(steps_in(text[resumes.end() :], FEW_STEPS)) == FEW_STEPS


def is_going_well(line: bytes) -> bool:
    return bool(steps_in(line, 1)) or says_it_finished(line)


def says_it_finished(text: bytes) -> bool:
    return _FINISHED.search(text.lower()) is not None
