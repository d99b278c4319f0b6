"""How quickly worlds are drawn and read, in CPU time. Give it the folders of saved worlds to read."""

import sys
import time
from functools import partial

from malmaze.missions.formats.worlds.opening import open_world
from malmaze.missions.world.blocks import AIR, Block
from malmaze.missions.world.voxels import SIDE, FlatLayers, Voxels

CHUNKS = 256  # as many as cover 256 x 256 columns


def seconds(job, times=3):
    spent = []
    for _ in range(times):
        start = time.process_time()
        job()
        spent.append(time.process_time() - start)
    return min(spent)


def draw_cliff():
    """Like Malmo's cliff-walking sample: a room cut into stone, a floor, and forty single blocks."""
    voxels = Voxels(FlatLayers([Block("stone")] * 227))
    voxels.fill((-2, 46, -2), (7, 50, 18), AIR)
    voxels.fill((-2, 45, -2), (7, 45, 18), Block("lava"))
    for n in range(40):
        voxels[n % 4, 45, n // 4] = Block("sandstone")


def read_chunks(path, chunks):
    voxels = open_world(path).voxels
    for x, z in chunks:
        voxels.array(
            (x * SIDE, voxels.heights[0], z * SIDE), (x * SIDE + 15, voxels.heights[-1], z * SIDE + 15)
        )


if __name__ == "__main__":
    print(f"a small mission: {seconds(draw_cliff) * 1000:.2f} ms")
    cuboid = seconds(lambda: Voxels().fill((1, 1, 1), (1000, 200, 1000), Block("stone")))
    print(f"a cuboid of 1000 x 200 x 1000: {cuboid * 1000:.0f} ms")
    for path in sys.argv[1:]:
        world = open_world(path)
        top, voxels = world.voxels.heights[-1], world.voxels
        made = [(x, z) for x, z in world.ground.chunks() if voxels[x * SIDE, top, z * SIDE] is AIR][:CHUNKS]
        each = seconds(partial(read_chunks, path, made)) / len(made)
        print(f"{path}: {each * CHUNKS:.2f} s for {CHUNKS} chunks, scaled from {len(made)}")
