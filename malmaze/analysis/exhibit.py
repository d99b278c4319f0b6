"""One thing to be drawn, with what its pictures share. Each part is worked out once, if it is asked for."""

from functools import cached_property

from ..experiments.discovery import discovered
from ..experiments.results import Training
from ..experiments.routes import BestRoute
from ..experiments.sketch import Sketch, Subject
from ..experiments.step_log import News, StepLog
from ..missions.model.maze import Maze
from ..missions.model.top_view import place_of
from ..missions.world.area import Area, Position
from .board import Board, board_of
from .margins import without_plain_margin
from .relief import relief_of, visible_heights
from .replays import Replay, replay_of_route
from .strokes import DETAILED_SIDE
from .worth import Worth, worth_of


class Exhibit:
    """A maze, with a route through it if it has one."""

    def __init__(self, subject: Subject, result: Training | BestRoute | None = None):
        self.subject, self.result = subject, result

    @cached_property
    def maze(self) -> Maze | None:
        """None where there is only a sketch. The pictures that need the blocks are then left out."""
        maze = self.subject.maze if self.subject.sketch.has_map else None
        return maze if isinstance(maze, Maze) else None

    @cached_property
    def sketch(self) -> Sketch:
        return self.subject.sketch

    @cached_property
    def route(self) -> Replay:
        result = self.result
        return replay_of_route(self.sketch, self.maze, result.actions, result.path) if result else []

    @property
    def path(self) -> list[Position]:
        """The route's, or else the start alone."""
        return [moment.position for moment in self.route] or list(self.maze.starts[:1] if self.maze else ())

    @cached_property
    def heights(self) -> range:
        """Of the blocks that are drawn."""
        assert self.maze
        return visible_heights(self.maze.true_voxels, self.path)

    @cached_property
    def board(self) -> Board:
        maze, relief = self.maze, None
        if maze and maze.world.section:
            relief = relief_of(maze.true_voxels, self.sketch.area, self.heights)
        return board_of(self.sketch, relief).showing(place_of(moment.position) for moment in self.route)

    @cached_property
    def focus(self) -> Area:
        """The part of the board that a picture of the route needs."""
        route = [place_of(moment.position) for moment in self.route]
        patrols = [place_of(cell) for lap in self.sketch.patrols for cell in lap]
        prizes = [place_of(cell) for cell, _ in self.sketch.prizes]
        area = without_plain_margin(self.sketch, [*route, *patrols, *prizes])
        return Area.around([area[:2], area[2:], *route])

    @property
    def is_detailed(self) -> bool:
        return self.sketch.area.longer_side <= DETAILED_SIDE


class TrainingExhibit(Exhibit):
    def __init__(self, training: Training):
        super().__init__(training.subject, training)
        self.training = training

    @cached_property
    def sketch(self) -> Sketch:
        sketch = self.subject.sketch
        return sketch if sketch.has_map else discovered(sketch, self.news)

    @cached_property
    def news(self) -> list[News]:
        """Each step that was taken for the first time. A folder of format 1 has no log of them."""
        training = self.training
        if isinstance(training.log, StepLog):
            return list(training.log.news)
        log, seen = StepLog(), set()
        for number, run in enumerate(training.history, 1):
            if run not in seen:
                seen.add(run)
                log.note_run(number, run, training.steps_of(number))
        return list(log.news)

    @cached_property
    def worth(self) -> Worth:
        return worth_of(self.training, self.maze)
