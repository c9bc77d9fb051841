import random
import sys
from datetime import datetime

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from mindyou.model.event import Event
from mindyou.model.rule import Condition, Rule
from mindyou.rules.facts import Facts, fold
from mindyou.rules.index import Index
from mindyou.rules.indexing import build_index, folds_safely, required
from mindyou.rules.matching import match

FLAGS = regex.IGNORECASE | regex.DOTALL
LETTERS = [*"aabbAsSſßiIİıkK\u212a\u0307σς错 .\n]{}-", "ss", "abab"]
SIGNS = r"""
    | | | ( ) ( ) * + ? . ^ $ (?: (?= (?! (?<= (?<! (?> (?P<n> (?i) (?x) (?-i: (?f) (?V1) (?#a) (?| (*SKIP) (?r) *? ++
    {2} {0} {,2} {1,} {0,1} {00} {,} {e<=1} [ab] [^a] []a] [^]] [[:alpha:]] [a[] [\]] [a|b] [(]
    \b \d \w \. \| \n \x61 \u0041 \141 \1 \p{Han} \pL \K \m \N{SPACE} \Z
"""
SYNTAX = SIGNS.split()


def error_rule(name, pattern):
    return Rule(name, "tool_error", "Advice.", (Condition("event_text", "regex_match", (pattern,)),))


def valid(pattern):
    try:
        return regex.compile(pattern, FLAGS | regex.VERSION0)
    except (regex.error, ValueError, KeyError):
        return None


def random_patterns(generator, count):
    made = ("".join(generator.choices(LETTERS * 2 + SYNTAX, k=generator.randint(1, 7))) for _ in range(count))
    return {pattern: compiled for pattern in made if (compiled := valid(pattern))}


@pytest.fixture(params=["with Aho-Corasick", "without"])
def either_scan(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setitem(sys.modules, "ahocorasick_rs", None)


def test_the_matcher_agrees_with_the_bare_engine(either_scan):
    generator = random.Random(1)
    patterns = random_patterns(generator, 4000)
    rules = {pattern: error_rule(pattern, pattern) for pattern in patterns}
    index = Index(build_index(rules.values()))
    filtered_hits = 0
    for _ in range(60):
        text = "".join(generator.choices(LETTERS, k=generator.randint(0, 14)))
        facts = Facts(Event("tool_error", text), datetime.now)
        expected = [pattern for pattern, compiled in patterns.items() if compiled.search(text)]
        assert [rule.name for rule in match(map(rules.get, index.candidates(facts)), facts).rules] == expected
        filtered_hits += sum(bool(required(pattern)) for pattern in expected)
    assert filtered_hits > 1000


words = st.lists(st.sampled_from(LETTERS), min_size=1, max_size=3).map("".join)
conditions = st.builds(
    Condition,
    st.sampled_from(["event_text", "tool_name", "command"]),
    st.sampled_from(["contains", "not_contains", "equals", "starts_with", "ends_with", "one_of", "has_keyword"]),
    st.lists(words, min_size=1, max_size=2).map(tuple),
)
groups = st.lists(conditions, max_size=2).map(tuple)


@settings(max_examples=150)
@given(st.lists(st.tuples(groups, groups), max_size=6), st.lists(words, max_size=8).map("".join), words)
def test_the_prefilter_never_changes_the_result(shapes, text, tool):
    rules = [Rule(str(number), "tool_error", "Advice.", *shape) for number, shape in enumerate(shapes)]
    facts = Facts(Event("tool_error", text, (tool,), {"command": text[::-1]}), datetime.now)
    candidates = [rules[int(name)] for name in Index(build_index(rules)).candidates(facts)]
    assert match(candidates, facts) == match(rules, facts)


def test_letters_that_the_engine_takes_for_the_same_fold_alike():
    characters = [chr(code) for code in range(0x1F000) if not 0xD800 <= code < 0xE000]
    cased = "".join(regex.findall(r"\p{Cased}|\p{Changes_When_Casefolded}", "".join(characters)))
    for letter in filter(folds_safely, cased):
        assert {fold(other) for other in regex.findall(letter, cased, FLAGS)} == {fold(letter)}


@pytest.mark.parametrize(
    ("pattern", "choices"),
    [
        (r"No module named '\w+'", [{"no module named '"}, {"'"}]),
        (r"(?:Read|Write)Error\d*|超时", [{"error", "超时"}]),
        (r"colou?r", [{"colo"}, {"r"}]),
        (r"(?!skip)\p{Han}+完成", [{"完成"}]),
        (r"error|\d+", []),
        (r"(?:error){e<=1}", []),
        (r"(?x) a b", []),
    ],
)
def test_required_literals(pattern, choices):
    assert required(pattern) == choices


@pytest.mark.parametrize("padding", [0, 1, 2, 3, 32_765, 100_000])
def test_only_rules_whose_own_words_are_present_are_candidates(either_scan, padding):
    index = Index(build_index(error_rule(str(n), rf"A long shared beginning.*code{n}x") for n in range(200)))
    facts = Facts(Event("tool_error", "-" * padding + "CODE7X a long shared beginning 错 code150x"), datetime.now)
    assert index.candidates(facts) == ["7", "150"]
