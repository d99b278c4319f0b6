"""What the player's physics costs, in microseconds of CPU time."""

from itertools import cycle
from time import process_time

from malmaze.missions.engine.discrete_move import discrete_move
from malmaze.missions.engine.physics import tick
from malmaze.missions.engine.player import Player
from malmaze.missions.engine.ray import line_of_sight
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.voxels import FlatLayers, Voxels

CALLS = 20_000


def cost(job):
    start = process_time()
    for _ in range(CALLS):
        job()
    return (process_time() - start) / CALLS * 1e6


def ticking(forward, turn=0.0, layers=("stone",) * 4, wall=False):
    voxels, player = Voxels(FlatLayers([Block(name) for name in layers])), Player(0.5, 4, 0.5)
    if wall:
        voxels.fill((-2, 4, 2), (2, 6, 2), Block("stone"))
    player.controls.forward = forward

    def job():
        player.yaw += turn
        tick(player, voxels)

    return job


if __name__ == "__main__":
    ground, body = Voxels(FlatLayers([Block("stone")] * 4)), Player(0.5, 4, 0.5, pitch=20)
    ways = cycle((1, -1))
    jobs = {
        "resting tick": ticking(0),
        "walking tick, over new ground": ticking(1),
        "walking tick, in a circle": ticking(1, turn=3),
        "walking tick, against a wall": ticking(1, wall=True),
        "wading tick": ticking(1, layers=("stone",) * 4 + ("water",)),
        "discrete move": lambda: discrete_move(body, ground, next(ways), 0, 0, auto_fall=True),
        "ray of five blocks": lambda: line_of_sight(body, ground, 50),
    }
    for name, job in jobs.items():
        print(f"{name}: {cost(job):.1f}")
