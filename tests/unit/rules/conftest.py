from datetime import datetime

import pytest

from mindyou.rules.facts import Facts
from mindyou.rules.folders import rule_folders
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_indexes
from mindyou.rules.matching import match
from mindyou.rules.reading import load_rules, read_rule


@pytest.fixture(scope="session")
def rule():
    def read(front, name="sample"):
        return read_rule(f"---\n{front}\n---\nAdvice.\n", f"{name}.md").rule

    return read


@pytest.fixture(scope="session")
def fired():
    """The names that fire, found as the hook finds them: through the index."""

    def names(rules, event, time="12:00"):
        facts = Facts(event, lambda: datetime.fromisoformat(f"2027-01-04 {time}"))
        stored = build_indexes(rules).get(event.kind)
        by_name = {rule.name: rule for rule in rules}
        candidates = [by_name[name] for name in Index(stored).candidates(facts)] if stored else []
        return [rule.name for rule in match(candidates, facts).rules]

    return names


@pytest.fixture(scope="session")
def built_ins():
    return load_rules(rule_folders("en")).rules
