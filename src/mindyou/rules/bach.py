"""BACH's `trigger_value` as a rule's condition, for the drop-in and the importer alike."""

from mindyou.model.rule import Condition, Rule
from mindyou.rules.values import split_keywords, time_window


def with_condition(rule: Rule, value: str) -> Rule:
    """A value that cannot be read leaves the rule without its condition, so that it never fires."""
    if rule.trigger == "time_based" and (window := time_window(value)):
        return rule._replace(all_of=(Condition("local_time", "within", (window,)),))
    if rule.trigger == "user_intent" and (words := split_keywords(value)):
        return rule._replace(any_of=(Condition("user_prompt", "has_keyword", words),))
    return rule
