"""Where a line's message starts, behind what launchers, loggers and progress bars put first."""

import re

_REACH = 600
_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL)\b"
_NAME = r"[\w./<>@-]{1,100}+"
_PARTS = (
    r"[\s:|,*=>+-]++",
    r"(?:[^|\[]{0,80}: )?\s{0,2}\d{1,3}%\|[^|]{0,300}+\|[^\[]{0,40}+\[[^\[\]]*+\]",  # a bar
    r"\d[-\d/:.,TZ+]*+s?(?=[\s:|\]])",  # a date, a time or a count
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) )?[A-Z][a-z]{2} (?=[ \d]\d \d\d:)",
    r"\[[^\[\]]{0,200}+(?:\[[^\[\]]{0,60}+\][^\[\]]{0,60}+)?\]|\([^()]{0,120}+\)|<std\w{3,4}>",
    rf"{_LEVEL}(?::[\w.]{{1,100}}+:)?|[IWEF](?:\d{{3,8}})?(?= )|std(?:out|err) [FP] ",
    r"[\w./<>@-]{1,200}+(?::[\w<>]{1,60}+)?:\d++(?::\d++)?\]?(?=[\s:])",  # a place in the source
    rf"{_NAME}(?= ++[-|] |\[\d+\]: | ++{_LEVEL})",  # a logger, a container or a service
    rf"(?<=\d ){_NAME} [\w.-]{{1,40}}+(?:\[\d+\])?: (?<![Ee]rror: )(?<=[a-z\]]: )",  # syslog
)
_PREFIX = re.compile("(?:{})*+".format("|".join(_PARTS)), re.ASCII)


def length_of(text: str) -> int:
    prefix = _PREFIX.match(text, 0, _REACH)
    return prefix.end() if prefix else 0
