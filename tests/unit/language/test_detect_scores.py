"""The capture targets, on every reference row: none is left out as mislabelled."""

import json
import runpy
from collections import defaultdict
from statistics import mean

import pytest

from tests.support.requirements import reference_data


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize(("name", "most_false"), [("detect", 0.005), ("detect-agent-chat", 0.01)])
def test_capture_meets_its_targets(name, most_false, language):
    judge = runpy.run_path(reference_data("language/score.py"))["judge_detect"]
    rows = map(json.loads, reference_data(f"language/{name}.jsonl").read_text("utf-8").rstrip().split("\n"))
    hits = defaultdict(list)
    for row in rows:
        for figure, hit, _ in judge(row) if row["lang"] == language else ():
            hits[figure].append(hit)
    assert mean(hits["precision"]) >= 0.98
    assert mean(hits["recall"]) >= 0.93
    assert mean(hits["false capture"]) <= most_false
    assert mean(hits["action right"]) >= 0.90
