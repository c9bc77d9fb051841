"""Looking through an owner's reminders, deliveries and conversations a page at a time.

A page costs the same however many rows there are. Its `next` is opaque: pass it as `after` for the following page.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from mindyou.engine.reminders import fields, lookup, views
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.delivery import Delivery, State
from mindyou.model.errors import MindyouError
from mindyou.model.reminder import Reminder
from mindyou.model.text import clean
from mindyou.store import browsing, conversations, deliveries, reminders
from mindyou.store.browsing import BY_ID, ENABLED, INACTIVE, LARGEST, Section
from mindyou.store.browsing import Query as Query
from mindyou.store.browsing import Show as Show
from mindyou.store.database import milliseconds

Item = TypeVar("Item")
Group = Literal["triggered", "overdue", "today", "upcoming", "waiting", "undated", "paused", "closed"]
GROUPS: tuple[Group, ...] = get_args(Group)
PAGE_SIZE = 50
MOST_COUNTED = 100
MOST_LISTED = 1000
LONGEST_SEARCH = 200

_SECTIONS: dict[Show, Sequence[Section]] = {"all": (*ENABLED, *INACTIVE), "enabled": ENABLED, "inactive": INACTIVE}
_NAMED_REMINDERS = 5
_WATCHED = 200
_RECENT_CONVERSATIONS = 30


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    next: str | None


class ConversationSummary(NamedTuple):
    id: str
    conversation: Conversation | None
    """None until its first event."""
    open_count: int
    """How many open reminders it has, counted up to `MOST_COUNTED`."""
    reminders: list[Reminder]
    """The soonest few of those that were counted."""


def agenda(scope: Scope, query: Query, after: str | None = None, limit: int = PAGE_SIZE) -> Page[Reminder]:
    """A page of reminders in the order of `GROUPS`: the due, oldest first; the coming, soonest first; then the rest."""
    return _page(scope, _SECTIONS[query.show], query, after, limit)


def by_id(scope: Scope, query: Query, after: str | None = None, limit: int = PAGE_SIZE) -> Page[Reminder]:
    """A page of reminders by id. Firing does not change that order, so paging meets each reminder once."""
    return _page(scope, [BY_ID], query, after, limit)


def count(scope: Scope, query: Query) -> int:
    """How many reminders `agenda` has for this query, counted up to `MOST_LISTED`."""
    query, total = _checked(query), 0
    for section in _SECTIONS[query.show]:
        if total < MOST_LISTED:
            total += browsing.count_in(scope.db, scope.owner, section, query, MOST_LISTED - total)
    return total


def matching(scope: Scope, found: Sequence[Reminder], search: str) -> list[Reminder]:
    """Those whose id, title and text hold every one of the words, in any letter case. An id is written `#3`."""
    ids = browsing.ids_holding(scope.db, scope.owner, _checked(Query(search)).search)
    return [each for each in found if each.id in ids]


def count_open(scope: Scope) -> int:
    """Return how many of the owner's reminders are open."""
    return reminders.count_open(scope.db, scope.owner)


def grouped(scope: Scope, found: Sequence[Reminder], zone: str | None = None) -> dict[Group, list[Reminder]]:
    """The reminders by group, in the order of `GROUPS`, without empty groups."""
    groups: dict[Group, list[Reminder]] = {group: [] for group in GROUPS}
    for reminder in found:
        groups[group_of(scope, reminder, zone)].append(reminder)
    return {group: members for group, members in groups.items() if members}


def group_of(scope: Scope, reminder: Reminder, zone: str | None = None) -> Group:
    """The group that the reminder is listed in. `zone` decides which day is today, and defaults to the owner's."""
    if reminder.status != "active":
        return "paused" if reminder.is_open else "closed"
    moment = reminder.due_since or reminder.next_at
    if reminder.schedule is None and reminder.armed:
        return "waiting"
    if reminder.schedule is None and reminder.outcome and reminder.due_since:
        return "triggered"
    if reminder.schedule is None or moment is None:
        return "undated"
    if moment <= scope.now and views.coming_event(scope, reminder):
        return "today"
    moment = (views.event_of(reminder) if moment <= scope.now else None) or moment
    timed = not views.is_date_only(reminder, moment)
    if timed and moment <= scope.now:
        return "overdue"
    day = scope.local(moment, zone if timed else reminder.schedule.zone).date()
    today = scope.local(scope.now, zone).date()
    return "overdue" if day < today else "today" if day == today else "upcoming"


def delivery_page(
    scope: Scope, reminder_id: int | None, state: State | None, after: str | None = None, limit: int = PAGE_SIZE
) -> Page[Delivery]:
    """A page of deliveries, newest first."""
    before = _number(after) if after else LARGEST
    found = browsing.deliveries_before(scope.db, scope.owner, reminder_id, state, before, limit + 1)
    return Page(found[:limit], str(found[limit - 1].id) if len(found) > limit else None)


def delivery(scope: Scope, delivery_id: int) -> Delivery:
    found = deliveries.get(scope.db, scope.owner, delivery_id) if 0 < delivery_id <= LARGEST else None
    if found is None:
        raise MindyouError("not_found", "web.no_delivery", id=delivery_id)
    return found


def conversation_page(scope: Scope, after: str | None = None, limit: int = 30) -> Page[ConversationSummary]:
    """A page of conversations, the last seen first. Those that have had no event come at the end."""
    seen_at, _, name = clean(after or f"{LARGEST}.").partition(".")
    found: list[tuple[str, Conversation | None]] = []
    if seen_at:
        seen = browsing.seen_conversations(scope.db, scope.owner, (_number(seen_at), name), limit + 1)
        found, name = [(each.id, each) for each in seen], ""
    if len(found) <= limit:
        found += [(each, None) for each in browsing.unseen_conversations(scope.db, scope.owner, name, limit + 1)]
    items = [_summary(scope, *each) for each in found[:limit]]
    if len(found) <= limit:
        return Page(items, None)
    last = items[-1]
    return Page(items, f"{milliseconds(last.conversation.seen_at) if last.conversation else ''}.{last.id}")


def recent_conversations(scope: Scope) -> list[Conversation]:
    """The conversations that were seen last, the latest first."""
    return browsing.seen_conversations(scope.db, scope.owner, (LARGEST, ""), _RECENT_CONVERSATIONS)


def conversation(scope: Scope, conversation_id: str) -> Conversation | None:
    """The conversation, or None until its first event."""
    return conversations.get(scope.db, scope.owner, conversation_id)


def conversation_summary(scope: Scope, conversation_id: str) -> ConversationSummary:
    conversation_id = fields.name(conversation_id, "conversation")
    return _summary(scope, conversation_id, conversations.get(scope.db, scope.owner, conversation_id))


def stamp(scope: Scope, reminder_id: int | None = None) -> str:
    """A fingerprint of what the page shows, so that it can tell when to refresh.

    It changes when a reminder is made, the first rows of any section change, or the named reminder or its history does.
    """
    db, owner = scope.db, scope.owner
    seen: list[object] = [browsing.states_in(db, owner, section, _WATCHED) for section in _SECTIONS["all"]]
    seen += [reminders.last_id(db, owner), scope.is_on, scope.local(scope.now).date()]
    seen.append([(each.id, each.is_live(scope.now)) for each in recent_conversations(scope)])
    if reminder_id is not None and 0 < reminder_id <= LARGEST:
        seen += [reminders.by_id(db, owner, [reminder_id]), browsing.delivery_states(db, owner, reminder_id)]
    return hashlib.sha256(ascii(seen).encode()).hexdigest()[:16]


def _page(scope: Scope, sections: Sequence[Section], query: Query, after: str | None, limit: int) -> Page[Reminder]:
    query = _checked(query)
    first, *keys = map(_number, (after or "0").split("."))
    if not 0 <= first < len(sections) or len(keys) not in (0, len(sections[first].keys)):
        raise _bad_place()
    found: list[tuple[str, Reminder | None]] = []
    for number in range(first, len(sections)):
        rows = browsing.reminders_in(scope.db, scope.owner, sections[number], query, keys, limit + 1 - len(found))
        found += [(".".join(map(str, (number, *place))), reminder) for place, reminder in rows]
        if len(found) > limit:
            break
        keys = []
    # A reminder that fires between two of those queries changes section, so it may have been found twice.
    items = {reminder.id: reminder for _, reminder in found[:limit] if reminder}
    current = lookup.as_of_now(scope, list(items.values()))
    shown = [each for each in current if query.show != "enabled" or each.status == "active"]
    return Page(shown, found[limit - 1][0] if len(found) > limit else None)


def _checked(query: Query) -> Query:
    if len(query.search) > LONGEST_SEARCH:
        raise MindyouError("invalid_argument", "web.long_search", field="search", limit=LONGEST_SEARCH)
    conversation = None if query.conversation is None else fields.name(query.conversation, "conversation")
    return query._replace(search=clean(query.search).strip(), conversation=conversation)


def _summary(scope: Scope, conversation_id: str, conversation: Conversation | None) -> ConversationSummary:
    ids = browsing.open_ids_in(scope.db, scope.owner, conversation_id, MOST_COUNTED)
    named = reminders.by_id(scope.db, scope.owner, ids[:_NAMED_REMINDERS])
    return ConversationSummary(conversation_id, conversation, len(ids), [named[each] for each in ids if each in named])


def _number(text: str) -> int:
    digits = text.removeprefix("-")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 20 and int(digits) <= LARGEST):
        raise _bad_place()
    return int(text)


def _bad_place() -> MindyouError:
    return MindyouError("invalid_argument", "web.bad_after", field="after")
