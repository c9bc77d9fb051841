"""Maps a NamedTuple to the table whose columns have its fields' names."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, Generic, TypeVar

from mindyou.store.database import Database, Row, instant, milliseconds, places

Value = TypeVar("Value", bound=tuple[Any, ...])
Codec = tuple[Callable[[Any], object], Callable[[Any], object]]
"""Two functions: from a value to its stored form, and back. Neither is called with None."""

INSTANT: Codec = (milliseconds, instant)
UNREADABLE = (ValueError, TypeError, KeyError, AttributeError, OverflowError)
"""What decoding a damaged row may raise."""

_CODECS_BY_TYPE: dict[object, Codec] = {datetime: INSTANT, datetime | None: INSTANT, bool: (int, bool)}


class Table(Generic[Value]):
    """`codecs` is for the columns that hold something other than text, a number, a flag or an instant.

    A column may also hold a property of the value, of the same name or of the one that `properties` gives. It is then
    written, and never read.
    """

    def __init__(
        self,
        name: str,
        kind: type[Value],
        codecs: Mapping[str, Codec] | None = None,
        properties: Mapping[str, str] | None = None,
    ) -> None:
        types = kind.__annotations__
        self.name = name
        self.fields = tuple(types)
        self.columns = ", ".join(f"{name}.{field}" for field in self.fields)
        self._properties = properties or {}
        self._make: Callable[[list[Any]], Value] = kind._make  # type: ignore[attr-defined]
        self._codecs = {field: _CODECS_BY_TYPE[each] for field, each in types.items() if each in _CODECS_BY_TYPE}
        self._codecs.update(codecs or {})
        self._decoders = [(index, self._codecs[field][1]) for index, field in enumerate(types) if field in self._codecs]

    def decode(self, row: Row) -> Value:
        """Make a value from a row of `columns`. Raises one of `UNREADABLE` if it is damaged."""
        values = list(row)
        for index, decoder in self._decoders:
            if values[index] is not None:
                values[index] = decoder(values[index])
        return self._make(values)

    def decode_all(self, rows: Sequence[Row]) -> tuple[list[Value], list[Row]]:
        """Return the values, and the rows that cannot be read."""
        values, unreadable = [], []
        for row in rows:
            try:
                values.append(self.decode(row))
            except UNREADABLE:
                unreadable.append(row)
        return values, unreadable

    def encode(self, value: Value, fields: Sequence[str]) -> list[object]:
        """Return the stored forms of these fields."""
        return [self._column([value], field)[0] for field in fields]

    def select(self, db: Database, clauses: str, parameters: Sequence[object] = ()) -> list[Value]:
        """Return the matching values. Damaged rows are left out, so that one never stops the rest."""
        return self.decode_all(db.rows(f"SELECT {self.columns} FROM {self.name} {clauses}", parameters))[0]

    def insert_sql(self, fields: Sequence[str]) -> str:
        return f"INSERT INTO {self.name} ({', '.join(fields)}) VALUES ({places(fields)})"

    def insert(self, db: Database, values: Sequence[Value], fields: Sequence[str], ending: str = "") -> None:
        """Insert a row for each value, with these fields. `ending` is an ON CONFLICT clause."""
        if values:
            db.insert_columns(self.name, self._columns(values, fields), ending)

    def update(self, db: Database, values: Sequence[Value], fields: Sequence[str]) -> None:
        """Write these fields of rows that are keyed by `owner` and `id`."""
        if values:
            db.update_columns(self.name, self._columns(values, ("owner", "id")), self._columns(values, fields))

    def _columns(self, values: Sequence[Value], fields: Sequence[str]) -> dict[str, list[object]]:
        return {field: self._column(values, field) for field in fields}

    def _column(self, values: Sequence[Value], field: str) -> list[object]:
        column = map(attrgetter(self._properties.get(field, field)), values)
        if field not in self._codecs:
            return list(column)
        encoder = self._codecs[field][0]
        return [None if each is None else encoder(each) for each in column]
