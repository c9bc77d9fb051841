import time

import pytest

from mindyou.model.event import Event
from mindyou.rules import shell
from mindyou.rules.facts import Facts

MESSAGE = "git commit -m \"$(cat <<'EOF'\nIt's done (see \"a.py\nnpm publish\nEOF\n)\" && git push"
PATCH = (
    "*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: src/b.ts\n@@\n-old\n+git push\n"
    "*** Add File: 文档/c d.md\n+*** Add File: no\n*** Delete File: e.py\n*** End Patch\n"
)
PATCHED = ("src/a.ts", "src/b.ts", "文档/c d.md", "e.py")

RUN = {
    "commit": [
        *("git commit", "git -C x -c a=b commit -m hi", "cd x && git commit", "ls|git commit -F -", "ls\ngit commit"),
        *("(cd x; git commit)", 'echo "$(git commit)"', "echo `git commit`", "sh -c 'git commit'", MESSAGE),
        *("bash -lc \"cd x && sh -c 'git commit'\"", "sudo -u me env A=1 time git commit", "A=1 /usr/bin/git commit"),
        *(["bash", "-lc", "git add . && git commit"], ["git", "commit"], "git \\\n commit", 'git commit -m "open'),
        *("if true; then git commit; fi", "bash <<EOF\ngit commit\nEOF", "cat <<EOF >a\nit's\nEOF\ngit commit"),
        *("# it's time\ngit commit", "timeout 5 git commit 2>&1", r"C:\Git\git.exe commit", "eval 'git commit'"),
        *('powershell -Command "git commit"', "{ git commit; }", "echo $((1<<2))\ngit commit"),
    ],
    "deploy": [
        *("./deploy.sh", "npm run deploy", "make deploy", "make -j4 clean deploy", "bash scripts/deploy.sh prod"),
        *("pnpm --filter web run deploy:prod", "fly deploy", "gcloud app deploy", "npx -y wrangler deploy"),
        "python3.12 deploy_site.py",
    ],
    "test": ["npm test", "pytest -q", "python -m pytest", "uv run pytest", "go test ./...", "./run_tests.sh"],
    "migrate": ["python manage.py migrate", "php artisan migrate"],
    "git push": ["git push", "git -C x push origin main", MESSAGE],
    "git push --force": ["git push origin --force"],
    "npm publish": ["npm publish --tag next", "npm run publish"],
    "npm run build": ["npm run build"],
    "docker compose up": ["docker compose -f a.yml up -d"],
    "rm": ["ls | xargs -n 1 rm"],
}
NOT_RUN = {
    "commit": [
        *("grep commit a", "echo commit", "echo git commit", "git log --grep commit", "git log --grep=commit", ""),
        *("echo 'a; git commit'", 'echo ";" git commit', "echo '$(git commit)'", "cat <<EOF\ngit commit\nEOF"),
        *("ls # ; git commit", "git help commit", "git commit --help", "pre-commit install", "git checkout commit"),
        *("python -c 'commit'", "mindyou add 'x' --on command:commit", ["echo", "a; git commit"], "ls > commit"),
    ],
    "deploy": ["cat deploy.sh", "chmod +x deploy.sh", "git commit -m deploy", "cd deploy", "shellcheck deploy.sh"],
    "test": ["test -f a", "ls test", "npm install test", "command -v pytest", "pip install pytest"],
    "push": ["git stash push", "git commit -m 'git push'"],
    "git push": ["docker push a", "git pull"],
    "git push --force": ["git push"],
    "npm publish": [MESSAGE, "cargo publish"],
    " ": ["ls"],
}


@pytest.mark.parametrize(("table", "expected"), [(RUN, True), (NOT_RUN, False)])
def test_words_count_only_as_a_program_or_a_subcommand(table, expected):
    assert [(words, each) for words in table for each in table[words] if shell.runs(each, words) != expected] == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i 's/a/b/' src/auth.py 2>/dev/null", ["src/auth.py"]),
        ("echo auth.py > 'my notes.txt' 2>&1", ["my notes.txt"]),
        ("grep -A 3 auth.py README.md", ["README.md"]),
        ("git commit -am auth.py a.py", ["a.py"]),
        ("mindyou add auth.py", []),
        ("bash -lc 'cat <a | python3 run.py --config=b.toml'", ["run.py", "b.toml", "a"]),
        ("pytest tests/test_a.py::test_b", ["tests/test_a.py"]),
        ("cat > a.py <<EOF\nb.py\nEOF", ["a.py"]),
        (MESSAGE, []),
    ],
)
def test_paths_are_arguments_and_redirections_but_not_words(command, expected):
    assert shell.paths(command) == expected


@pytest.mark.parametrize("piece", ["a", "a ", "'", '"', "$(", "`", "\\", "<<A\n", "sudo ", "sh -c ", ";a", "eval "])
def test_a_long_run_of_anything_hides_no_command_before_it(piece):
    command = "git commit; " + piece * (100_000 // len(piece))
    assert shell.runs(command, "commit")
    shell.paths(command)


@pytest.mark.parametrize(
    ("arguments", "files", "command"),
    [
        ({"command": PATCH}, PATCHED, ()),
        ({"mode": "patch", "patch": PATCH}, PATCHED, ()),
        ({"patchText": PATCH}, PATCHED, ()),
        ({"cmd": f"apply_patch <<'E'\n{PATCH}E\ngit commit"}, PATCHED, ("apply_patch <<'E'\n\nE\ngit commit",)),
        ({"command": ["apply_patch", PATCH]}, PATCHED, ("apply_patch '\n'",)),
        ({"command": ["sh", "-c", "git push"]}, (), ("sh -c 'git push'",)),
        ({"edits": [{"path": "a"}, {"path": "b"}]}, ("a", "b"), ()),
        ({"include": ["a", "b"]}, ("a", "b"), ()),
        ({"filePath": "a", "content": PATCH}, ("a",), ()),
    ],
)
def test_every_file_of_a_call_is_seen_and_a_patch_is_no_command(arguments, files, command):
    facts = Facts(Event("before_tool", arguments=arguments), time.time)
    assert (facts.values("file_path"), facts.values("command")) == (files, command)


def test_a_patch_has_new_and_old_text():
    facts = Facts(Event("before_tool", arguments={"command": PATCH}), time.time)
    assert (facts.values("new_text"), facts.values("old_text")) == (("git push\n*** Add File: no",), ("old",))
