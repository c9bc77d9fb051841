"""Signs that words are a work order for the agent, or talk about software, rather than the user's own errand."""

import re

from mindyou.language.cues import holds

_CHINESE = (
    "代码", "测试", "单测", "接口", "函数", "变量", "脚本", "配置", "日志", "分支", "依赖", "模块", "组件", "页面",
    "字段", "数据", "缓存", "文档", "注释", "功能", "逻辑", "重构", "部署", "上线", "发版", "编译", "合并", "回滚",
    "迁移", "兼容", "用户", "参数", "报错", "异常", "样式", "按钮", "索引", "服务", "系统", "程序", "任务", "请求",
    "版本", "文件", "目录", "环境", "类型", "格式", "前端", "后端", "需求", "优化", "实现", "返回", "校验", "列表",
    "时区", "重置", "计数", "边界", "跑", "库", "表里", "线程", "进程", "重试", "句柄", "队列",
)  # fmt: skip
_ENGLISH = (
    "api app array backend branch bug build cache changelog ci class cli code codebase column commit compile component "
    "config cron css data database db debug dependency deploy diff directory doc endpoint env error exception feature "
    "field files flag folder frontend function handler header hook html http import index job json lint linter "
    "lockfile log logic loop merge method migration model module null output package param parameter parser patch "
    "payload pipeline pr prod production push query queue readme rebase refactor regex release repo request "
    "response schema script sdk server sql staging subscriber table string syntax test timeout token ui url user "
    "variable version webhook working yaml"
)


def is_work(seen: str) -> bool:
    """`seen` is a `view`."""
    if holds(seen, ("_", "()", "=", "\ufffc")) or (not seen.isascii() and holds(seen, _CHINESE)):
        return True
    if seen == seen.upper():
        return False
    vocabulary = _ENGLISH.split()
    words = re.findall(r"[a-z][a-z./]*[a-z]", seen)
    return any(word.removesuffix("s") in vocabulary or word in vocabulary or _is_path(word) for word in words)


def _is_path(word: str) -> bool:
    return len(word) > 4 and ("/" in word or "." in word)
