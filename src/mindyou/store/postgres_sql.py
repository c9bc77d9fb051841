"""Putting the shared queries, and whole columns of values, into PostgreSQL's words."""

import functools
import hashlib
import itertools
import json
import re
from collections.abc import Mapping, Sequence

from mindyou.store.database import Columns

_LITERAL_OR_PLACE = re.compile(r"'[^']*'|\?")


@functools.lru_cache(maxsize=256)
def numbered(sql: str) -> str:
    """With `$1`, `$2` and so on for the `?` placeholders."""
    numbers = itertools.count(1)
    return _LITERAL_OR_PLACE.sub(lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql)


def unnested(columns: Columns, kinds: Mapping[str, str]) -> tuple[str, list[object]]:
    """A subquery with these rows, and its parameters. A column that has one value throughout is sent as that value."""
    terms: list[str] = []
    parameters: list[object] = []
    for name, values in columns.items():
        # The first is always sent whole, which fixes the number of rows.
        is_constant = bool(terms) and values[0] == values[-1] and values.count(values[0]) == len(values)
        terms.append(f"?::{kinds[name]} AS {name}" if is_constant else f"unnest(?::{kinds[name]}[]) AS {name}")
        parameters.append(values[0] if is_constant else array(values, kinds[name]))
    return f"(SELECT {', '.join(terms)})", parameters


def array(values: Sequence[object], kind: str) -> str:
    """One parameter that holds a column. This is several times faster than the driver's general way with lists."""
    if kind != "text":
        return "{" + json.dumps(values, separators=(",", ":"))[1:-1] + "}"
    quoted = {value: _quoted(value) for value in set(values)}
    return "{" + ",".join(map(quoted.__getitem__, values)) + "}"


def _quoted(value: object) -> str:
    return "NULL" if value is None else '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'


def lock_key(owner: str) -> int:
    """Every version must agree on it, or their processes would not exclude one another."""
    return int.from_bytes(hashlib.blake2b(owner.encode(), digest_size=8, person=b"mindyou").digest()) >> 1
