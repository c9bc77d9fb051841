"""Maps a NamedTuple to the table whose columns have its fields' names."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Generic, TypeVar

from mindyou.store.database import Database, Row, instant, places, plain_column

Value = TypeVar("Value", bound=tuple[Any, ...])
Codec = tuple[Callable[[Any], object], Callable[[Any], object]]
"""To the stored form, and back."""

UNREADABLE = (ValueError, TypeError, KeyError, AttributeError, OverflowError)
"""What decoding a damaged row may raise."""


class Table(Generic[Value]):
    def __init__(self, name: str, kind: type[Value], codecs: Mapping[str, Codec] | None = None) -> None:
        self.name = name
        self.fields = tuple(kind.__annotations__)
        self.columns = ", ".join(f"{name}.{field}" for field in self.fields)
        self._kind: Callable[..., Value] = kind
        self._codecs = codecs or {}
        decoders = [self._decoder(field, kind.__annotations__[field]) for field in self.fields]
        self._decoders = [(index, decoder) for index, decoder in enumerate(decoders) if decoder]

    def decode(self, row: Row) -> Value:
        values = list(row)
        for index, decoder in self._decoders:
            if values[index] is not None:
                values[index] = decoder(values[index])
        return self._kind(*values)

    def decode_all(self, rows: Sequence[Row]) -> tuple[list[Value], list[Row]]:
        """The values, and the rows that cannot be read."""
        try:
            return self._decode_by_column(rows) if rows else [], []
        except UNREADABLE:
            values, unreadable = [], []
        for row in rows:
            try:
                values.append(self.decode(row))
            except UNREADABLE:
                unreadable.append(row)
        return values, unreadable

    def encode(self, value: Value, fields: Sequence[str]) -> list[object]:
        values = [getattr(value, field) for field in fields]
        for field, (encoder, _) in self._codecs.items():
            if field in fields and values[index := fields.index(field)] is not None:
                values[index] = encoder(values[index])
        return values

    def select(self, db: Database, clauses: str, parameters: Sequence[object] = ()) -> list[Value]:
        """Leaves out rows that cannot be read, so that one never stops the rest. `doctor` names them."""
        return self.decode_all(db.rows(f"SELECT {self.columns} FROM {self.name} {clauses}", parameters))[0]

    def insert_sql(self, fields: Sequence[str]) -> str:
        return f"INSERT INTO {self.name} ({', '.join(fields)}) VALUES ({places(fields)})"

    def insert(self, db: Database, values: Sequence[Value], fields: Sequence[str], ending: str = "") -> None:
        if values:
            db.insert_columns(self.name, self._columns(values, fields), ending)

    def update(self, db: Database, values: Sequence[Value], fields: Sequence[str]) -> None:
        """Write these fields of rows that are keyed by `owner` and `id`."""
        if values:
            columns = self._columns(values, ("owner", "id", *fields))
            keys = {name: columns.pop(name) for name in ("owner", "id")}
            db.update_columns(self.name, keys, columns)

    def _decode_by_column(self, rows: Sequence[Row]) -> list[Value]:
        """Rows that are read together share most of their values, so each distinct one is decoded once."""
        columns: list[Iterable[object]] = list(zip(*rows, strict=True))
        for index, decoder in self._decoders:
            decoded = {stored: None if stored is None else decoder(stored) for stored in set(columns[index])}
            columns[index] = map(decoded.__getitem__, columns[index])
        return list(map(self._kind, *columns))

    def _columns(self, values: Sequence[Value], fields: Sequence[str]) -> dict[str, Sequence[object]]:
        """Most columns need no encoding, and taking them whole spares a look at each value."""
        stored = dict(zip(self.fields, zip(*values, strict=True), strict=True))
        columns = {}
        for field in fields:
            column: Sequence[object] = stored.get(field) or [getattr(value, field) for value in values]
            if field in self._codecs:
                encoder = self._codecs[field][0]
                column = [None if each is None else encoder(each) for each in column]
            columns[field] = plain_column(column)
        return columns

    def _decoder(self, field: str, annotation: object) -> Callable[[Any], object] | None:
        if field in self._codecs:
            return self._codecs[field][1]
        if annotation in (datetime, datetime | None):
            return instant
        return bool if annotation is bool else None
