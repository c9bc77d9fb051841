"""Taking the rows of recognised sources. One that is refused never stops the rest."""

from collections.abc import Callable, Sequence

from mindyou.engine.runtime import Scope
from mindyou.engine.transfer.intake import Intake
from mindyou.engine.transfer.report import Comment, Place, Report
from mindyou.engine.transfer.rows import Arrival, Change, Row, RuleArrival, Source
from mindyou.engine.transfer.rule_intake import RuleIntake
from mindyou.model.errors import MindyouError
from mindyou.schedule.arguments import out_of_range


def take(
    scope: Scope, sources: Sequence[Source], *, dry_run: bool = False, on_row: Callable[[], object] = lambda: None
) -> Report:
    """A failure of the store ends it. What was stored by then stays, and is not stored again by the next run."""
    scope.require_sound_config()
    run = _Run(scope, dry_run)
    for source in sources:
        for row in source.rows:
            run.take(Place(source.path, row.label), row)
            on_row()
        run.reminders.finish(source.last_id)
    run.rules.finish()
    return run.report


class _Run:
    def __init__(self, scope: Scope, dry_run: bool) -> None:
        self._dry_run = dry_run
        self.report = Report()
        self.reminders = Intake(scope, self.report, dry_run)
        self.rules = RuleIntake(scope, self.report, dry_run)

    def take(self, place: Place, row: Row) -> None:
        try:
            found = row.read()
            if isinstance(found, Arrival):
                self.reminders.add(place, found)
            elif isinstance(found, RuleArrival):
                self.rules.add(place, found)
            elif isinstance(found, Change):
                self._change(found)
            else:
                self.report.notes += [Comment(place, note) for note in found.notes]
        except OverflowError:
            self.report.refused.append(Comment(place, out_of_range().phrase))
        except MindyouError as error:
            if error.code.startswith("store_"):
                raise
            self.report.refused.append(Comment(place, error.phrase))

    def _change(self, change: Change) -> None:
        self.reminders.flush()
        if not self._dry_run:
            change.make()
        self.report.settings += change.is_setting
