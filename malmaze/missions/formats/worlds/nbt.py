"""NBT, Minecraft's binary format, read within limits and with messages that name the file."""

import io
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import lz4.block
import numpy as np
from pynbt import TAG_Compound

from ... import limits
from ...errors import MalmazeError, located

Tag = Any  # a compound is a dict of tags, a list is a list of them, and any other has its `value`
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_LZ4_HEADER = struct.Struct("<8sBIII")  # magic, method, packed size, size, checksum
_LZ4_STORED = 0x10  # the method of a block that is not compressed
_COMPOUND = b"\x0a"  # the type of the tag that all NBT begins with
_LIST_HEADING = "bi"  # the type and the number of its entries
_ENTRY_COST = 2  # values; an entry has no name to count, but takes as much memory as a tag with one
_NUMBERS = {layout: struct.Struct(f">{layout}").unpack for layout in (*"bhiqfd", _LIST_HEADING)}
_ARRAYS = {"i": ">i4", "q": ">i8"}
# What the libraries raise for bad bytes, and what we do for a tag that is missing or of the wrong type.
_SIGNS_OF_DAMAGE = (
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, EOFError),
    *(struct.error, zlib.error, zipfile.BadZipFile, lzma.LZMAError, lz4.block.LZ4BlockError),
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


class _Source:
    """The bytes that PyNBT reads from, in place of a plain file.

    One byte can stand for a value that takes a hundred in memory. So values are counted against a limit of
    their own, and an array stays packed.
    """

    def __init__(self, data: bytes) -> None:
        self.src = self  # where PyNBT asks for text and for arrays of bytes
        self._take = io.BytesIO(data).read
        self._values_left = limits.NBT_VALUES

    def read(self, size: int) -> bytes:
        # The length of a text is an unsigned short, which PyNBT takes for a signed one.
        return self._take(size if size >= 0 else size & 0xFFFF)

    def __call__(self, layout: str, size: int) -> Any:
        """The next numbers, whose layout is written as for the struct module."""
        self._values_left -= 1
        if layout not in _NUMBERS:
            return np.frombuffer(self._take(size), _ARRAYS[layout[-1]], int(layout[:-1]))
        numbers = _NUMBERS[layout](self._take(size))
        if layout == _LIST_HEADING:  # its entries are counted beforehand too, so that a refusal is quick
            self._values_left -= _ENTRY_COST * max(numbers[1], 0)
        if self._values_left < 0:
            limit = f"the limit of {limits.NBT_VALUES:,}"
            raise MalmazeError(f"is damaged, or holds more values than {limit}; save a smaller part")
        return numbers


def parse(data: bytes) -> Tag:
    source = _Source(data)
    if source.read(1) != _COMPOUND:
        raise ValueError("not NBT")
    return TAG_Compound.read(source)


def parse_file(data: bytes) -> Tag:
    """Files are packed with gzip, but editors also save them bare."""
    return parse(data if data.startswith(_COMPOUND) else inflate(data))


def value_of(compound: Tag, key: str, default: Any) -> Any:
    return compound[key].value if key in compound else default
