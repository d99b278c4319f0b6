"""The tables of facts in this folder. NOTICE.txt has their source and its licence."""

from pathlib import Path


def read_table(name: str) -> list[list[str]]:
    """The rows under the heading."""
    lines = Path(__file__).with_name(name).read_text(encoding="ascii").splitlines()
    return [line.split("\t") for line in lines[1:]]
