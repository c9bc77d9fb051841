"""Reading a user's text files in the encodings that editors save, and replacing them atomically."""

import contextlib
import io
import os
import re
import tempfile
import unicodedata
from itertools import islice
from typing import BinaryIO

from mindyou.model.errors import MindyouError

Location = str | os.PathLike[str]

_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_NARROW = ["utf_16", "utf_32", "gb18030"]
# Korean and Big5 put all their everyday characters here, where GBK has about half of its own.
_SHARED_LEAD_BYTES = range(0xA1, 0xC9)
_LEAST_TELLING = 1 / 15
# GB 2312's punctuation and its first level of hanzi. Western text and Shift JIS decode into rarer ones.
_EVERYDAY_LEAD_BYTES = {*range(0xA1, 0xA4), *range(0xB0, 0xD8)}
_LEAST_EVERYDAY = 1 / 4
_TOO_FEW_TO_JUDGE = 3
_PIECE = 2**20
_SAMPLED_LINES = 2_000


def read_text(path: Location, limit: int) -> str:
    """Read UTF-8, UTF-16, UTF-32 or GBK, with any line ending. `limit` is in bytes."""
    return decode(read_bytes(path, limit), os.fspath(path))


def read_bytes(path: Location, limit: int) -> bytes:
    """Read a whole file or pipe, and refuse one of more than `limit` bytes."""
    try:
        with open(path, "rb") as file:
            data = _read_within(file, limit)
    except OSError as error:
        raise MindyouError("file_unavailable", "store.file_unreadable", path=path, cause=error.strerror) from error
    if data is None:
        raise MindyouError("limit_exceeded", "store.file_too_large", path=path, limit=_size(limit))
    return data


def decode(data: bytes, name: str, *, strict: bool = False) -> str:
    """Turn UTF-8, UTF-16, UTF-32 or GBK into text with `\\n` line ends. Refuse anything else, naming `name`.

    A word or two of GBK can be valid Korean or Big5 as well. It is read as GBK, or with `strict` refused.
    """
    is_wide = data.count(0, 0, 1024) > 1
    try:
        # Valid UTF-8 is never put to a guess, and does not wait for the library to load.
        text = data.decode(_encoding(data, name, _WIDE, strict) if is_wide else "utf_8")
    except UnicodeDecodeError:
        text = data.decode(_encoding(data, name, _NARROW, strict))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def as_utf8(data: bytes, name: str, *, strict: bool = False) -> bytes:
    """Like `decode`, but into UTF-8 and a piece at a time: as one string, a large file may take four times its size."""
    is_wide = data.count(0, 0, 1024) > 1
    with contextlib.suppress(UnicodeDecodeError):
        if not is_wide:
            return _recoded(data, "utf_8")
    if len(data) <= _PIECE:
        return decode(data, name, strict=strict).encode()
    if is_wide:
        # Cut after an ASCII character, so as not to part a surrogate pair.
        cut = next((end for end in range(_PIECE, 0, -4) if data[end - 2 : end].count(0)), _PIECE)
        encoding = _encoding(data[:cut], name, _WIDE, strict)
    else:
        lines = islice(re.finditer(rb"[\x80-\xff][^\n]*", data), _SAMPLED_LINES)
        sample = b"\n".join(line[0] for line in lines if line.end() - line.start() < 1024)
        encoding = _encoding(data[: data.find(b"\n", 0, 200) + 1] + sample, name, _NARROW, strict)
    try:
        return _recoded(data, encoding)
    except UnicodeError:
        raise MindyouError("invalid_file", "store.file_unknown_encoding", path=name) from None


def write_text(path: Location, text: str) -> None:
    """Replace the file in one step, as UTF-8. It keeps its permissions and links; a new one is private."""
    target = os.path.realpath(path)
    temporary = None
    try:
        os.makedirs(os.path.dirname(target), mode=0o700, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=os.path.dirname(target), prefix=".mindyou-")
        with open(handle, "w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(handle)
        with contextlib.suppress(FileNotFoundError):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    except OSError as error:
        if temporary:
            with contextlib.suppress(OSError):
                os.unlink(temporary)
        raise MindyouError("file_unavailable", "store.file_unwritable", path=path, cause=error.strerror) from error


def _read_within(file: BinaryIO, limit: int) -> bytes | None:
    """Return the content, or None if it is over the limit.

    It is read in pieces, because one read would reserve the whole limit, and a pipe has no size to ask for.
    """
    size = os.fstat(file.fileno()).st_size
    if size > limit:
        return None
    pieces, total = [], 0
    while piece := file.read(max(size - total, 2**20)):
        pieces.append(piece)
        if (total := total + len(piece)) > limit:
            return None
    return b"".join(pieces)


def _recoded(data: bytes, encoding: str) -> bytes:
    source, target = io.TextIOWrapper(io.BytesIO(data), encoding), io.BytesIO()
    while piece := source.read(_PIECE):
        target.write((piece if target.tell() else piece.lstrip("\ufeff")).encode())
    return target.getvalue()


def _encoding(data: bytes, name: str, encodings: list[str], strict: bool) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=encodings, steps=1).best()
    if match is None or (match.encoding == "gb18030" and not _reads_as_chinese(str(match), strict)):
        raise MindyouError("invalid_file", "store.file_unknown_encoding", path=name)
    return match.encoding


def _reads_as_chinese(text: str, strict: bool) -> bool:
    """Whether text that decoded as GBK was written in it.

    Most Korean, Big5 and Cyrillic decodes as GBK too, and the library cannot tell them apart in a short file.
    """
    from charset_normalizer.utils import is_cjk_uncommon

    codes = {character: character.encode("gb18030") for character in set(text) if not character.isascii()}
    everyday = sum(code[0] in _EVERYDAY_LEAD_BYTES and code[1] > 0xA0 for code in codes.values())
    if everyday < _LEAST_EVERYDAY * len(codes) or any(unicodedata.category(each) == "Co" for each in codes):
        return False
    telling = sum(code[0] not in _SHARED_LEAD_BYTES for code in codes.values())
    is_ambiguous = telling < _LEAST_TELLING * len(codes) and any(map(is_cjk_uncommon, codes))
    return not is_ambiguous or (not strict and len(codes) <= _TOO_FEW_TO_JUDGE)


def _size(limit: int) -> str:
    return f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} KB"
