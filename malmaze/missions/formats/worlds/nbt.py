"""NBT, Minecraft's binary format, read within limits and with messages that name the file."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import lz4.block
from pynbt import NBTFile

from ... import limits
from ...errors import MalmazeError, located

Tag = Any  # a compound is a dict of tags, a list is a list of them, and any other has its `value`
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_LZ4_HEADER = struct.Struct("<8sBIII")  # magic, method, packed size, size, checksum
_LZ4_STORED = 0x10
# What the libraries raise for bad bytes, and what we do for a tag that is missing or of the wrong type.
_SIGNS_OF_DAMAGE = (
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, EOFError),
    *(struct.error, zlib.error, zipfile.BadZipFile, lz4.block.LZ4BlockError),
)


@contextmanager
def reading(file: object, part: str = "the file") -> Iterator[None]:
    """Whatever goes wrong within is told as a fault of this file."""
    try:
        yield
    except MalmazeError as error:
        raise MalmazeError(located(str(file), None, str(error))) from None
    except (*_SIGNS_OF_DAMAGE, OSError) as error:
        message = f"{part} is damaged or cut off; copy it again, or restore it from a backup"
        if isinstance(error, OSError) and error.strerror:
            message = f"cannot be read ({error.strerror})"
        raise MalmazeError(located(str(file), None, message)) from error


def require_small(size: int) -> None:
    if size > limits.NBT_BYTES:
        limit = f"the limit of {limits.NBT_BYTES:,} bytes"
        raise MalmazeError(f"inflates past {limit}; save a smaller part of the world")


def inflate(packed: bytes) -> bytes:
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    data = stream.decompress(packed, limits.NBT_BYTES + 1)
    require_small(len(data))
    if not stream.eof:
        raise EOFError
    return data


def inflate_lz4(packed: bytes) -> bytes:
    """A row of blocks in the framing of lz4-java, of which the last is empty."""
    data, offset = bytearray(), 0
    while True:
        magic, method, packed_size, size, _ = _LZ4_HEADER.unpack_from(packed, offset)
        if magic != b"LZ4Block":
            raise ValueError(magic)
        if size == 0:
            return bytes(data)
        require_small(len(data) + size)
        offset += _LZ4_HEADER.size + packed_size
        block = packed[offset - packed_size : offset]
        data += block if method & _LZ4_STORED else lz4.block.decompress(block, uncompressed_size=size)


class _CountedBytes(io.BytesIO):
    """One byte can stand for a value that takes a hundred in memory, so values have their own limit."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > limits.NBT_VALUES:
            raise MalmazeError(
                f"holds more names and values than the limit of {limits.NBT_VALUES:,}; save a smaller part"
            )
        return super().read(size)


def parse(data: bytes) -> Tag:
    return NBTFile(_CountedBytes(data) if len(data) > limits.NBT_VALUES else io.BytesIO(data))


def parse_file(data: bytes) -> Tag:
    """Files are packed with gzip, but editors also save them bare, beginning with a compound's tag."""
    return parse(data if data.startswith(b"\x0a") else inflate(data))


def value_of(compound: Tag, key: str, default: Any) -> Any:
    return compound[key].value if key in compound else default
