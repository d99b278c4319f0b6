"""The physics and the camera against real Minecraft, from the folder that MALMAZE_REAL_DATA names."""

import numpy as np
import pytest
from recorded_frames import edge_offsets, frame_pairs
from recorded_motion import listed_records, lives, lives_in_lava, read_record, replay


def record(data, name):
    return read_record(data / "recordings" / f"{name}.tgz")


def test_records_without_turning_are_followed_to_the_last_bit(real_data):
    names = [row["file"].removesuffix(".tgz") for row in listed_records(real_data) if row["rough_fit_error"]]
    records = (record(real_data, name) for name in names)
    quick = [each for each in records if len(each.observations) < 60 and len(each.commands) <= 3]
    assert len(quick) >= 8 and {replay(each)[0] for each in quick} == {0}


@pytest.mark.parametrize("name", ["gw3003-01", "Tyler99c-04"])
def test_turning_and_jumping_are_followed_closely(real_data, name):
    assert replay(record(real_data, name))[0] < 0.02


@pytest.mark.parametrize("name", ["KuruLab-03", "pablogps-15"])
def test_falls_hurt_as_recorded(real_data, name):
    _, pairs = replay(record(real_data, name))
    assert lives(player.life for _, player in pairs) == lives(seen["Life"] for seen, _ in pairs) != [20]


def test_lava_hurts_as_recorded(real_data):
    recorded, ours = lives_in_lava(record(real_data, "pablogps-01"))
    assert ours == recorded


def test_edges_fall_where_minecrafts_do(real_data):
    pairs = frame_pairs(real_data)
    medians = [np.median(edge_offsets(real, depths)) for name, real, _, depths in pairs if "colour" in name]
    assert medians == [0] * 4
    assert all(np.abs(real.astype(int) - ours).mean() < 8 for name, real, ours, _ in pairs if "depth" in name)
