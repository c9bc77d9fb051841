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
from mindyou.rules.causes import shows_error
from mindyou.rules.drafting import check_draft, draft_rule
from mindyou.rules.explaining import explain
from mindyou.rules.facts import Facts
from mindyou.rules.failures import failure_in
from mindyou.rules.folders import rule_folders
from mindyou.rules.reading import load_rules


class Sample(NamedTuple):
    cause: str
    part: str
    """`tuning`; `aside`, which was unread until its first score; or `fresh`, which was run after that."""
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


def scores(samples: list[Sample], part: str, others: list[Sample]) -> list[Result]:
    """Score the samples. Drafts are made from `others` too, but count only where one of the two is in `samples`."""
    built_ins = [(each.cause, firing(BUILT_INS, each)) for each in samples]
    names = {rule.name for rule in BUILT_INS}
    everything = samples + others
    drafts = {number: rule for number, each in enumerate(everything) if (rule := offered(each, str(number)))}
    pairs = []
    for target, sample in enumerate(everything):
        fired = firing(list(drafts.values()), sample)
        pairs += [
            (everything[source].cause == sample.cause and sample.cause.startswith("lesson"), str(source) in fired)
            for source in drafts
            if source != target and min(source, target) < len(samples)
        ]
    offers = [(each.cause.startswith("lesson"), number in drafts) for number, each in enumerate(samples)]
    return [
        share(f"{part}: built-ins' firings that are right", [n == cause for cause, ns in built_ins for n in ns], 95),
        share(f"{part}: their errors that fire", [cause in fired for cause, fired in built_ins if cause in names], 90),
        share(f"{part}: drafts' firings that are right", [same for same, fires in pairs if fires], 95),
        share(f"{part}: recurrences that fire", [fires for same, fires in pairs if same], 90),
        share(f"{part}: offers that are lessons", [lesson for lesson, offer in offers if offer], None),
        share(f"{part}: lessons that are offered", [offer for lesson, offer in offers if lesson], None),
    ]


if __name__ == "__main__":
    tuning, aside, fresh = ([each for each in SAMPLES if each.part == part] for part in ("tuning", "aside", "fresh"))
    report([*scores(aside, "Set aside", tuning), *scores(fresh, "Fresh", tuning + aside), *scores(SAMPLES, "All", [])])
