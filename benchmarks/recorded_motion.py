"""The player's physics against records of real Minecraft.

A record does not say at which tick a command took effect, nor which tick an observation shows: both have only
a time by the wall clock. Malmo also starts each mission in Spectator, and the true mode reaches the client
within the first few ticks. A beam search chooses those ticks and nothing else: the engine plays the whole
record from its start, and is never corrected. Turning goes by the wall clock, so the yaw is taken from the
record, and is interpolated for the ticks that it skips.

Usage: python benchmarks/recorded_motion.py DATA_FOLDER
"""

import csv
import json
import sys
import tarfile
from bisect import bisect
from datetime import datetime
from itertools import groupby
from math import dist
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from lxml import etree

from malmaze.missions.engine import motion
from malmaze.missions.engine.physics import REPORTED_MOVE, tick
from malmaze.missions.engine.player import SPECTATOR, Player
from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission

EARLY, LATE = 1, 5  # by how many ticks an observation may lead or lag its command
LEAD_IN = 6  # ticks that may pass before the first observation
BEAM, BEAM_MARGIN = 60, 0.1
CLOCK_WEIGHT = 1e-9  # of equal fits, the one that keeps closest to the wall clock wins
# Malmo before 0.30 ran on Minecraft 1.8, where speeds below 0.005 stop, not below 0.003.
FIRST_ON_1_11, OLD_LEAST_SPEED = (0, 30), 0.005


class Record(NamedTuple):
    mission: object
    least_speed: float
    commands: list  # each with its time in ticks, as are the observations
    observations: list


class Fit(NamedTuple):
    cost: float
    worst: float  # the largest distance from a recorded position
    ticks: int
    commands_done: int
    player: Player
    trail: tuple  # the trail before, and the player at this observation


def read_record(path):
    with tarfile.open(path) as archive:
        files = {Path(each.name).name: archive.extractfile(each).read() for each in archive if each.isfile()}
    request = etree.fromstring(files["missionInit.xml"])
    mission = read_mission(parse_xml(etree.tostring(request.find("{*}Mission")), path.name))
    is_old = tuple(map(int, request.get("PlatformVersion").split("."))) < FIRST_ON_1_11

    def timed(name):
        lines = (line.split(" ", 1) for line in files.get(name, b"").decode().splitlines() if " " in line)
        return [(datetime.strptime(time, "%Y%m%dT%H%M%S.%f").timestamp(), text) for time, text in lines]

    seen = [(time, json.loads(text)) for time, text in timed("observations.txt")]
    seen = [(time, each) for time, each in seen if "XPos" in each]
    sent = [(time, text.split()) for time, text in timed("commands.txt")]
    sent = [(time, words) for time, words in sent if words[0] in ("move", "strafe", "jump", "crouch")]
    rate = 1000 / mission.ms_per_tick
    start = seen[0][0] if seen else 0
    sent, seen = ([((time - start) * rate, each) for time, each in rows] for rows in (sent, seen))
    return Record(mission, OLD_LEAST_SPEED if is_old else motion.LEAST_SPEED, sent, seen)


def obey(player, verb, value):
    if verb in ("jump", "crouch"):
        setattr(player.controls, verb, value == "1")
    elif "," not in value:  # Malmo cannot read a decimal comma
        setattr(player.controls, {"move": "forward"}.get(verb, verb), min(max(float(value), -1), 1))


def position_in(observation):
    return observation["XPos"], observation["YPos"], observation["ZPos"]


def next_ticks(fit, record, voxels, time, yaw):
    """One tick on, for each number of the commands sent by then that may have arrived."""
    player, done = fit.player.copy(), fit.commands_done
    while True:
        for mode in dict.fromkeys((record.mission.mode, player.mode if time < LATE else record.mission.mode)):
            twin = player.copy()
            twin.yaw, twin.mode = yaw, mode
            tick(twin, voxels)
            yield fit._replace(ticks=fit.ticks + 1, commands_done=done, player=twin)
        if done == len(record.commands) or record.commands[done][0] > time + EARLY:
            return
        obey(player, *record.commands[done][1])
        done += 1


def distinct(fits):
    """The best fit for each state, best first."""
    best = {}
    for fit in sorted(fits, key=lambda fit: fit.cost):
        body, keys = fit.player, fit.player.controls
        state = body.box, body.vx, body.vy, body.vz, body.on_ground, body.mode, body.life
        best.setdefault((*state, keys.pace, keys.strafe, keys.jump, fit.commands_done), fit)
    return list(best.values())


def continuations(start, record, voxels, time, yaw, most_ticks):
    turn = (yaw - start.player.yaw + 180) % 360 - 180
    reached = [start]
    yield start
    for ticks in range(1, most_ticks + 1):
        if turn:  # the yaws on the way depend on how many ticks there are
            reached = [start]
        for left in reversed(range(ticks if turn else 1)):
            on_the_way = yaw - turn * left / ticks
            reached = distinct(
                new for fit in reached for new in next_ticks(fit, record, voxels, time, on_the_way)
            )
        yield from reached


def replay(record):
    """The largest distance from a recorded position, and each observation beside the engine's player."""
    mission, first = record.mission, record.observations[0][1]
    voxels = mission.scenery.voxels()
    player = Player(*(mission.start or position_in(first)), first["Yaw"], mode=SPECTATOR)
    beam, last_time, last_position = [Fit(0.0, 0.0, -LEAD_IN, 0, player, ())], -LEAD_IN, None
    for time, seen in record.observations:
        position, fits = position_in(seen), []
        slack = REPORTED_MOVE if position == last_position else 0  # too short a move is not reported
        overdue = bisect(record.commands, time - LATE, key=lambda command: command[0])
        most_ticks = round(time - last_time) + LATE
        with patch.object(motion, "LEAST_SPEED", record.least_speed):
            for start in beam:
                for fit in continuations(start, record, voxels, time, seen["Yaw"], most_ticks):
                    body = fit.player
                    error = max(dist((body.x, body.y, body.z), position) - slack, 0)
                    if not seen["Life"] and not body.is_alive:  # Minecraft goes on moving a dead body
                        error = 0
                    cost = error + max(overdue - fit.commands_done, 0) + CLOCK_WEIGHT * abs(fit.ticks - time)
                    worst = max(fit.worst, error)
                    fits.append(fit._replace(cost=fit.cost + cost, worst=worst, trail=(fit.trail, body)))
        beam, last_time, last_position = distinct(fits)[:BEAM], time, position
        beam = [fit for fit in beam if fit.cost < beam[0].cost + BEAM_MARGIN]
        if not seen["Life"]:
            break
    players, trail = [], beam[0].trail
    while trail:
        trail, player = trail
        players.append(player)
    return beam[0].worst, list(
        zip((seen for _, seen in record.observations), reversed(players), strict=False)
    )


def lives(values):
    """The values that life goes through, from full."""
    return [round(life, 3) for life, _ in groupby([20.0, *values])]


def lives_in_lava(record):
    """For a record in which someone walked into lava by the keyboard: Minecraft's lives, and the engine's."""
    seen = [each for _, each in record.observations]
    first_hurt = next(index for index, each in enumerate(seen) if each["Life"] < 20)
    x, _, z = position_in(seen[first_hurt])
    player, voxels, ours = Player(x, record.mission.start[1], z), record.mission.scenery.voxels(), []
    while player.is_alive:
        tick(player, voxels)
        ours.append(player.life)
    return lives(each["Life"] for each in seen), lives(ours)


def listed_records(data):
    with (data / "recordings/SOURCES.tsv").open() as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


if __name__ == "__main__":
    folder, errors = Path(sys.argv[1]), []
    for row in listed_records(folder):
        try:
            record = read_record(folder / "recordings" / row["file"])
        except MalmazeError as error:
            print(error)
            continue
        if not record.observations:
            print(f"{row['file']}: has no positions")
            continue
        worst, pairs = replay(record)
        if row["rough_fit_error"]:
            errors.append(worst)
        (first, _), (last, player) = pairs[0], pairs[-1]
        travelled = last["DistanceTravelled"] - first["DistanceTravelled"]
        print(
            f"{row['file']}: within {worst:.2g} blocks; travelled {player.distance_travelled} cm"
            f" for {travelled}; life {player.life:g} for {last['Life']:g}"
        )
    exact = errors.count(0)
    print(
        f"Without turning: {exact} of {len(errors)} to the last bit, and all within {max(errors):.2g} blocks"
    )
    print(
        "Lava: {} in Minecraft, {} here".format(
            *lives_in_lava(read_record(folder / "recordings/pablogps-01.tgz"))
        )
    )
