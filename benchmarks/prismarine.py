"""The player's physics against prismarine-physics, an independent port, on random obstacle courses.

Both get the same shapes, so this checks the motion and not the shapes. In two places prismarine-physics
departs from Minecraft, which the engine follows: slime does not slow its walk, and it leaps out of lava at
any wall, as a swimmer should only at the bank.

Usage: npm install --prefix FOLDER prismarine-physics prismarine-block minecraft-data vec3
       python benchmarks/prismarine.py FOLDER
"""

import json
import os
import subprocess
import sys
from itertools import product
from math import dist
from pathlib import Path
from random import Random

from malmaze.missions.engine.physics import tick
from malmaze.missions.engine.player import Player
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.voxels import Voxels

COURSES, TICKS, RADIUS, FLOOR = 40, 60, 7, 9
MIDDLE = 100  # near the origin, rounding lets prismarine-physics through walls
TOLERANCE = 0.01  # prismarine-physics has true sines and no single-precision rounding
# The block, its data values, and whether it lies in the floor or stands on it. prismarine-physics does not
# join fences, panes or the corners of stairs, so stairs all face one way.
OBSTACLES = {
    "cubes": ("stone", [0], 1),
    "slabs": ("stone_slab", [0, 8], 1),
    "stairs": ("oak_stairs", [0], 1),
    "snow": ("snow_layer", range(8), 1),
    "carpets": ("carpet", [0], 1),
    "trapdoors": ("trapdoor", range(16), 1),
    "ladders": ("ladder", range(2, 6), 1),
    "webs": ("web", [0], 1),
    "ice": ("ice", [0], 0),
    "soul sand": ("soul_sand", [0], 0),
    "slime": ("slime", [0], 0),
    "water": ("water", [0], 0),
    "lava": ("lava", [0], 0),
    "holes": ("air", [0], 0),
    "holes, crouching": ("air", [0], 0),
}


def course(kind, rng):
    name, metas, level = OBSTACLES[kind]
    blocks = {}
    for x, z in product(range(-RADIUS, RADIUS + 1), repeat=2):
        top = FLOOR + 3 if RADIUS in (abs(x), abs(z)) else FLOOR
        blocks.update({(MIDDLE + x, y, MIDDLE + z): Block("stone") for y in range(FLOOR - 1, top + 1)})
        if top == FLOOR and (x, z) != (0, 0) and rng.random() < 0.35:
            blocks[MIDDLE + x, FLOOR + level, MIDDLE + z] = Block.from_meta(name, rng.choice(metas))
    crouch, inputs = "crouching" in kind, []
    while len(inputs) < TICKS:
        inputs += [(rng.uniform(0, 360), not crouch and rng.random() < 0.3, crouch)] * 15
    return blocks, inputs


def play(blocks, inputs, start):
    voxels, player, path = Voxels(), Player(*start, mode="Creative"), []  # no blow slows a Creative player
    for cell, block in blocks.items():
        voxels[cell] = block
    player.controls.forward = player.controls.pace = 1
    for player.yaw, player.controls.jump, player.controls.crouch in inputs:
        tick(player, voxels)
        path.append((player.x, player.y, player.z))
    return path


def play_on_prismarine(folder, courses, start):
    given = [
        {
            "start": start,
            "inputs": inputs,
            "blocks": {"{},{},{}".format(*at): (b.number, b.boxes) for at, b in blocks.items()},
        }
        for blocks, inputs in courses
    ]
    command = ["node", Path(__file__).with_suffix(".js")]
    environment = {**os.environ, "NODE_PATH": str(folder / "node_modules")}
    return json.loads(subprocess.check_output(command, input=json.dumps(given), env=environment, text=True))


if __name__ == "__main__":
    start = (MIDDLE + 0.5, FLOOR + 1, MIDDLE + 0.5)
    for kind in OBSTACLES:
        courses = [course(kind, Random(seed)) for seed in range(COURSES)]
        theirs = play_on_prismarine(Path(sys.argv[1]), courses, start)
        errors = [
            max(map(dist, play(*each, start), path, strict=False))
            for each, path in zip(courses, theirs, strict=True)
        ]
        print(f"{kind}: {sum(error < TOLERANCE for error in errors)} of {COURSES} courses agree")
