"""Adding or removing an item of a list in a YAML file, without changing any byte outside the edit.

In every function, `keys` lead from the root to the list, and `name` is the file's name for error messages.
"""

import re
from collections.abc import Callable
from typing import Any

import yaml
from yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from mindyou.model.errors import MindyouError

Keys = tuple[str, ...]
_NULL = "tag:yaml.org,2002:null"


def items(name: str, text: str, keys: Keys) -> list[Any]:
    """Return the list's items, or [] if it is absent. Scalars stay strings, so no YAML tag can run code."""
    trail = _trail(name, text, keys)
    return (_plain(trail[-1]) or []) if len(trail) > len(keys) else []


def added(name: str, text: str, keys: Keys, item: str) -> str:
    """Return the text with `item`, one line of YAML, first in the list. Missing keys are created."""
    trail = _trail(name, text, keys)
    newline = "\r\n" if "\r\n" in text else "\n"
    result = _with_item(text, trail[-1] if trail else None, keys[max(len(trail) - 1, 0) :], item, newline)
    return _verified(name, text, result, keys, [_plain(_root(name, item)), *items(name, text, keys)])


def removed(name: str, text: str, keys: Keys, is_ours: Callable[[Any], bool]) -> str:
    """Return the text without the items that `is_ours` accepts. Keys left with no value are removed too."""
    present = items(name, text, keys)
    index = next((index for index, item in enumerate(present) if is_ours(item)), None)
    if index is None:
        return text
    trail = _trail(name, text, keys)
    holder, item = trail[-1], trail[-1].value[index]
    if _is_flow(holder):
        before, after = text[: item.start_mark.index], text[item.end_mark.index :]
        is_last = index == len(present) - 1
        result = re.sub(r",\s*\Z", "", before) + after if is_last else before + re.sub(r"\A\s*,[ ]*", "", after)
    else:
        result = _without_lines(text, text.rindex("-", 0, item.start_mark.index), _end_of(item))
        for depth in reversed(range(len(keys))):
            if len(trail[depth + 1].value) > 1:
                break
            key = next(key for key, value in trail[depth].value if value is trail[depth + 1])
            result = _without_lines(result, key.start_mark.index, result.index(":", key.end_mark.index) + 1)
    result = _verified(name, text, result, keys, present[:index] + present[index + 1 :])
    return removed(name, result, keys, is_ours)


def _with_item(text: str, node: Node | None, missing: Keys, item: str, newline: str) -> str:
    """Insert an item under `node`, creating the `missing` keys.

    It goes first in the list, because the start of a list is easier to locate than its end.
    """
    lines = [f"{'  ' * depth}{line}" for depth, line in enumerate([*(f"{key}:" for key in missing), f"- {item}"])]
    if node is None or (missing and node.start_mark.column == 0 and not _is_flow(node) and node.value):
        lead = newline if text and not text.endswith("\n") else ""
        return text + lead + "".join(line + newline for line in lines)
    start, end = node.start_mark.index, node.end_mark.index
    inline = f"[{item}]"
    for key in reversed(missing):
        inline = f"{{{key}: {inline}}}"
    if isinstance(node, ScalarNode):
        return text[:start] + (inline if end > start else f" {inline}") + text[end:]
    if _is_flow(node):
        return text[: start + 1] + inline[1:-1] + (", " if node.value else "") + text[start + 1 :]
    return text[:start] + "".join(line + newline + " " * node.start_mark.column for line in lines) + text[start:]


def _without_lines(text: str, start: int, end: int) -> str:
    """Remove the text between two offsets, with its line break. A comment at the end of the last line is kept."""
    rest = re.match(r"[ \t]*(\r?\n|\Z)", text[end:])
    return text[:start].rstrip(" ") + text[end + rest.end() :] if rest else text[:start] + text[end:].lstrip(" ")


def _end_of(node: Node) -> int:
    """Return the offset where a node's content ends. PyYAML's end mark for a block includes the comments after it."""
    if isinstance(node, CollectionNode) and not _is_flow(node):
        return _end_of(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return int(node.end_mark.index)


def _verified(name: str, before: str, after: str, keys: Keys, wanted: list[Any]) -> str:
    """Return `after` if its list is `wanted` and nothing else changed; otherwise raise MindyouError.

    Anchors and other rare forms can make a text edit go wrong, and refusing is better than damaging the file.
    """
    try:
        if items(name, after, keys) == wanted and _other_values(name, after, keys) == _other_values(name, before, keys):
            return after
    except MindyouError:
        pass
    raise MindyouError("invalid_file", "hosts.wrong_shape", path=name, place=".".join(keys) or "$")


def _other_values(name: str, text: str, keys: Keys) -> list[object]:
    """Return everything in the document except the list."""
    value, beside = _plain(_root(name, text)), list[object]()
    for key in keys:
        beside.append(value := value or {})
        value = value.pop(key, None)
    return beside


def _trail(name: str, text: str, keys: Keys) -> list[Node]:
    """Return the nodes on the way from the root to the list, as far as they exist."""
    node, trail = _root(name, text), []
    for depth, key in enumerate((*keys, None)):
        if node is None:
            break
        trail.append(node)
        if node.tag == _NULL:
            break
        # Also refuse a mapping that may inherit the key through `<<`: adding ours would hide the inherited one.
        if not isinstance(node, SequenceNode if key is None else MappingNode) or _may_inherit(node, key):
            raise MindyouError("invalid_file", "hosts.wrong_shape", path=name, place=".".join(keys[:depth]) or "$")
        node = None if key is None else next((each for label, each in reversed(node.value) if label.value == key), None)
    return trail


def _may_inherit(node: Node, key: str | None) -> bool:
    return key is not None and "<<" in _plain(node) and key not in _plain(node)


def _root(name: str, text: str) -> Node | None:
    try:
        root: Node | None = yaml.compose(text, yaml.SafeLoader)
        _plain(root)
    except (yaml.YAMLError, RecursionError) as error:
        raise MindyouError("invalid_file", "hosts.unparsable", path=name, cause=" ".join(str(error).split())) from error
    return root


def _plain(node: Node | None) -> Any:
    """Convert a node to dicts, lists, strings and None."""
    if isinstance(node, MappingNode):
        return {str(_plain(key)): _plain(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [_plain(item) for item in node.value]
    return None if node is None or node.tag == _NULL else node.value


def _is_flow(node: Node) -> bool:
    return isinstance(node, CollectionNode) and bool(node.flow_style)
