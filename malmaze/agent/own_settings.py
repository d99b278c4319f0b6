"""A learner's own settings, which `--set` gives: the arguments of its class after `rules` and `settings`.

An argument such as `lambda_` is set by its name without the last underscore. If it is annotated as a number,
a string or a truth value, with msgspec's bounds or without, a value is checked against that.
"""

from collections.abc import Iterable, Mapping
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import msgspec

from ..missions.errors import MalmazeError
from ..missions.model.maze import Maze
from ..missions.model.rules import Rules
from .catalogue import entry_of
from .learners import LearnerClass
from .loop import Learner
from .settings import RATES, SCHEDULE, Settings, Value, settings_for

_PLAIN_TYPES = (bool, int, float, str, type(None))
_SHARED = {name: Settings.__annotations__[name] for name in (*RATES, *SCHEDULE)}


class Offer(NamedTuple):
    """The settings that one learner has."""

    own: dict[str, Any]  # by name: the type of its values
    has_rates: bool
    takes_any: bool = False  # through **keywords

    @property
    def kinds(self) -> dict[str, Any]:
        return self.own | _SHARED if self.has_rates else self.own

    def has(self, name: str) -> bool:
        return self.takes_any or name in self.kinds

    def settings(
        self, maze: Maze, agent: str | None, given: Mapping[str, Value], **chosen: float | None
    ) -> Settings:
        """As `settings_for`, with those of the values `given` by --set that this learner has."""
        values = {name: self._checked(name, value) for name, value in given.items() if self.has(name)}
        rates: dict[str, Any] = {name: values[name] for name in RATES if name in values}
        for name in rates:
            if chosen.get(name) is not None:
                raise MalmazeError(f"{name} is given twice; leave out --{name} or --set {name}")
        extra = {name: value for name, value in values.items() if name not in rates or name in self.own}
        return settings_for(maze, agent, extra, **(chosen | rates))

    def _checked(self, name: str, value: Value) -> Value:
        kind = self.kinds.get(name, Any)
        if isinstance(value, float) and value.is_integer() and kind is not Any:
            value = int(value)  # 1e3 is a whole number too
        try:
            return msgspec.convert(value, kind)  # type: ignore[no-any-return]
        except msgspec.ValidationError as error:
            raise MalmazeError(f"{name} is {value!r}; {str(error).lower().replace('`', '')}") from None


def offer_of(agent: str, learner_class: LearnerClass) -> Offer:
    parameters = _own_parameters(learner_class)
    own = {name: each.annotation if _is_plain(each.annotation) else Any for name, each in parameters.items()}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in signature(learner_class).parameters.values())
    return Offer(own, entry_of(agent).has_rates, takes_any)


def require_known(names: Iterable[str], offers: Mapping[str, Offer]) -> None:
    """Each name must be a setting of at least one of the learners."""
    for name in names:
        if not any(offer.has(name) for offer in offers.values()):
            from difflib import get_close_matches

            known = list(dict.fromkeys(each for offer in offers.values() for each in offer.kinds))
            hint = "".join(f" (did you mean {each}?)" for each in get_close_matches(name, known, 1))
            who, listing = ", ".join(offers), f"there are {', '.join(known)}" if known else "there are none"
            raise MalmazeError(f"{name!r} is no setting of {who}{hint}; {listing}")


def build(learner_class: LearnerClass, rules: Rules, settings: Settings) -> Learner:
    parameters, extra = _own_parameters(learner_class), dict(settings.extra)
    own = {name: value for name, value in extra.items() if name in parameters or name not in _SHARED}
    keywords = {parameters[name].name if name in parameters else name: value for name, value in own.items()}
    try:
        signature(learner_class).bind(rules, settings, **keywords)
    except TypeError:
        unset = [name for name, each in parameters.items() if each.default is each.empty and name not in own]
        hint = f", and a default or --set for {', '.join(unset)}" if unset else ""
        raise MalmazeError(
            f"agent {settings.agent}: it needs def __init__(self, rules, settings){hint}"
        ) from None
    return learner_class(rules, settings, **keywords)


def _own_parameters(learner_class: LearnerClass) -> dict[str, Parameter]:
    parameters = list(signature(learner_class).parameters.values())
    return {
        each.name.removesuffix("_"): each
        for number, each in enumerate(parameters)
        if each.kind is each.KEYWORD_ONLY or (number >= 2 and each.kind is each.POSITIONAL_OR_KEYWORD)
    }


def _is_plain(kind: Any) -> bool:
    if get_origin(kind) is Annotated:
        return _is_plain(get_args(kind)[0])
    is_optional = type(None) in get_args(kind) and len(get_args(kind)) == 2
    return all(map(_is_plain, get_args(kind))) if is_optional else kind in _PLAIN_TYPES
