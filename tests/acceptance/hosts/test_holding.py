"""Holding a tool call, in each real host."""

import pytest

from tests.support.hosts import scenes

pytest_plugins = ["tests.support.hosts.fixtures"]
pytestmark = pytest.mark.slow_host


def test_rule_holds_one_call(sandbox, model, host):
    scenes.rule_holds_one_call(sandbox, model, host, host.start())
    scenes.assert_no_faults(sandbox)
