"""Names that Malmo's schema does not have. Minecraft refuses a mission for them, and so do we.

schema.tsv lists the attributes and children of each element of Malmo 0.37. What has no bearing passes: the
About section, the root's attributes, those of other namespaces, and the elements that other tools add.
"""

import difflib
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ... import limits
from .markup import Node, parse_xml

_NO_BEARING = ("About",)
# MineRL and others add elements of their own here. Those among the handlers are met by the mission's reader.
_EXTENDED = ("Mission", "ModSettings", "ServerHandlers", "AgentHandlers")
_SLIP = 0.85  # how alike two names are, at least, if one is a slip of the pen for the other
_LONGEST_NAME = 60


class Names(NamedTuple):
    attributes: frozenset[str] = frozenset()
    children: frozenset[str] = frozenset()


class Misspelling(NamedTuple):
    node: Node
    attribute: str | None  # None: the element itself
    message: str


def check_spelling(root: Node) -> list[str]:
    """Refuse the first misspelling. Returns notes on the elements of other tools."""
    notes: list[str] = []
    for node, _, message in _misspellings(root, "", notes):
        raise node.mistake(message)
    return notes


def without_misspellings(source: bytes, file: str) -> bytes:
    """The mission as it reads if they are overlooked."""
    root = parse_xml(source, file)
    found = list(_misspellings(root, "", []))
    for node, attribute, _ in found:
        if attribute:
            del node.element.attrib[attribute]
        elif (parent := node.element.getparent()) is not None:
            parent.remove(node.element)
    return etree.tostring(root.element) if found else source


@cache
def schema() -> dict[str, Names]:
    """By the element's name, or by Parent/Name where that has several meanings. Plain text is left out."""
    lines = Path(__file__).with_name("schema.tsv").read_text(encoding="ascii").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return {name: Names(*(frozenset(words.strip("-").split()) for words in lists)) for name, *lists in rows}


def _misspellings(node: Node, parent: str, notes: list[str]) -> Iterator[Misspelling]:
    tag = node.tag
    if tag in _NO_BEARING or not (parent or tag == "Mission"):
        return
    names = schema().get(f"{parent}/{tag}") or schema().get(tag, Names())
    for attribute in map(str, node.element.attrib):
        if attribute not in names.attributes and not attribute.startswith("{") and parent:
            hint = _hint(attribute, names.attributes, "attributes")
            yield Misspelling(node, attribute, f"{tag} has no attribute {attribute[:_LONGEST_NAME]}; {hint}")
    for child in node.children() if len(node.element) else ():
        if child.tag in names.children:
            yield from _misspellings(child, tag, notes)
            continue
        name = child.tag[:_LONGEST_NAME]
        homes = _homes().get(name)
        if homes and not _nearest(name, names.children, _SLIP):
            yield Misspelling(child, None, f"{name} cannot stand in {tag}; move it into {' or '.join(homes)}")
        elif tag in _EXTENDED and not _nearest(name, names.children, _SLIP):
            notes.append(child.remark(f"{name} is no element of Malmo 0.37, whose client would refuse it."))
            child.require_within(len(notes), limits.HANDLER_ENTRIES, "unknown elements", "remove them")
        else:
            yield Misspelling(child, None, f"{tag} has no {name}; {_hint(name, names.children, 'elements')}")


@cache
def _homes() -> dict[str, list[str]]:
    """The elements in which each element may stand."""
    homes: dict[str, list[str]] = {}
    for parent, names in schema().items():
        for child in names.children:
            homes.setdefault(child, []).append(parent.rpartition("/")[2])
    return homes


def _nearest(word: str, known: Collection[str], least: float) -> str | None:
    lowered = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:_LONGEST_NAME].lower(), lowered, n=1, cutoff=least)
    return lowered[close[0]] if close else None


def _hint(word: str, known: Collection[str], kind: str) -> str:
    if nearest := _nearest(word, known, 0.6):
        return f"did you mean {nearest}?"
    return f"its {kind} are {', '.join(sorted(known))}" if known else "remove it"
