import pytest

from mindyou.language.remembering import asks_to_remember


@pytest.mark.parametrize(
    "prompt",
    [
        "remember this",
        "Great, that worked. Please remember this fix for next time!",
        "Remember this: always use uv here",
        "can you remember that?",
        "save this as a rule",
        "This approach is really useful.",
        "记住这个",
        "好的，记住这个方法",
        "記住這個",
        "不错 记住这一点：先跑测试",
        "把这个记住",
        "这个方法很有用",
        "这招太好用了！",
        "always use pnpm, never npm; remember this",
        "From now on, use pnpm.",
        "from now on I want short answers",
        "OK. Use tabs from now on",
        "Going forward never push to main",
        "In the future, always run the tests first",
        "Remember to always sign commits",
        "以后都用 pnpm，不要用 npm",
        "以後都用中文回答",
        "好，以后提交信息一律用英文",
        "从现在开始，每次改完都跑测试",
        "今后别再改这个文件",
    ],
)
def test_a_wish_to_keep_a_lesson_is_heard(prompt):
    assert asks_to_remember(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "do you remember this?",
        "I don't remember this.",
        "remember this?",
        "Remember that the tests need a database",
        'Add a button labelled "Remember this."',
        "Explain:\n```\nremember this\n```",
        "> remember this",
        "不用记住这个",
        "你记住这个了吗",
        "记住这个用户的登录状态",
        "这个方法很有用吗？",
        "这个方法没有用",
        "From now on, the function returns None.",
        "From now on I work from home",
        "Should we use pnpm from now on?",
        "In the future we might add a cache",
        'Translate "from now on, use pnpm"',
        "三天以后都可以",
        "以后再说，都不急",
        "以后都用 pnpm 吗？",
        "以后可能都要改",
        "把“记住这个”翻译成英文",
    ],
)
def test_questions_denials_and_quotations_are_not(prompt):
    assert not asks_to_remember(prompt)
