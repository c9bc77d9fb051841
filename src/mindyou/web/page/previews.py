"""What a form shows while it is being typed in. Half-typed input is expected, so a refusal is an answer too."""

from collections.abc import Sequence
from datetime import datetime

from mindyou.engine.runtime import Scope
from mindyou.model.errors import MindyouError
from mindyou.model.schedule import Schedule
from mindyou.schedule import occurrences
from mindyou.web.page.rendering import fragment
from mindyou.web.page.routing import Answer

_SHOWN = 3


def of_schedule(
    scope: Scope, schedule: Schedule | None, first: datetime | None, warnings: Sequence[str] = (), title: str = ""
) -> Answer:
    coming = [first, *occurrences.upcoming(schedule, first, _SHOWN - 1)] if schedule and first else []
    html = fragment(scope, "parts/preview.html", schedule=schedule, coming=coming, warnings=warnings, title=title)
    return Answer(html=html)


def refused(scope: Scope, error: MindyouError) -> Answer:
    return Answer(html=fragment(scope, "parts/check.html", fault=error.explain(scope.settings.language)))
