"""Choosing which matching rules are given now, which wait for a later event, and which are in their cooldown."""

from datetime import timedelta

from mindyou.engine.rules.rule_set import RuleSet
from mindyou.engine.runtime import Scope
from mindyou.model.conversation import Conversation
from mindyou.model.event import Effect, Event, Handover, Host, Item
from mindyou.model.rule import Mark, Rule
from mindyou.rules.facts import Facts
from mindyou.rules.folders import is_in_or_above
from mindyou.store import rules as stored_rules

_MOST_PER_EVENT = 3
# Below every reminder, so that no amount of advice can keep one out of the block.
_HIGHEST_PRIORITY = 90
# After this long, a call that matches is a new one, and no longer the repeat of one that was held.
_REPEAT_WITHIN = timedelta(minutes=30)
_AUTHORS = {"built-in": "mindyou", "project": "project", "personal": "user", "extra": "user"}


class Advice:
    """What rules have to say about one event. Only `items` belongs inside a transaction."""

    def __init__(self, rule_set: RuleSet, conversation: Conversation, event: Event, host: Host) -> None:
        self._scope = rule_set.scope
        self._conversation = conversation
        self._event = event
        self._host = host
        self._key = (self._scope.owner, conversation.id, event.sub_agent or "")
        self._marks = stored_rules.marks_of(self._scope.db, *self._key)
        self._released = [name for name, mark in self._marks.items() if self._releases(mark)]
        # Looked up afresh, so that a rule that was edited or removed while it waited is given as it is now.
        self._held = [rule for rule in rule_set.named(self._released) if rule.enabled]
        self._slow: list[Rule] = []
        self.matched: list[Rule] = []

    def match(self, candidates: list[Rule], facts: Facts) -> None:
        """Add the candidates that hold for these facts, which are the event's own or those of another view of it."""
        if facts.event.kind == "prompt" and not facts.event.typed:
            candidates = [rule for rule in candidates if rule.always_on]
        # An error is matched even so, to tell whether it has come back.
        if facts.event.kind != "tool_error":
            candidates = [rule for rule in candidates if self._may_fire(rule) or self._awaits_repeat(rule)]
        elif self._event.kind != "tool_error":
            candidates = _for_hidden_failure(candidates, facts.event)
        candidates = [rule for rule in candidates if not self._host_reads(rule)]
        if candidates:
            from mindyou.rules.matching import match, redundant

            matches = match(candidates, facts)
            quiet = redundant(matches.rules)
            self.matched += [rule for rule in matches.rules if rule not in quiet]
            self._slow += [rule for rule in candidates if rule.name in matches.slow]

    def items(self) -> list[Item]:
        # Read again: the hooks of parallel tool calls match at the same time, and only one may give the advice.
        self._marks = stored_rules.marks_of(self._scope.db, *self._key)
        repeated = [rule for rule in self.matched if self._awaits_repeat(rule)]
        self._update_marks(repeated)
        held = [rule for rule in self._held if self._mark(rule.name).held_for]
        due = {rule.name: rule for rule in held + self.matched if self._may_fire(rule) and rule not in repeated}
        for name in self._released:
            if name not in due:
                self._update(self._mark(name)._replace(held_for=None))
        ranked = sorted(due.values(), key=lambda rule: (not self._holds_call(rule), -rule.priority))
        # A rule that is only named costs one line, so it is outside the limit too.
        standing = [rule for rule in ranked if (rule.always_on or rule.applies_when) and self._goes_now(rule)]
        ready = [rule for rule in ranked if rule not in standing and self._goes_now(rule)]
        waiting = [rule for rule in ranked if not rule.always_on and not self._goes_now(rule)]
        # What is ready is held too, in case the block has no room for it.
        self._hold(
            ready[:_MOST_PER_EVENT] + waiting[:_MOST_PER_EVENT] + [rule for rule in waiting if rule.applies_when]
        )
        items = [self._item(rule) for rule in ready[:_MOST_PER_EVENT] + standing]
        if surplus := ready[_MOST_PER_EVENT:]:
            items.append(Item(0, self._scope.say("advice.surplus", count=len(surplus))))
        return items

    def _update_marks(self, repeated: list[Rule]) -> None:
        db, owner = self._scope.db, self._scope.owner
        for rule in repeated:
            self._update(self._mark(rule.name)._replace(came_back=True))
        for rule in self._slow:
            stored_rules.note_slow(db, owner, rule.name, rule.conditions)
        for rule in self.matched:
            mark = self._mark(rule.name)
            if rule.trigger == "tool_error" and mark.fired_at and not mark.came_back:
                self._update(mark._replace(came_back=True))
                stored_rules.count_return(db, owner, rule.name)
        # Only a person begins a new turn for this purpose: some hosts send a continuation back as a prompt.
        if self._event.kind == "prompt" and self._event.typed:
            for mark in [mark for mark in self._marks.values() if mark.continued]:
                self._update(mark._replace(continued=False))

    def _releases(self, mark: Mark) -> bool:
        kind = self._event.kind
        fits = kind == "prompt" if mark.held_for == "prompt" else kind not in ("output", "end")
        return mark.held_for is not None and fits and kind in self._host.injectable_events

    def _may_fire(self, rule: Rule) -> bool:
        fired_at = self._mark(rule.name).fired_at
        return rule.may_fire(None if fired_at is None else abs((self._scope.now - fired_at).total_seconds()))

    def _host_reads(self, rule: Rule) -> bool:
        """Whether the host gives the model this rule's original by itself."""
        if not rule.copied_from or self._host.name != "claude-code" or self._scope.is_remote:
            return False
        folders = (self._event.folder, self._scope.runtime.user_home)
        return any(is_in_or_above(folder, rule.copied_from) for folder in folders if folder)

    def _holds_call(self, rule: Rule) -> bool:
        """Whether the rule refuses this tool call. Advice that has waited since an earlier call refuses none."""
        return rule.hold and self._host.holds and rule in self.matched

    def _awaits_repeat(self, rule: Rule) -> bool:
        """Whether the rule has just held a call, so that the next one that it matches must go through."""
        mark = self._mark(rule.name)
        is_recent = mark.fired_at is not None and abs(self._scope.now - mark.fired_at) < _REPEAT_WITHIN
        return rule.hold and self._host.holds and is_recent and not mark.came_back

    def _goes_now(self, rule: Rule) -> bool:
        if self._event.kind not in self._host.injectable_events:
            return self._holds_call(rule)
        if self._event.kind != "output":
            return True
        return rule.continue_turn and not any(mark.continued for mark in self._marks.values())

    def _hold(self, rules: list[Rule]) -> None:
        for rule in rules:
            self._update(self._mark(rule.name)._replace(held_for="prompt" if self._event.kind == "output" else "event"))

    def _item(self, rule: Rule) -> Item:
        """Return the rule's item. A standing rule has its full lead only once between compactions."""
        item = item_of(self._scope, rule, self._holds_call(rule))
        if not (rule.always_on and self._mark(rule.name).fired_at):
            return item
        lead = self._scope.say("advice.again_project" if rule.origin == "project" else "advice.again")
        return item._replace(lead=lead, is_familiar=True)

    def _mark(self, name: str) -> Mark:
        return self._marks.get(name) or Mark(*self._key, name, self._scope.now)

    def _update(self, mark: Mark) -> None:
        self._marks[mark.name] = mark._replace(updated_at=self._scope.now)
        stored_rules.save_mark(self._scope.db, self._marks[mark.name])


def item_of(scope: Scope, rule: Rule, holds: bool = False) -> Item:
    """Return the rule's advice as the model is given it."""
    text = scope.say("advice.on_request", when=rule.applies_when, name=rule.name) if rule.applies_when else rule.advice
    lead = scope.say("advice.project" if rule.origin == "project" else "advice.lead")
    return Item(
        _HIGHEST_PRIORITY if holds else min(rule.priority, _HIGHEST_PRIORITY),
        f"{scope.say('advice.held')} {lead}" if holds else lead,
        {"rule": rule.name, "written_by": _AUTHORS[rule.origin], "text": text},
        scope.say("advice.rest"),
        rule.inject_as,
        (Effect("advice", rule.name),),
        holds=holds,
    )


def _for_hidden_failure(candidates: list[Rule], failure: Event) -> list[Rule]:
    """Return the error rules to try on a call that only may have failed. One that tests no text needs it said."""
    rules = [rule for rule in candidates if rule.trigger == "tool_error"]
    if all(rule.tests_text for rule in rules):
        return rules
    from mindyou.rules.failures import shows_error

    return rules if shows_error(failure.text) else [rule for rule in rules if rule.tests_text]


def mark_given(scope: Scope, handover: Handover) -> None:
    """Start the cooldown of each rule in this answer, and mark its drafts as offered."""
    db, key = scope.db, (scope.owner, handover.conversation, handover.sub_agent or "")
    marks = stored_rules.marks_of(db, *key)
    for name in [str(name) for kind, name in handover.effects if kind == "advice"]:
        mark = marks.get(name) or Mark(*key, name, scope.now)
        continued = mark.continued or handover.occasion == "output"
        given = mark._replace(fired_at=scope.now, came_back=False, held_for=None, continued=continued)
        stored_rules.save_mark(db, given._replace(updated_at=scope.now))
        stored_rules.count_firing(db, scope.owner, name, scope.now)
    offered = {number for kind, number in handover.effects if kind == "offer"}
    for draft in stored_rules.drafts(db, scope.owner) if offered else ():
        if draft.id in offered and draft.state == "new":
            stored_rules.save_draft(db, draft._replace(state="offered"))
