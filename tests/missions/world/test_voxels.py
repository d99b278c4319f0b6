import pickle
import tracemalloc

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from malmaze.missions.world.blocks import AIR, Block
from malmaze.missions.world.voxels import FlatLayers, Voxels

STONE, DIRT = Block("stone"), Block("dirt")
REACH = 26
cells = st.tuples(*[st.integers(-REACH, REACH)] * 3)
changes = st.tuples(
    st.sampled_from(["fill", "paste", "set", "copy", "pickle"]),
    cells,
    cells,
    st.sampled_from([AIR, STONE, DIRT]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(changes, max_size=10))
def test_voxels_and_their_copies_agree_with_plain_arrays(changes):
    voxels, plain = Voxels(FlatLayers([DIRT] * 18)), np.zeros((2 * REACH + 1,) * 3, np.uint16)
    plain[:, REACH : REACH + 18] = DIRT.number
    pairs = [(voxels, plain)]
    for how, first, second, block in changes:
        low, high = tuple(map(min, first, second, strict=True)), tuple(map(max, first, second, strict=True))
        if how in ("copy", "pickle"):
            pairs.append(
                (voxels.copy() if how == "copy" else pickle.loads(pickle.dumps(voxels)), plain.copy())
            )
            voxels, plain = pairs[first[0] % len(pairs)]
            continue
        version, high = voxels.version, low if how == "set" else high
        box = plain[tuple(slice(a + REACH, b + REACH + 1) for a, b in zip(low, high, strict=True))]
        box[:] = block.number
        if how == "paste":
            voxels.paste(low, box)
        else:
            voxels.fill(low, high, block)
        assert voxels[low] is voxels[high] is block and voxels.version > version
    for voxels, plain in pairs:
        assert (voxels.array((-REACH,) * 3, (REACH,) * 3) == plain).all()
        assert (voxels.column(-1, 2)[: REACH + 1] == plain[REACH - 1, REACH:, REACH + 2]).all()


def test_memory_follows_neither_the_span_nor_a_cuboids_size():
    tracemalloc.start()
    voxels = Voxels(FlatLayers([STONE] * 200))
    voxels.fill((3, 3, 3), (300, 220, 300), DIRT)
    voxels[3_000_000, 5, -3_000_000] = DIRT
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000_000  # as a plain array, the cuboid alone takes 39 MB
    assert [voxels[x, 5, 3] for x in (2, 3, 300, 301)] == [STONE, DIRT, DIRT, STONE]


def test_the_numbers_of_many_cells_are_those_of_each():
    voxels, rng = Voxels(), np.random.default_rng(0)
    cells = rng.integers(-20, 20, (300, 3))
    for number, (x, y, z) in enumerate(cells[:200].tolist()):
        voxels[x, y, z] = Block.from_meta("wool", number)
    assert voxels.numbers_at(cells).tolist() == [voxels[x, y, z].number for x, y, z in cells.tolist()]
    assert len(voxels.numbers_at(cells[:0])) == 0
