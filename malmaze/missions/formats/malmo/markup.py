"""Malmo's XML, read safely, with messages that name the line."""

import codecs
import difflib
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from lxml import etree

from ... import limits
from ...errors import MalmazeError, located

NAMESPACE = "http://ProjectMalmo.microsoft.com"
_LARGEST = 2**31  # Malmo's numbers are Java's ints
_SAFE_DIGITS = 9  # a number of so many is below that


class Node(NamedTuple):
    element: etree._Element
    file: str
    lines_above: int = 0

    @property
    def tag(self) -> str:
        return self.element.tag.rpartition("}")[2]

    @property
    def line(self) -> int:
        return self.element.sourceline + self.lines_above  # type: ignore[operator]

    def mistake(self, message: str) -> MalmazeError:
        return MalmazeError(self.remark(message))

    def remark(self, message: str) -> str:
        return located(self.file, self.line, message)

    def children(self, path: str = "*") -> Iterator[Node]:
        found = self.element.iterfind("/".join("{*}" + step for step in path.split("/")))
        return (Node(each, self.file, self.lines_above) for each in found)

    def child(self, path: str) -> Node | None:
        return next(self.children(path), None)

    def needs(self, path: str) -> Node:
        if found := self.child(path):
            return found
        raise self.mistake(f"{self.tag} has no {path}, which Malmo requires; add it")

    def text(self, attribute: str | None = None, default: str | None = None) -> str:
        """An attribute's value, or the element's own text."""
        value = self.element.get(attribute, default) if attribute else self.element.text or default or ""
        if value is None:
            raise self.mistake(f"{self.tag} has no {attribute}; add it")
        return value

    def number(
        self, attribute: str | None = None, default: float | None = None, most: float = _LARGEST
    ) -> float:
        text = self.text(attribute, None if default is None else str(default))
        try:
            if abs(number := float(text)) <= most:
                return number
        except ValueError:
            raise self._bad(
                attribute, text, "is not a number; if a script fills it in, type its value"
            ) from None
        raise self._bad(attribute, text, f"is past the limit of {most:,}")

    def reward(self, attribute: str = "reward", default: float | None = None) -> float:
        return self.number(attribute, default, limits.REWARD)

    def whole(self, attribute: str, default: int | None = None) -> int:
        text = self.element.get(attribute, "")
        if text.isdecimal() and len(text) <= _SAFE_DIGITS:  # a large drawing has millions of these
            return int(text)
        number = self.number(attribute, default)
        if not number.is_integer():
            raise self._bad(attribute, self.text(attribute), "is not a whole number")
        return int(number)

    def flag(self, attribute: str | None = None, default: bool = False) -> bool:
        return self.choice(attribute, ("true", "false", "1", "0"), str(default).lower()) in ("true", "1")

    def choice(self, attribute: str | None, known: Collection[str], default: str | None = None) -> str:
        return self._known(attribute, self.text(attribute, default).strip(), known)

    def choices(self, attribute: str, known: Collection[str], default: str | None = None) -> tuple[str, ...]:
        return tuple(self._known(attribute, word, known) for word in self.text(attribute, default).split())

    def require_within(self, count: int, limit: int, what: str, hint: str) -> None:
        try:
            limits.require_within(count, limit, what, hint)
        except MalmazeError as error:
            raise self.mistake(f"{self.tag}: {error}") from None

    def _known(self, attribute: str | None, word: str, known: Collection[str]) -> str:
        if word in known:
            return word
        close = difflib.get_close_matches(word[:50].lower(), known, n=1)
        hint = f"did you mean {close[0]}?" if close else f"use a value such as {next(iter(known))}"
        raise self._bad(attribute, word, f"is not known to Malmo; {hint}")

    def _bad(self, attribute: str | None, text: str, why: str) -> MalmazeError:
        return self.mistake(f"{self.tag} {attribute or 'value'} {text[:60]!r} {why}")


def parse_xml(source: bytes, file: str) -> Node:
    # Missions that were cut out of a Python script have white space before their declaration.
    source = source.removeprefix(codecs.BOM_UTF8)
    body = source.lstrip()
    lines_above = source[: len(source) - len(body)].count(b"\n")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(body, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", " ".join(str(error.msg).split()))
        hint = "mend it there, or see whether the file was cut off"
        line = (error.lineno or 1) + lines_above
        raise MalmazeError(located(file, line, f"not well-formed XML ({cause}); {hint}")) from None
    if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
        raise MalmazeError(located(file, None, "has a DOCTYPE, and entities are never expanded; remove it"))
    return Node(root, file, lines_above)
