"""Routes for monitoring the server: liveness, readiness and Prometheus metrics."""

from collections.abc import Iterator, Mapping
from typing import Any

from fastapi import APIRouter, Request
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.responses import Response

from mindyou.engine import heartbeat
from mindyou.engine.server.health import Metrics, measure
from mindyou.web.access import TokenHolder
from mindyou.web.site import site_of

router = APIRouter(include_in_schema=False)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Report that the process is alive. The store is not checked, since a restart would not fix it."""
    return {"status": "ok"}


@router.get("/readyz")
def readiness(request: Request) -> dict[str, object]:
    """Report that the store can be read, and whether a worker is running."""
    return {"status": "ok", "worker": heartbeat.worker_is_running(site_of(request).runtime.scope())}


@router.get("/metrics")
def prometheus_metrics(scope: TokenHolder) -> Response:
    return Response(generate_latest(_Gauges(measure(scope))), media_type="text/plain; version=0.0.4")


class _Gauges(Collector):
    def __init__(self, measured: Metrics) -> None:
        self._measured = measured

    def collect(self) -> Iterator[GaugeMetricFamily]:
        measured = self._measured
        for name, meaning, value in (
            ("worker_running", "Whether any worker is running.", measured.worker_running),
            ("backlog_reminders", "Reminders that are due and not yet fired.", measured.due_reminders),
            ("lateness_seconds", "How long the oldest of those has been due.", measured.firing_late_seconds),
            ("backlog_pushes", "Pushes that are due and not yet sent.", measured.due_pushes),
            ("push_lateness_seconds", "How long the oldest of those has been due.", measured.push_late_seconds),
            ("waiting_deliveries", "Deliveries that nothing has taken yet.", measured.waiting_deliveries),
            (
                "failed_pushes",
                "Pushes that failed, or may have, with no notice given yet.",
                measured.unnoticed_failures,
            ),
        ):
            yield GaugeMetricFamily(f"mindyou_{name}", meaning, float(value))
        recent = "The last hour's deliveries, or its newest 10,000"
        yield _labelled("recent_deliveries", f"{recent}.", "state", measured.recent_by_state)
        yield _labelled("recent_lateness_seconds", f"{recent}: how late.", "quantile", measured.recent_late_seconds)


def _labelled(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"mindyou_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
