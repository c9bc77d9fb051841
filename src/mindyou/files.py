"""Reading text files as people save them, and replacing them without risk."""

import codecs
import contextlib
import os
import tempfile
from typing import BinaryIO

from mindyou.model.errors import MindyouError

Location = str | os.PathLike[str]

# UTF-32's marks come first because one of them begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Location, limit: int) -> str:
    """Read UTF-8, UTF-16, UTF-32 or GBK, with any line ending. `limit` is in bytes."""
    return decode(read_bytes(path, limit), os.fspath(path))


def read_bytes(path: Location, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = _read_within(file, limit)
    except OSError as error:
        raise MindyouError("file_unavailable", "files.unreadable", path=path, cause=error.strerror) from error
    if data is None:
        raise MindyouError("limit_exceeded", "files.too_large", path=path, limit=_size(limit))
    return data


def decode(data: bytes, name: str) -> str:
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if encoding != "gb18030" or _is_plausible_gbk(text):
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise MindyouError("invalid_file", "files.unknown_encoding", path=name)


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
        raise MindyouError("file_unavailable", "files.unwritable", path=path, cause=error.strerror) from error


def _read_within(file: BinaryIO, limit: int) -> bytes | None:
    """In pieces, because one read would reserve the whole limit, and a pipe has no size to ask for."""
    size = os.fstat(file.fileno()).st_size
    if size > limit:
        return None
    pieces, total = [], 0
    while piece := file.read(max(size - total, 2**20)):
        pieces.append(piece)
        if (total := total + len(piece)) > limit:
            return None
    return b"".join(pieces)


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    head = data[:1024]
    # Line ends and punctuation put NULs into any UTF-16 text. A lone one is just a stray byte.
    if head.count(0) > 1:
        return ("utf-16-le",) if head[1::2].count(0) >= head[::2].count(0) else ("utf-16-be",)
    return ("utf-8", "gb18030")


def _is_plausible_gbk(text: str) -> bool:
    """Western code pages often decode as GBK too, but into rare hanzi that lie outside GB 2312."""
    foreign = [character for character in text[:100_000] if not character.isascii()]
    common = sum(bool(character.encode("gb2312", "ignore")) for character in foreign)
    return common * 2 > len(foreign)


def _size(limit: int) -> str:
    return f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} KB"
