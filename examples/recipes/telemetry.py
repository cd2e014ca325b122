"""Count every GPU error, and put it on the current span, with OpenTelemetry."""

from opentelemetry import metrics, trace

import enforce


def report_gpu_errors(meter_provider=None):
    """Gives the hook's handle: `remove()` it, or use it in a `with` block."""
    meter = metrics.get_meter("enforce", meter_provider=meter_provider)
    errors = meter.create_counter("gpu.errors", description="GPU errors, recovered ones too")

    def report(error):
        # A metric's attributes must have few values. The particulars go on the span.
        sort = {
            "error.type": error.status_name or error.kind.value,
            "gpu.error.kind": error.kind.value,
            "gpu.error.recovery": error.recovery.value,
        }
        errors.add(1, sort)
        particulars = {
            f"gpu.error.{name}": getattr(error, name)
            for name in ("summary", "call", "labels", "host", "device", "rank", "kernel")
            if getattr(error, name) is not None
        }
        span = trace.get_current_span()
        span.add_event("gpu.error", sort | particulars)
        if error.fatal:
            span.set_status(trace.StatusCode.ERROR, error.summary)

    return enforce.on_error(report)
