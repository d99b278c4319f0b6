"""Names for legends and headings, which say what sets one result apart from another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..agent.settings import Settings
from ..experiments.sketch import Sketch
from ..missions.formats.changes import flags_of
from .figures import short
from .wording import RATES, SYMBOLS, chances, setting_words


def learner_label(maze: Sketch, settings: Settings, beside: Iterable[Settings] = ()) -> str:
    """The rates are named if they are not the usual ones, or differ from the same learner's beside it."""
    usual, words = maze.defaults_for(settings.agent), [short(settings.agent)]
    others = [usual, *(each for each in beside if each.agent == settings.agent)]
    has_own_rates = any(getattr(settings, rate) != getattr(other, rate) for other in others for rate in RATES)
    if settings.has_rates and has_own_rates:
        words += [
            f"{symbol} {getattr(settings, rate):g}" for rate, symbol in zip(RATES, SYMBOLS, strict=True)
        ]
    if settings.epsilon_decay == 1 != usual.epsilon_decay:
        words.append("constant ε")
    words += map(short, setting_words(dict(settings.extra)))
    if settings.start_from:
        words.append(f"from {short(Path(settings.start_from).name)}")
    if settings.sight:
        words.append(f"sight {settings.sight}")
    return ", ".join(words)


def level_label(maze: Sketch) -> str:
    return ", ".join([short(maze.name), *chances(maze)])


def changes_label(maze: Sketch) -> str:
    return " ".join(flags_of(maze.changes))


def told_apart(names: Sequence[str], *details: Sequence[str]) -> list[str]:
    """Equal names get each detail in which they differ, and numbers if that is not enough."""
    for detail in details:
        versions = Counter(name for name, _ in set(zip(names, detail, strict=True)))
        names = [
            f"{name}, {each}" if versions[name] > 1 and each else name
            for name, each in zip(names, detail, strict=True)
        ]
    numbered, times = [], Counter[str]()
    for name in names:
        times[name] += 1
        numbered.append(f"{name} #{times[name]}" if times[name] > 1 else name)
    return numbered
