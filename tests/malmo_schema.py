"""The names in Malmo's XSD files, in the form of our own table. Run on their folder, it prints that."""

import sys
from pathlib import Path

from lxml import etree

XS = "{http://www.w3.org/2001/XMLSchema}"


def names_in_schema(folder):
    """The attributes and children of each element, by its name or, if that is not unique, Parent/Name."""
    files = [Path(folder, f"{name}.xsd") for name in ("Mission", "MissionHandlers", "Types")]
    tops = [each for file in files for each in etree.parse(file).getroot().iterchildren(XS + "*")]
    named = {(each.tag, each.get("name")): each for each in tops}

    def contents(node):
        for each in node.iterchildren(XS + "*"):
            if each.tag == XS + "element":
                yield from (top for top in tops if top.get("substitutionGroup", "") == each.get("ref"))
                if (element := named.get((each.tag, each.get("ref")), each)).get("abstract") != "true":
                    yield element
            elif each.tag == XS + "attribute":
                yield each
            else:
                yield from contents(named.get((each.tag, each.get("ref")), each) if each.get("ref") else each)
        base = named.get((XS + "complexType", node.get("type") or node.get("base")))
        if base is not None:
            yield from contents(base)

    uses, queue = {}, [("", named[XS + "element", "Mission"])]
    for parent, element in queue:
        name, inside = element.get("name"), list(contents(element))
        children = [each for each in inside if each.tag == XS + "element"]
        attributes = sorted({each.get("name") for each in inside if each not in children})
        row = (" ".join(attributes), " ".join(sorted({each.get("name") for each in children})))
        if parent not in uses.setdefault(name, {}):
            queue += [(name, each) for each in children]
        assert uses[name].setdefault(parent, row) == row
    table = {}
    for name, rows in uses.items():
        is_unique = len(set(rows.values())) == 1
        table |= {name if is_unique else f"{parent}/{name}": row for parent, row in rows.items() if any(row)}
    return table


if __name__ == "__main__":
    print("element\tattributes\tchildren")
    for name, row in sorted(names_in_schema(sys.argv[1]).items()):
        print(name, *(words or "-" for words in row), sep="\t")
