"""Malmo's parser of a script's own command line."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class _Option(NamedTuple):
    name: str
    letter: str
    description: str
    kind: type | None  # None for a flag
    default: object

    def __str__(self) -> str:
        names = f"-{self.letter} [ --{self.name} ]" if self.letter else f"--{self.name}"
        if not self.kind:
            return names
        return f"{names} arg" if self.default == "" else f"{names} arg (={self.default})"


class ArgumentParser:
    def __init__(self, title: str):
        self._title = title
        self._options: dict[str, _Option] = {}
        self._given: dict[str, object] = {}
        self._values: dict[str, Any] = {}

    def addOptionalIntArgument(self, name: str, description: str, default: int) -> None:
        self._add(name, description, int, int(default))

    def addOptionalFloatArgument(self, name: str, description: str, default: float) -> None:
        self._add(name, description, float, float(default))

    def addOptionalStringArgument(self, name: str, description: str, default: str) -> None:
        self._add(name, description, str, default)

    def addOptionalFlag(self, name: str, description: str) -> None:
        self._add(name, description, None, None)

    def parse(self, arguments: list[str]) -> None:
        """The first is the program's name. Words that belong to no option are passed over, as in Malmo."""
        given: dict[str, object] = {}
        words = iter(arguments[1:])
        for word in words:
            if word == "--":
                break
            for option, attached in self._options_in(word):
                if option.name in given:
                    raise RuntimeError(f"option '--{option.name}' cannot be specified more than once")
                given[option.name] = _value_of(option, attached, words)
        self._given = given | self._given  # of two command lines, the first wins
        defaults = {name: option.default for name, option in self._options.items() if option.kind}
        self._values = defaults | self._given

    def getUsage(self) -> str:
        width = max((len(str(option)) for option in self._options.values()), default=0)
        lines = "".join(f"  {option!s:{width}} {option.description}\n" for option in self._options.values())
        return f"{self._title}\n\nAllowed options:\n{lines}\n"

    def receivedArgument(self, name: str) -> bool:
        """Once a command line is parsed, an option that has a default always counts as received."""
        return name in self._values

    def getIntArgument(self, name: str) -> int:
        return int(self._get(name, int))

    def getFloatArgument(self, name: str) -> float:
        return float(self._get(name, float))

    def getStringArgument(self, name: str) -> str:
        return str(self._get(name, str))

    def _add(self, names: str, description: str, kind: type | None, default: object) -> None:
        name, _, letter = names.partition(",")
        self._options[name] = _Option(name, letter, description, kind, default)

    def _get(self, name: str, kind: type) -> Any:
        if not isinstance(self._values.get(name), kind):
            raise RuntimeError(f"have not received an argument named {name} of the type {kind.__name__}")
        return self._values[name]

    def _options_in(self, word: str) -> Iterator[tuple[_Option, str | None]]:
        """Each with the value that is written onto it, if any."""
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            begun = [option for option in self._options.values() if option.name.startswith(name)]
            yield (
                _only(word, [each for each in begun if each.name == name] or begun),
                value if equals else None,
            )
        elif word.startswith("-"):
            for place, letter in enumerate(word[1:], 2):
                option = _only(word, [each for each in self._options.values() if each.letter == letter])
                if option.kind:
                    yield option, word[place:] or None
                    return
                yield option, None


def _only(word: str, matches: list[_Option]) -> _Option:
    if len(matches) != 1:
        raise RuntimeError(f"option '{word}' is ambiguous" if matches else f"unrecognised option '{word}'")
    return matches[0]


def _value_of(option: _Option, attached: str | None, words: Iterator[str]) -> object:
    if not option.kind:
        if attached is not None:
            raise RuntimeError(f"option '--{option.name}' does not take any arguments")
        return None
    text = next(words, None) if attached is None else attached
    if text is None:
        raise RuntimeError(f"the required argument for option '--{option.name}' is missing")
    try:
        return option.kind(text)
    except ValueError:
        raise RuntimeError(f"the argument ('{text}') for option '--{option.name}' is invalid") from None
