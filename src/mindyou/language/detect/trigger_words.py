"""What the value of a trigger looks like in either language: a path, or a command."""

import re

_COMMAND_FORMS = {
    "commit": "commit commits committing commiting committed 提交",
    "push": "push pushes pushing pushed force-push force-pushing 推送 推代码 推上去 推到 推分支 强推",
    "deploy": "deploy deploys deploying deployed deployment redeploy redeploying 部署 上线",
    "merge": "merge merges merging merged 合并 合代码 合入 合进 合到 合分支 合主干",
    "release": "release releases releasing released 发版 发布 发新版",
    "publish": "publish publishes publishing published 发包",
    "rebase": "rebase rebases rebasing rebased 变基",
    "tag": "tag tags tagging tagged 打tag 打标签",
    "migrate": "migrate migrates migrating migration migrations 迁移",
    "build": "build builds building rebuild 构建 打包 编译",
    "pull": "pull pulls pulling 拉代码 拉取",
    "install": "install installing 装依赖 安装依赖",
    "test": "test tests 测试 单测",
    "checkout": "checkout 切分支",
    "stash": "stash stashing",
    "reset": "reset resetting",
    "revert": "revert reverting",
    "amend": "amend amending",
    "cherry-pick": "cherry-pick cherry-picking",
}
COMMANDS = {form: word for word, forms in _COMMAND_FORMS.items() for form in forms.split()}
"""The command's own word for each way to say it."""
PROGRAMS = (
    "git", "gh", "npm", "pnpm", "yarn", "npx", "pip", "uv", "cargo", "docker", "kubectl", "helm", "terraform", "ssh",
    "scp", "rsync", "pytest", "mvn", "gradle", "ansible", "psql", "sudo", "rm", "curl", "brew", "apt", "alembic",
)  # fmt: skip

_BARE_FILES = ("dockerfile", "makefile", "readme", "changelog", "jenkinsfile", "gemfile", "procfile", "justfile")
_PATH = r"`[^`\s]+`|[A-Za-z0-9_.~*/\\@-]+"


def path_in(words: str) -> str | None:
    """The first file, folder or glob that the words name by its shape: auth.py, src/api/, .env, the Dockerfile."""
    for token in re.findall(_PATH, words):
        name = token.strip("`").rstrip(".")
        stem, dot, extension = name.rpartition(".")
        has_extension = dot and extension[:1].isalpha() and (len(stem) != 1 or len(extension) > 1 or extension in "ch")
        if has_extension or name.lower() in _BARE_FILES or ("/" in name and any(map(str.isalpha, name))):
            return str(name)
    return None


def command_line(words: str) -> str:
    """The value for a command that is spelled out. `git push` is "push", as it is when said alone."""
    tokens = [token for token in words.replace("`", " ").split() if not token.startswith("-")][:3]
    if len(tokens) > 1 and tokens[0].lower() == "git":
        return tokens[1].lower()
    line = " ".join(tokens).removeprefix("./")
    return COMMANDS.get(line.lower(), line)
