"""The zombies as the explorer has watched them. Patrols are the same in every run."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Generic, TypeVar

from ...missions.model.patrols import Patrols
from ...missions.world.area import Position

T = TypeVar("T", bound=Hashable)


class Track(Generic[T]):
    """A growing sequence and its shortest period, by Knuth, Morris and Pratt's failure function."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self.period = 1
        self._borders: list[int] = []

    def append(self, item: T) -> None:
        border = self._borders[-1] if self.items else 0
        while border and self.items[border] != item:
            border = self._borders[border - 1]
        self._borders.append(border + (bool(self.items) and self.items[border] == item))
        self.items.append(item)
        self.period = len(self.items) - self._borders[-1]


class WatchedPatrols(Patrols):
    """Zombies that do what they were watched doing, and then vanish."""

    def __init__(self, tracks: Sequence[Sequence[Position]], max_steps: int):
        super().__init__()
        self.laps, self.period = tuple(tracks), max_steps + 1
        self._watched = max(map(len, tracks))
        deadly: dict[Position, set[int]] = defaultdict(set)
        for track in tracks:
            for step, cell in enumerate(track):
                deadly[cell].update((step, max(step - 1, 0)))
        self.guards = {cell: [(self.period, frozenset(steps))] for cell, steps in deadly.items()}

    def phase(self, step: int) -> int:
        return min(step, self._watched)


class PatrolModel:
    def __init__(self) -> None:
        self.until = -1  # the last step that has been watched
        self.visitors: dict[Position, list[Track[Position]]] = {}
        self._tracks: dict[int, Track[Position]] = defaultdict(Track)
        self._scenes: Track[tuple[Position, ...]] = Track()

    def note(self, zombies: tuple[Position, ...]) -> None:
        """Record the step after `until`."""
        self.until += 1
        if zombies:
            self._scenes.append(zombies)
        for number, cell in enumerate(zombies):
            track = self._tracks[number]
            track.append(cell)
            if track not in self.visitors.setdefault(cell, []):
                self.visitors[cell].append(track)

    def seen_to_catch(self, position: Position, step: int) -> bool:
        """Certain danger. A moment that has not been watched counts as free."""
        return any(position in track.items[step : step + 2] for track in self.visitors.get(position, ()))

    def may_catch(self, position: Position, step: int) -> bool:
        """Danger, seen or foreseen. It steers the explorer, and no proof rests on it."""
        if step < self.until:
            return self.seen_to_catch(position, step)
        for track in self.visitors.get(position, ()):
            if position in (track.items[step % track.period], track.items[(step + 1) % track.period]):
                return True
        return step == self.until and any(
            abs(track.items[-1][0] - position[0]) + abs(track.items[-1][2] - position[2]) <= 1
            for track in self._tracks.values()
            if 2 * track.period > self.until
        )

    def as_watched(self, max_steps: int) -> Patrols:
        tracks = [track.items[: max_steps + 1] for track in self._tracks.values()]
        return WatchedPatrols(tracks, max_steps) if tracks else Patrols()

    def best_guess(self) -> Patrols:
        """The shortest laps that agree with everything watched."""
        guess = Patrols(track.items[: track.period] for track in self._tracks.values())
        if guess.period <= max(1, self.until):
            return guess
        return Patrols(track.items[: self._scenes.period] for track in self._tracks.values())
