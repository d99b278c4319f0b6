"""Frames a second of CPU time, while the agent turns and walks."""

from time import process_time
from timeit import repeat

import numpy as np

from malmaze.missions.engine.camera.frames import pixels, take_shot
from malmaze.missions.engine.camera.view import NOON
from malmaze.missions.engine.mission import Camera
from malmaze.missions.engine.physics import tick
from malmaze.missions.engine.player import Player
from malmaze.missions.world.blocks import Block
from malmaze.missions.world.voxels import FlatLayers, Voxels

GROUND, ROUNDS = 4, 12


def plain():
    return Voxels(FlatLayers([Block("bedrock"), Block("dirt"), Block("dirt"), Block("grass")]))


def maze():
    voxels = plain()
    for x, z in np.argwhere(np.random.default_rng(0).random((32, 32)) < 0.3).tolist():
        voxels.fill((x, GROUND, z), (x, GROUND + 2, z), Block("stonebrick"))
    voxels.fill((15, GROUND, 15), (17, GROUND + 2, 17), Block("air"))
    return voxels


def hills():
    voxels = plain()
    x, y, z = np.ogrid[-112:128, :24, -112:128]
    is_ground = y < 9 + 6 * np.sin(x / 9) * np.cos(z / 13) + 2 * np.sin(z / 4)
    numbers = np.where(is_ground, Block("grass").number, np.where(y < 6, Block("water").number, 0))
    voxels.paste((-112, GROUND, -112), numbers.astype(np.uint16))
    return voxels


def frames_per_second(voxels, camera):
    """The best of several rounds, each of which takes a shot and draws it at every pose of a walk."""
    player = Player(16.5, np.flatnonzero(voxels.column(16, 16))[-1] + 1, 16.5, pitch=10)
    player.controls.forward, walk = 0.5, []
    for player.yaw in range(0, 360, 10):
        tick(player, voxels)
        walk.append(player.copy())

    def film():
        for each in walk:
            pixels(camera, take_shot(each, voxels, NOON))

    return len(walk) / min(repeat(film, number=1, repeat=ROUNDS, timer=process_time))


if __name__ == "__main__":
    for world in (plain, maze, hills):
        for width, height in ((64, 64), (320, 240)):
            rate = frames_per_second(world(), Camera("Video", width, height))
            print(f"{world.__name__}, {width} x {height}: {rate:,.0f}")
    for camera in (
        Camera("Video", 64, 64, True),
        *(Camera(k, 64, 64) for k in ("Depth", "Luminance", "ColourMap")),
    ):
        name = "Video with depth" if camera.want_depth else camera.kind
        print(f"maze, 64 x 64, {name}: {frames_per_second(maze(), camera):,.0f}")
