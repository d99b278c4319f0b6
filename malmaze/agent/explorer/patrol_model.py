"""The zombies as the explorer has watched them. Patrols are the same in every episode."""

from array import array
from collections import defaultdict
from collections.abc import Hashable

from ...missions.model.patrols import Patrols
from ...missions.world.area import Position


class Track[T: Hashable]:
    """A growing sequence and its shortest period, by Knuth, Morris and Pratt's failure function."""

    def __init__(self) -> None:
        self.items: list[T] = []
        self.period = 1
        self._borders = array("i")

    def append(self, item: T) -> None:
        if self.items and item == self.items[-self.period]:  # it keeps to its period, as it mostly does
            self._borders.append(self._borders[-1] + 1)
            self.items.append(self.items[-self.period])
            return
        border = self._borders[-1] if self.items else 0
        while border and self.items[border] != item:
            border = self._borders[border - 1]
        self._borders.append(border + (bool(self.items) and self.items[border] == item))
        self.items.append(item)
        self.period = len(self.items) - self._borders[-1]


class PatrolModel:
    def __init__(self) -> None:
        self.until = -1  # the last step that has been watched
        self.visitors: dict[Position, list[Track[Position]]] = {}
        self._tracks: dict[int, Track[Position]] = defaultdict(Track)
        self._scenes: Track[tuple[Position, ...]] = Track()

    @property
    def period(self) -> int:
        """The shortest with which all the zombies together have repeated themselves so far."""
        return self._scenes.period

    def note(self, zombies: tuple[Position, ...]) -> None:
        """Record the step after `until`."""
        self.until += 1
        if zombies:
            self._scenes.append(zombies)
        for number, cell in enumerate(zombies):
            track = self._tracks[number]
            track.append(cell)
            if track.period == len(track.items) and track not in self.visitors.get(cell, ()):
                self.visitors.setdefault(cell, []).append(track)

    def seen_to_catch(self, position: Position, step: int) -> bool:
        """Certain danger. A moment that has not been watched counts as free."""
        for track in self.visitors.get(position, ()):  # noqa: SIM110 - `any` takes twice as long
            if position in track.items[step : step + 2]:
                return True
        return False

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

    def best_guess(self) -> Patrols:
        """The shortest laps that agree with everything watched."""
        guess = Patrols(track.items[: track.period] for track in self._tracks.values())
        if guess.period <= max(1, self.until):
            return guess
        return Patrols(track.items[: self.period] for track in self._tracks.values())


class WatchedPatrols(Patrols):
    """For planning routes: zombies that do what they were watched doing, and then vanish."""

    def __init__(self, patrol_model: PatrolModel):
        super().__init__()
        self._patrol_model = patrol_model
        self.period = patrol_model.period
        self.guards = {position: [] for position in patrol_model.visitors}

    def catches(self, position: Position, step: int) -> bool:
        return self._patrol_model.seen_to_catch(position, step)

    def phase(self, step: int) -> int:
        return min(step, self._patrol_model.until + 1)
