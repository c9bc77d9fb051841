"""The Python interface.

Rules, channels and the digest load on first use: their libraries would double the time that this takes to import.
"""

import builtins
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Self

from mindyou.engine.chat import Chat
from mindyou.engine.conversations import kept_requests
from mindyou.engine.reminders import actions, creating, fields, lookup
from mindyou.engine.reminders.actions import Edit
from mindyou.engine.reminders.creating import NewReminder
from mindyou.engine.reminders.timing import Span, Timing
from mindyou.engine.reminders.views import DeliveryView, ReminderView, delivery_view, receipt_view, reminder_view
from mindyou.engine.runtime import Clock, Runtime, Scope
from mindyou.engine.triggers import signals
from mindyou.model.errors import StoreUnavailableError
from mindyou.model.event import Role
from mindyou.model.schedule import OnGap
from mindyou.model.text import given_text

if TYPE_CHECKING:
    from mindyou.engine.channels import ChannelView
    from mindyou.engine.digest.scheduling import DigestView
    from mindyou.engine.rules.views import RuleSummary


class Engine:
    """One owner's reminders, rules and channels. None means what the environment says. Threads may share it."""

    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        database_url: str | None = None,
        owner: str | None = None,
        clock: Clock | None = None,
    ) -> None:
        self._runtime = Runtime(home, database_url, owner, clock)

    def add(
        self,
        text: str,
        *,
        when: str | None = None,
        at: str | datetime | None = None,
        after: int | None = None,
        every: int | None = None,
        daily: str | None = None,
        weekdays: Sequence[int] = (),
        cron: str | None = None,
        rrule: str | None = None,
        title: str | None = None,
        time_zone: str | None = None,
        conversation: str | None = None,
        channels: Sequence[str] = (),
        until_done: bool = False,
        important: bool = False,
        expires_after: int | None = None,
        nag: int | None = None,
        on_gap: OnGap | None = None,
        ahead: Span | Sequence[Span] | None = None,
        after_done: Span | None = None,
        exceptions: str | Sequence[str] | None = None,
        on: str | None = None,
    ) -> ReminderView:
        """With no time argument, the time is read from the text. It is stored by the time that this returns."""
        timing = Timing(when, at, after, every, daily, cron, rrule, None, weekdays or (), time_zone, on_gap)
        new = NewReminder(
            text,
            timing._replace(ahead=ahead, after_done=after_done, exceptions=exceptions),
            title=title,
            conversation=conversation,
            bound=conversation is not None,
            channels=channels or (),
            until_done=until_done,
            important=important,
            expires_after=expires_after,
            nag=nag,
            on=on,
        )
        return receipt_view(creating.add(self._scope(), new))

    def edit(
        self,
        id: int,
        *,
        text: str | None = None,
        when: str | None = None,
        at: str | datetime | None = None,
        after: int | None = None,
        every: int | None = None,
        daily: str | None = None,
        weekdays: Sequence[int] = (),
        cron: str | None = None,
        rrule: str | None = None,
        title: str | None = None,
        time_zone: str | None = None,
        conversation: str | None = None,
        channels: Sequence[str] | None = None,
        until_done: bool | None = None,
        important: bool | None = None,
        expires_after: int | None = None,
        nag: int | None = None,
        on_gap: OnGap | None = None,
        ahead: Span | Sequence[Span] | None = None,
        after_done: Span | None = None,
        exceptions: str | Sequence[str] | None = None,
        on: str | None = None,
        revision: int | None = None,
    ) -> ReminderView:
        """Change what is given. With `revision`, refuse if the reminder has been changed since that one."""
        timing = Timing(when, at, after, every, daily, cron, rrule, None, weekdays or (), time_zone, on_gap)
        timing = timing._replace(ahead=ahead, after_done=after_done, exceptions=exceptions)
        changes = Edit(text, title, timing, channels, until_done, important, expires_after, nag, conversation, on)
        return receipt_view(actions.edit(self._scope(), id, changes, revision))

    def get(self, id: int) -> ReminderView:
        return reminder_view(lookup.get(self._scope(), id))

    def list(self, all: bool = False) -> builtins.list[ReminderView]:
        """The open reminders, or all, by id."""
        return [reminder_view(reminder) for reminder in lookup.everything(self._scope(), closed_too=all)]

    def deliveries(self, id: int) -> builtins.list[DeliveryView]:
        """Newest first."""
        scope = self._scope()
        history = lookup.history(scope, lookup.get(scope, id), scope.settings.history_records)
        return [delivery_view(delivery) for delivery in history.deliveries]

    def done(self, id: int) -> ReminderView:
        return reminder_view(actions.done(self._scope(), id))

    def cancel(self, id: int) -> ReminderView:
        return reminder_view(actions.cancel(self._scope(), id))

    def reopen(self, id: int) -> ReminderView:
        return reminder_view(actions.reopen(self._scope(), id))

    def snooze(self, id: int, when: str | timedelta | datetime) -> ReminderView:
        """`when` is a time or a length, in words or as a value. `reopen` undoes it."""
        return receipt_view(actions.snooze(self._scope(), id, when))

    def skip(self, id: int, when: str | datetime | None = None, *, to: str | datetime | None = None) -> ReminderView:
        """Leave out a series' next occurrence, or those that `when` names; or move one `to` another time."""
        return receipt_view(actions.skip(self._scope(), id, when, to))

    def pause(self, id: int) -> ReminderView:
        return reminder_view(actions.pause(self._scope(), id))

    def resume(self, id: int) -> ReminderView:
        return reminder_view(actions.resume(self._scope(), id))

    def run(self, id: int) -> ReminderView:
        return reminder_view(actions.run(self._scope(), id))

    def delete(self, id: int) -> None:
        actions.delete(self._scope(), id)

    def signal(self, name: str, detail: str | None = None, key: str | None = None) -> builtins.list[ReminderView]:
        """Make due the reminders that wait for this signal, and return them. A repeated `key` does nothing."""
        return [reminder_view(reminder) for reminder in signals.send(self._scope(), name, detail, key).fired]

    def rules(self, folder: str | os.PathLike[str] | None = None) -> "builtins.list[RuleSummary]":
        """The rules in force, by name. With `folder`, those of that project too."""
        from mindyou.engine.rules import library, views

        return [views.summary(rule) for rule in library.listing(self._scope(), _absolute(folder)).rules]

    def add_rule(
        self,
        advice: str,
        *,
        event: str = "always",
        example: str | None = None,
        tool: str | None = None,
        pattern: str | None = None,
        paths: str | None = None,
        time_window: str | None = None,
        name: str | None = None,
        priority: int | None = None,
        inject_as: Role | None = None,
        hold: bool | None = None,
        folder: str | os.PathLike[str] | None = None,
    ) -> "RuleSummary":
        """Save a rule for the text or command in `example`. It is personal or, with `folder`, that project's."""
        from mindyou.engine.rules import drafts, views

        example, tool = (value and given_text(value, key) for key, value in (("example", example), ("tool", tool)))
        trigger, case = drafts.case_for(event, example, tool, _absolute(folder))
        saved = drafts.write(
            self._scope(),
            case,
            trigger,
            "personal" if folder is None else "project",
            advice=given_text(advice, "advice"),
            name=name,
            pattern=pattern,
            paths=paths,
            time_window=time_window,
            priority=priority,
            inject_as=inject_as,
            hold=hold,
        )
        return views.summary(saved.rule)

    def switch_rule(self, name: str, enabled: bool, folder: str | os.PathLike[str] | None = None) -> "RuleSummary":
        from mindyou.engine.rules import library, views

        return views.summary(
            library.set_enabled(self._scope(), given_text(name, "name"), bool(enabled), _absolute(folder))
        )

    def remove_rule(self, name: str, folder: str | os.PathLike[str] | None = None) -> None:
        from mindyou.engine.rules import library

        library.remove(self._scope(), given_text(name, "name"), _absolute(folder))

    def channels(self) -> "builtins.list[ChannelView]":
        from mindyou.engine import channels

        return channels.listing(self._scope())

    def add_channel(
        self, name: str, url: str, *, secret: str | None = None, default: bool = False, replace: bool = False
    ) -> "ChannelView":
        """Store a push destination, and send nothing."""
        from mindyou.engine import channels

        name, url = given_text(name, "name"), given_text(url, "url")
        return channels.add(self._scope(), name, url, secret=secret, default=default, replace=replace)

    def test_channel(self, name: str) -> None:
        """Send one message now. Raises unless the service accepts it."""
        from mindyou.engine import channels

        channels.test(self._scope(), given_text(name, "name"))

    def remove_channel(self, name: str) -> None:
        from mindyou.engine import channels

        channels.remove(self._scope(), given_text(name, "name"))

    def digest(self) -> str:
        """The text that a digest would have now. Nothing is sent."""
        from mindyou.engine.digest import composing

        return composing.compose(self._scope()).text

    def schedule_digest(self, cron: str | None = None, channel: str | None = None) -> "DigestView":
        """Have the worker push the digest, by default to the default channel."""
        from mindyou.engine.digest import scheduling

        return scheduling.enable(self._scope(), cron, channel)

    def stop_digest(self) -> None:
        from mindyou.engine.digest import scheduling

        scheduling.disable(self._scope())

    def conversation(self, id: str, *, attended: bool = True, folder: str | os.PathLike[str] | None = None) -> Chat:
        """`attended=False` says that no person is there. `folder` is where it works; None is the current folder."""
        return Chat(
            self._runtime, fields.name(id, "conversation"), attended, (folder and os.path.abspath(folder)) or None
        )

    def close(self) -> None:
        self._runtime.close()

    def _scope(self) -> Scope:
        with suppress(StoreUnavailableError):
            kept_requests.store_all(self._runtime)
        return self._runtime.scope()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _absolute(folder: str | os.PathLike[str] | None) -> str | None:
    return None if folder is None else os.path.abspath(folder)
