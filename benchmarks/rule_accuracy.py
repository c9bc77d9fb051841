"""How often built-in and drafted rules are right, on the output of commands that were really run.

`rule_samples.jsonl` has each command, its exit code and its output, with paths made anonymous. Its `cause` is
model-labelled: a built-in's name, `lesson:…` for an error worth a rule, `slip` for one that is not, or `none`.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Result, report
from mindyou.engine.rules.examples import example_of
from mindyou.model.errors import MindyouError
from mindyou.model.event import Event
from mindyou.model.rule import Rule
from mindyou.rules import lessons
from mindyou.rules.drafting import check_draft, draft_rule
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts
from mindyou.rules.failures import failure_in, shows_error
from mindyou.rules.folders import rule_folders
from mindyou.rules.reading import load_rules


class Sample(NamedTuple):
    cause: str
    part: str
    """`tuning`, then `aside`, `fresh` and `last`, each of which was unread until its first score."""
    command: str
    exit_code: int
    output: str

    @property
    def event(self) -> Event:
        """As Claude Code reports it."""
        kind, heading = ("tool_error", f"Exit code {self.exit_code}\n") if self.exit_code else ("tool_success", "")
        return Event(kind, heading + self.output, ("Bash", "bash"), {"command": self.command})


SAMPLES = [
    Sample(**json.loads(line))
    for line in Path(__file__).with_name("rule_samples.jsonl").read_text("utf-8").splitlines()
]
BUILT_INS = load_rules(rule_folders("en")).rules


def firing(rules: list[Rule], sample: Sample) -> list[str]:
    return [verdict.rule.name for verdict in explain(rules, Facts(sample.event, datetime.now)) if verdict.fires]


def offered(sample: Sample, name: str) -> Rule | None:
    """The rule that would be offered once this sample's error was solved."""
    failure = failure_in(sample.event)
    if not failure or not (sample.exit_code or shows_error(failure.text)) or firing(BUILT_INS, sample):
        return None
    example = example_of(failure)
    try:
        draft = draft_rule(example)._replace(name=name)
    except MindyouError:
        return None
    return None if lessons.kind_of(example) == "slip" or check_draft(draft, example, [], datetime.now()) else draft


def share(name: str, outcomes: list[bool], at_least: float | None) -> Result:
    detail = f"{sum(outcomes)} of {len(outcomes)}"
    return Result(name, 100 * sum(outcomes) / len(outcomes), "%", at_least=at_least, detail=detail)


def scores() -> list[Result]:
    """Score the built-ins on every sample, and each sample's draft on every other sample."""
    built_ins = [(each.cause, firing(BUILT_INS, each)) for each in SAMPLES]
    names = {rule.name for rule in BUILT_INS}
    drafts = {number: rule for number, each in enumerate(SAMPLES) if (rule := offered(each, str(number)))}
    pairs = []
    for target, sample in enumerate(SAMPLES):
        fired = firing(list(drafts.values()), sample)
        pairs += [
            (SAMPLES[source].cause == sample.cause and sample.cause.startswith("lesson"), str(source) in fired)
            for source in drafts
            if source != target
        ]
    offers = [(each.cause.startswith("lesson"), number in drafts) for number, each in enumerate(SAMPLES)]
    return [
        share("Built-ins' firings that are right", [n == cause for cause, ns in built_ins for n in ns], 95),
        share("Their errors that fire", [cause in fired for cause, fired in built_ins if cause in names], 90),
        share("Drafts' firings that are right", [same for same, fires in pairs if fires], 95),
        share("Recurrences that fire", [fires for same, fires in pairs if same], 90),
        share("Offers that are lessons", [lesson for lesson, offer in offers if offer], None),
        share("Lessons that are offered", [offer for lesson, offer in offers if lesson], None),
    ]


if __name__ == "__main__":
    report(scores())
