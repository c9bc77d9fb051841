import os
import socket
import subprocess
import sys

import pytest

from mindyou.model.event import Event
from mindyou.model.text import language_of
from mindyou.rules.folders import rule_folders
from mindyou.rules.reading import load_rules
from tests.support.requirements import missing, program


def failure(command):
    done = subprocess.run(
        [program("bash", "install it"), "-c", command.replace("PYTHON", f"'{sys.executable}'")],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode != 0
    return Event("tool_error", done.stdout, ("Bash", "bash"))


def test_both_languages_have_the_same_eight_rules():
    english, chinese = (load_rules(rule_folders(language)) for language in ("en", "zh"))
    assert english.problems == chinese.problems == []
    assert len(english.rules) == 8
    for first, second in zip(english.rules, chinese.rules, strict=True):
        assert first._replace(advice=second.advice, path=second.path) == second
        assert (language_of(first.advice), language_of(second.advice)) == ("en", "zh")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("no-such-program", ["command_not_found"]),
        ("sh -c no-such-program", ["command_not_found"]),
        ("env no-such-program", ["command_not_found"]),
        ("cat absent.txt", ["file_not_found"]),
        ("ls /usr/bin/absent", ["file_not_found"]),
        ("PYTHON -c 'open(\"absent\")'", ["file_not_found"]),
        ("touch script; ./script", ["bash_permission_error"]),
        ("PYTHON -c 'import absent'", ["python_import_error"]),
        ("PYTHON -c 'from os import absent'", ["python_import_error"]),
        ("PYTHON -m absent", ["python_import_error"]),
        ("PYTHON -c 'def f(:'", ["syntax_error"]),
        ("PYTHON -c ' x = 1'", ["syntax_error"]),
        ("PYTHON -c 'import json; json.loads(\"{\")'", ["syntax_error"]),
        ("if then", ["syntax_error"]),
        ("echo 'open", ["syntax_error"]),
        ("false", []),
        ("PYTHON -c '1 / 0'", []),
        ("PYTHON -c 'raise KeyError(\"certificate not found\")'", []),
        (
            "printf 'import unittest\\nclass T(unittest.TestCase):\\n def test_network_timeout(s):"
            "\\n  with s.assertRaises((ImportError, SyntaxError)): pass' > t.py; PYTHON -m unittest t",
            [],
        ),
    ],
)
def test_a_real_failure_fires_only_its_own_rule(built_ins, fired, command, expected):
    assert fired(built_ins, failure(command)) == expected


def test_a_refused_connection_is_a_network_error(built_ins, fired):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        address = unlistening.getsockname()
        event = failure(f'PYTHON -c "import socket; socket.create_connection({address}, 5)"')
        fetch = failure(f"{program('curl', 'install it')} -q -sS -m 5 http://127.0.0.1:{address[1]}/")
    assert fired(built_ins, event) == fired(built_ins, fetch) == ["network_error"]


def test_a_full_device_is_a_disk_space_error(built_ins, fired):
    if not os.path.exists("/dev/full"):
        missing("this system has no /dev/full")
    assert fired(built_ins, failure("echo x > /dev/full")) == ["disk_space"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bash: foo: 未找到命令", ["command_not_found"]),
        ("cat: a: 没有那个文件或目录", ["file_not_found"]),
        ("git@example.com: Permission denied (publickey).", []),
        ("HTTP 404: Not Found", []),
        ("Command timed out after 120s", []),
        ("    except ImportError:\n        pass\nValueError: bad", []),
    ],
)
def test_similar_words_are_told_apart(built_ins, fired, text, expected):
    assert fired(built_ins, Event("tool_error", text, ("bash",))) == expected


@pytest.mark.parametrize(
    ("prompt", "fires"),
    [
        ("Please create a large fixture file", True),
        ("generate a CSV file with 5,000 rows", True),
        ("帮我写一个很长的配置文件", True),
        ("生成一个两千行的测试文件", True),
        ("create a file called .nvmrc with 22 in it", False),
        ("帮我写一个配置文件", False),
        ("write a user profile page", False),
        ("创建一个文件夹", False),
        ("read the file", False),
    ],
)
def test_advice_on_writing_needs_a_request_to_write_a_long_file(built_ins, fired, prompt, fires):
    assert fired(built_ins, Event("prompt", prompt)) == ["write_large_file"] * fires
