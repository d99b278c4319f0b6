"""A maze, a training and a log in words."""

from collections import Counter
from itertools import groupby, pairwise
from math import lcm
from statistics import fmean
from typing import TYPE_CHECKING

from ..agent.settings import FINAL_RUNS, SHORTFALL
from ..experiments.routes import BestRoute
from ..experiments.sketch import Sketch, sketch_of
from ..missions import limits
from ..missions.model.actions import DIRECTIONS
from ..missions.model.exact_solver import solve_exactly
from ..missions.model.maze import Maze
from ..missions.model.top_view import place_of
from ..missions.world.area import Place, Position
from .margins import view_within, without_plain_margin
from .wording import SAME_REWARD, as_note, chances, counted, fact_table, number, reward_text, shell

if TYPE_CHECKING:
    from ..experiments.logs import Log
    from ..experiments.results import Training

_ROUTE_MARKS = {"walk": "*", "jump": "J", "leap": "L", "clim": "C"}  # by the first four letters of an action
_ARROWS = dict(zip(DIRECTIONS, "<>^v", strict=True))
_MARKS = {
    "*": "walked to",
    "J": "jumped to",
    "L": "leapt to",
    "C": "climbed to",
    "Z": "zombie",
    "z": "its patrol",
}


def map_text(maze: Sketch, marks: dict[Place, str]) -> str:
    """The map with these marks and the zombies on it, and its legend."""
    patrols = {place_of(cell): "z" for lap in maze.patrols for cell in lap}
    marks = patrols | marks | {place_of(lap[0]): "Z" for lap in maze.patrols}
    kept = {*maze.goals, *([place_of(maze.start)] if maze.start else [])}
    marks = {place: mark for place, mark in marks.items() if place not in kept}
    area = without_plain_margin(maze, marks)
    legend = {"1-9" if tile.isdigit() else tile: meaning for tile, meaning in maze.meanings.items()}
    legend |= {mark: meaning for mark, meaning in _MARKS.items() if mark in marks.values()}
    lines = [
        view_within(maze.view, area).text(marks),
        "",
        "  ".join(f"{tile} {meaning}" for tile, meaning in legend.items()),
    ]
    if area[:2] != (0, 0):
        lines.append(f"The top left corner is x = {area.x1}, z = {area.z1}.")
    if area != maze.area:
        lines.append(f"The rest of the map is all '{maze.rows[0][0]}'.")
    return "\n".join(lines)


def maze_text(maze: Maze, is_sound: bool = True) -> str:
    optimum, note = solve_exactly(maze) if is_sound else (None, None)
    sketch = sketch_of(maze)
    facts = maze_facts(sketch) | ({} if optimum is None else {"Optimum": reward_text(sketch, optimum)})
    notes = [*maze.notes, *([note] if note else [])]
    return "\n\n".join([maze.name, map_text(sketch, {}), fact_table(facts), *map(as_note, notes)])


def maze_facts(maze: Sketch) -> dict[str, str]:
    gains = [amount for _, amount in maze.prizes if amount >= 0]
    period = lcm(*map(len, maze.patrols))
    facts = {
        "Actions": ", ".join(f"{kind} costs {number(cost)}" for kind, cost in maze.costs.items()),
        "Rewards": ", ".join(f"{name} {amount:+,.10g}" for name, amount in maze.rewards) or "none",
        "Goals": ", ".join(maze.goal_names),
        "Heading": f"{maze.heading} at the start" if maze.heading else "",
        "Prizes": f"{len(gains):,}, which pay {number(sum(gains))} in all, each once a run" if gains else "",
        "Chance": ", ".join(chances(maze)),
        "Zombies": f"{len(maze.patrols)}, repeating every {period:,} steps" if maze.patrols else "",
        "Cut-off": f"after {counted(maze.max_steps, 'step')}",
    }
    return {name: text for name, text in facts.items() if text}


def route_text(route: BestRoute) -> str:
    sketch = route.subject.sketch
    facts = {"Route": _in_words(sketch, route.actions), "Reward": reward_text(sketch, route.reward)}
    picture = map_text(sketch, _route_marks(route.actions, route.path))
    return "\n\n".join(
        [f"{route.level}, the best route", picture, fact_table(facts), *map(as_note, route.notes)]
    )


def log_text(log: Log) -> str:
    text = f"{log.name}: {counted(len(log.rewards), 'mission')}"
    if log.rewards:
        text += f"; the best paid {number(max(log.rewards))} and the last {number(log.rewards[-1])}"
    return text


def _route_marks(actions: list[str], path: list[Position]) -> dict[Place, str]:
    steps = zip(actions, pairwise(path), strict=True)
    return {place_of(to): _ROUTE_MARKS.get(action[:4], "*") for action, (start, to) in steps if to != start}


def _in_words(maze: Sketch, actions: list[str]) -> str:
    moves = [(name, len(list(same))) for name, same in groupby(actions)]
    words = ", ".join(f"{name} x{times}" if times > 1 else name for name, times in moves)
    return f"facing {maze.heading}: {words}" if maze.heading else words


def training_text(training: Training) -> str:
    marks = _route_marks(training.actions, training.path)
    for z, row in enumerate(training.policy or ()):
        marks |= {
            (x, z): _ARROWS.get(action.partition("-")[2], "o") for x, action in enumerate(row) if action
        }
    parts = [
        f"{training.level}, learned by {training.agent} with seed {training.seed}",
        map_text(training.sketch, marks),
    ]
    if training.values:
        rows = (
            " ".join("       ." if each is None else f"{each:8.3f}" for each in row)
            for row in training.values
        )
        parts += ["The arrows are the greedy policy. State values:", "\n".join(rows)]
    facts = training_facts(training)
    if folder := training.folder:
        facts |= {
            "Saved in": str(folder),
            "Next": f"{shell('malmaze', 'report', folder)}  (or plot, for pictures)",
        }
    return "\n\n".join([*parts, fact_table(facts), *map(as_note, training.notes)])


def training_facts(training: Training) -> dict[str, str]:
    maze, reward, optimum = training.sketch, training.reward, training.optimum
    facts = {}
    if reward is not None:
        facts["Route"] = _in_words(maze, training.actions)
        facts["Reward"] = reward_text(maze, reward)
        if optimum is not None and abs(reward - optimum) < SAME_REWARD:
            facts["Reward"] += ", which is the optimum"
        elif optimum is not None:
            facts["Reward"] += f", against an optimum of {number(optimum)}"
    elif not maze.random_start:
        facts["Route"] = f"none that reaches a goal yet; {_why_no_route(training)}"
        if optimum is not None:
            facts["Optimum"] = reward_text(maze, optimum)
    facts["Runs"] = f"{training.runs:,}, with {counted(training.steps, 'action')} in all"
    if training.first_optimal_run:
        facts["Runs"] += f"; run {training.first_optimal_run:,} was the first to reach the optimum"
    if reward is not None:
        facts["Proof"] = _proof_text(training, reward)
    return facts


def _why_no_route(training: Training) -> str:
    if not training.finished:
        return "the training is not finished"
    if training.runs == limits.RUNS:
        return "a training has no more runs than these"
    if training.runs == training.settings.runs:
        return f"try more than --runs {training.runs}"
    return "the learner gave up"


def _proof_text(training: Training, reward: float) -> str:
    """A claim in a folder is not repeated if the folder's own reward and optimum show it to be wrong."""
    optimum = training.optimum
    margin = SHORTFALL * max(abs(optimum or 0), 1) if training.confidence else SAME_REWARD
    is_credible = optimum is not None and reward >= optimum - margin
    if training.proved and is_credible:
        return "the learner proved that no better route exists"
    if training.confidence and is_credible:
        return (
            f"none under chance; the learner has {training.confidence:.2%} confidence "
            f"that it is within {SHORTFALL:.1%} of the optimum"
        )
    return "none; the learner has not ruled out a better route"


def log_facts(log: Log) -> dict[str, str]:
    rewards, facts = log.rewards, {"Runs": f"{len(log.rewards or log.paths):,}"}
    if rewards:
        best = max(rewards)
        facts["Best"] = f"{number(best)}, first in run {rewards.index(best) + 1:,}"
        facts["Mean"] = number(fmean(rewards))
        if len(rewards) > FINAL_RUNS:
            facts["Mean"] += f", and {number(fmean(rewards[-FINAL_RUNS:]))} in the last {FINAL_RUNS} runs"
    if any(log.endings):
        counts = Counter(log.endings).most_common()
        facts["Endings"] = ", ".join(f"{ending or 'unnamed'} ({count:,})" for ending, count in counts)
    return facts
