import runpy

import pytest

import enforce
from support.processes import ROOT

pytest.importorskip("opentelemetry.sdk")

from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter


class Telemetry:
    def __init__(self):
        self.reader, self.spans = InMemoryMetricReader(), InMemorySpanExporter()
        self.meters = MeterProvider(metric_readers=[self.reader])
        tracers = TracerProvider()
        tracers.add_span_processor(SimpleSpanProcessor(self.spans))
        self.tracer = tracers.get_tracer("test")

    def counts(self):
        (metric,) = self.reader.get_metrics_data().resource_metrics[0].scope_metrics[0].metrics
        return {point.attributes["error.type"]: point.value for point in metric.data.data_points}


@pytest.fixture
def telemetry():
    telemetry = Telemetry()
    recipe = runpy.run_path(ROOT / "examples/recipes/telemetry.py")
    with recipe["report_gpu_errors"](telemetry.meters):
        yield telemetry


@enforce.shrink_on_oom("size")
def step(size):
    with enforce.guard("forward"):
        return size


def test_errors_that_were_recovered_from_are_counted_and_leave_the_span_sound(telemetry):
    faults = enforce.testing.inject("cudaErrorMemoryAllocation", at="forward", times=2)
    with telemetry.tracer.start_as_current_span("step"), faults:
        assert step(8) == 2
    (span,) = telemetry.spans.get_finished_spans()
    assert telemetry.counts() == {"cudaErrorMemoryAllocation": 2}
    assert [each.attributes["gpu.error.kind"] for each in span.events] == ["out_of_memory"] * 2
    assert span.status.is_ok


def test_a_fatal_error_fails_the_span_even_if_it_is_caught(telemetry):
    with (
        telemetry.tracer.start_as_current_span("step"),
        pytest.raises(enforce.KernelFaultError),
        enforce.guard("epoch"),
        enforce.guard("forward"),
    ):
        raise RuntimeError("CUDA error: an illegal memory access was encountered")
    (span,) = telemetry.spans.get_finished_spans()
    (event,) = span.events
    assert telemetry.counts() == {"cudaErrorIllegalAddress": 1}
    assert event.attributes["gpu.error.recovery"] == "restart_process"
    assert event.attributes["gpu.error.labels"] == ("forward",)
    assert not span.status.is_ok
