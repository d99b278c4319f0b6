"""XML as loosely as Malmo's MissionSpec reads it.

MissionSpec parses with RapidXML, which checks little, and sends Minecraft a clean copy. So working scripts
have bare ampersands, dashes in comments, attributes with no space between them and misspelt closing tags.
Each is put right here, and every line stays where it was, so that messages can name it.
"""

import re
from collections.abc import Callable

_NAME = r"[^\s<>/=!?\"']+"
_ATTRIBUTE = rf"""{_NAME}\s*=\s*(?:"[^"]*"|'[^']*')"""
# RapidXML drops these wherever they stand. One that is never closed takes the rest, in one search.
_ASIDES = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_CDATA = r"<!\[CDATA\[.*?(?:]]>|\Z)"
_TAG = re.compile(rf"{_CDATA}|</[^<>]*>|<({_NAME})(?=[\s/>])((?:\s*{_ATTRIBUTE})*)(\s*/?>)", re.DOTALL)
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


def without_asides(xml: str) -> str:
    return _ASIDES.sub(lambda found: "\n" * found[0].count("\n"), xml)


def well_formed(xml: str) -> str:
    return _TAG.sub(_tag_mender(), _BARE_AMPERSAND.sub("&amp;", xml))


def _tag_mender() -> Callable[[re.Match[str]], str]:
    open_tags: list[str] = []

    def mend(tag: re.Match[str]) -> str:
        name, attributes, end = tag.groups()
        if not name:
            if tag[0].startswith("</") and open_tags:
                return f"</{open_tags.pop()}>" + "\n" * tag[0].count("\n")
            return tag[0]
        if not end.endswith("/>"):
            open_tags.append(name)
        spaced = re.sub(_ATTRIBUTE, lambda each: " " + each[0].replace("<", "&lt;"), attributes)
        return f"<{name}{spaced}{end}"

    return mend
