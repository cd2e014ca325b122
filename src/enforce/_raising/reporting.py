"""Log records about an error, which carry its fields for structured logging."""

from enforce._base.log import Level, best_effort, log
from enforce._errors import Error


def log_error(
    level: Level,
    template: str,
    *values: object,
    error: Error | None,
    exception: Exception | None = None,
) -> None:
    fields = {}
    with best_effort("listing an error's fields"):
        fields = error.to_dict() if error else {}
        # A log record has a message of its own.
        fields = {name: fields[name] for name in fields.keys() - {"message", "format"}}
    log(level, template, *values, extra=fields, exception=exception)
