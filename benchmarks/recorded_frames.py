"""The camera against frames from real Minecraft.

Colours differ by design, so the comparison is of edges: where our depth jumps, Minecraft's picture should
change sharply too. That undercounts, since a texture beside an edge can be sharper than the edge.
Depth frames are also compared byte for byte.

Usage: python benchmarks/recorded_frames.py DATA_FOLDER [SIDE_BY_SIDE.png]
"""

import csv
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from malmaze.missions.engine.camera import frames
from malmaze.missions.engine.camera.frames import pixels, take_shot
from malmaze.missions.engine.camera.view import NOON
from malmaze.missions.engine.mission import Camera
from malmaze.missions.engine.player import Player
from malmaze.missions.formats.malmo.markup import parse_xml
from malmaze.missions.formats.malmo.mission import read_mission

OLD_LEAN = -0.1  # the frames are from Minecraft 1.8, whose camera is behind the eye; 1.11.2 has it in front
DEPTH_JUMP = 1.15  # an edge lies between two pixels whose depths differ by this factor
SEARCH = 5  # how many pixels to each side Minecraft's edge is looked for


@patch.object(frames, "LEAN", OLD_LEAN)
def frame_pairs(data):
    """The name of each frame, Minecraft's picture, ours, and our depths."""
    with (data / "frames/poses.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    pairs = []
    for row in rows:
        mission = read_mission(parse_xml((data / "frames" / row["mission"]).read_bytes(), row["mission"]))
        real = np.asarray(Image.open(data / "frames" / row["file"]))
        player = Player(*(float(row[key]) for key in ("x", "y", "z", "yaw", "pitch")))
        shot, size = take_shot(player, mission.scenery.voxels(), NOON), real.shape[1::-1]
        video = pixels(Camera("Video", *size, want_depth=True), shot)
        ours = video[..., [3, 3, 3] if row["file"].startswith("depth") else [0, 1, 2]]
        pairs.append((row["file"], real, ours, pixels(Camera("Depth", *size), shot).view("<f4")[..., 0]))
    return pairs


def edge_offsets(real, depths):
    """For each of our edge pixels, how far off the sharpest change in Minecraft's picture is."""
    offsets = []
    for picture, depth in ((real, depths), (real.swapaxes(0, 1), depths.T)):
        change = np.abs(np.diff(picture.astype(int), axis=1)).sum(axis=2)
        is_edge = np.abs(np.diff(np.log(depth), axis=1)) > np.log(DEPTH_JUMP)
        for row, column in np.argwhere(is_edge[:, SEARCH:-SEARCH]):
            offsets.append(abs(int(change[row, column : column + 2 * SEARCH + 1].argmax()) - SEARCH))
    return offsets


if __name__ == "__main__":
    pairs = frame_pairs(Path(sys.argv[1]))
    for name, real, ours, depths in pairs:
        line = f"{name}:"
        if offsets := edge_offsets(real, depths):
            line += (
                f" {np.mean(np.less_equal(offsets, 1)):.0%} of {len(offsets)} edge pixels within one pixel,"
            )
            line += f" median {np.median(offsets):g}."
        if name.startswith("depth"):
            line += f" Depth bytes differ by {np.abs(real.astype(int) - ours).mean():.1f} on average."
        print(line)
    if len(sys.argv) > 2:
        Image.fromarray(np.hstack([np.vstack((real, ours)) for _, real, ours, _ in pairs])).save(sys.argv[2])
