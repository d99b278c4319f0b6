"""Saving pictures and reports, in place of nothing but what malmaze wrote itself."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from PIL import Image

from ..experiments.files import explaining, write_whole
from ..missions.errors import MalmazeError
from .animations import INKS
from .figures import DPI, SOFTWARE

_SIGNATURE = re.compile(rb"<!-- malmaze ([0-9a-f]{8}) -->")
# The first release signed no page, but began each in this way.
_UNSIGNED_START = re.compile(
    rb'<!DOCTYPE html>\n<html lang="en">\n<head>\n(<meta [^>]*>\n){2}'
    rb'<title>malmaze: [^<]*</title>\n<link rel="icon" href="data:,">'
)


def signed(page: bytes) -> bytes:
    """With a checksum at its end, so that a page or an SVG that someone has added to is theirs."""
    return page + b"\n<!-- malmaze %s -->\n" % _checksum(page)


def save_all(files: Mapping[Path, bytes]) -> None:
    """Nothing is written if any of the names is taken."""
    for path in files:
        with explaining(path):
            if os.path.lexists(path) and not _is_replaceable(path):
                raise MalmazeError(
                    f"{path} already exists and is not as malmaze wrote it; move it, or choose another --out"
                )
    for path, content in files.items():
        write_whole(path, content, draft_suffix=".malmaze.part")  # NAME.part may be someone's download


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    if not path.stat().st_size:  # such as a temporary file that was made for the purpose
        return True
    if path.suffix in (".png", ".gif"):
        return _is_our_picture(path)
    return _is_our_pdf(path.read_bytes()) if path.suffix == ".pdf" else _is_our_page(path.read_bytes())


def _is_our_pdf(content: bytes) -> bool:
    """A program that adds notes to a PDF appends them after its first end, or writes it anew."""
    is_ours = b"/Creator (%s)" % SOFTWARE.encode() in content and b"/Producer (Matplotlib" in content
    return is_ours and content.count(b"%%EOF") == 1


def _is_our_page(page: bytes) -> bool:
    if signature := _SIGNATURE.search(page):
        return signature[1] == _checksum(page.replace(signature[0], b""))
    return bool(_UNSIGNED_START.match(page.replace(b"\r\n", b"\n")))


def _is_our_picture(path: Path) -> bool:
    try:
        with Image.open(path, formats=("PNG", "GIF")) as image:
            if image.format == "GIF":
                inks = [channel for ink in INKS for channel in ink]
                return (image.getpalette() or [])[: len(inks)] == inks
            # The first release named no software, and its resolution is an unusual one.
            is_unsigned = set(image.info) == {"dpi"} and round(image.info["dpi"][0]) == DPI
            return image.info.get("Software") == SOFTWARE or (is_unsigned and image.mode == "RGBA")
    except OSError, ValueError, Image.DecompressionBombError:
        return False


def _checksum(page: bytes) -> bytes:
    return b"%08x" % crc32(b"".join(page.split()))  # version control may change the line ends
