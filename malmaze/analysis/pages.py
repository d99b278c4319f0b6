"""Filling the templates, which escape all text, and putting pictures and scripts into them."""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure
from PIL import Image

from .figures import encoded

_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)


def rendered(template: str, **values: object) -> str:
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"embedded": embedded, "json": _json, "script": _script}
    return templates.get_template(template).render(**values)


def embedded(content: bytes | Figure | Image.Image, kind: str = "image/png") -> str:
    if isinstance(content, Figure):
        content = encoded(content)
    elif isinstance(content, Image.Image):
        content.save(stream := BytesIO(), "PNG")
        content = stream.getvalue()
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _json(data: object) -> Markup:
    """Without a "<", nothing in it can end its script element."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def _script(folder: str) -> Markup:
    """The modules of a folder as one, since a page that is opened as a file cannot import."""
    files = sorted((Path(__file__).with_name("templates") / folder).glob("*.js"))
    return Markup("\n".join(_MODULE_SYNTAX.sub("", file.read_text(encoding="utf-8")) for file in files))
