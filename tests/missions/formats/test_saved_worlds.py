import csv
import gzip
import pickle
import random
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from functools import partial
from itertools import product

import pytest
from hypothesis import settings
from world_files import chunk, litematic, nbt_bytes, schem, schematic, structure, write_nbt, write_region

from malmaze.missions import limits
from malmaze.missions.errors import MalmazeError
from malmaze.missions.formats.worlds.lookup import find_world
from malmaze.missions.formats.worlds.opening import open_world
from malmaze.missions.formats.worlds.sections import section_bytes
from malmaze.missions.world.area import Area
from malmaze.missions.world.blocks import AIR, BARRIER, Block
from malmaze.missions.world.section import Section

SIZE = (7, 5, 9)
# So many states that an index takes 9 bits, spans longs, and needs two bytes as a varint.
MANY = {cell: f"stone[n={n}]" for n, cell in enumerate(product(*map(range, SIZE))) if n % 11}
FEW = {(0, 0, 0): "stone", (1, 1, 2): "oak_slab[type=top]"}


def moved(blocks, dx, dy, dz):
    return {(x + dx, y + dy, z + dz): state for (x, y, z), state in blocks.items()}


def states_in(voxels, low, size):
    cells = product(*(range(first - 1, first + length + 1) for first, length in zip(low, size, strict=True)))
    return {cell: repr(voxels[cell]) for cell in cells if voxels[cell] not in (AIR, BARRIER)}


@pytest.fixture
def world(tmp_path):
    write_region(tmp_path / "My World/region", {(0, 0): chunk(FEW, 3955), (1, 0): chunk({}, 3955, "biomes")})
    write_nbt(tmp_path / "My World/level.dat", {"Data": {"DataVersion": 3955, "spawn": {"pos": (1, 2, 3)}}})
    return tmp_path / "My World"


@pytest.mark.parametrize(
    ("version", "y", "compression"),
    [(1631, 14, 1), (2586, 14, 2), (3955, -50, 3), (3955, -50, 4), (5023, -50, 130)],
)
def test_every_layout_and_compression(tmp_path, version, y, compression):
    blocks = moved(MANY, -29, y, 531)
    write_region(tmp_path, {(-2, 33): chunk(blocks, version)}, compression)
    voxels = open_world(tmp_path).voxels
    assert states_in(voxels, (-29, y, 531), SIZE) == blocks
    assert voxels.heights == (range(-64, 320) if y < 0 else range(256))


def test_since_26_3_a_name_alone_is_the_default_state(tmp_path):
    names = {(0, 0, 0): "poplar_slab", (1, 0, 0): "sulfur_stairs", (2, 0, 0): "tube_coral"}
    blocks = names | moved(FEW, 0, 16, 0)
    write_region(tmp_path, {(0, 0): chunk(blocks, 5023)})
    voxels = open_world(tmp_path).voxels
    assert states_in(voxels, (0, 0, 0), (3, 20, 3)) == blocks
    assert voxels[0, 0, 0].boxes == ((0, 0, 0, 1, 0.5, 1),)
    assert (voxels[1, 0, 0].meta, voxels[2, 0, 0].liquid) == (
        Block("stone_stairs", face="NORTH").meta,
        "water",
    )


def test_a_data_pack_can_make_a_world_deeper_and_higher(world):
    write_region(world / "region", {(0, 0): chunk({(0, -120, 0): "stone", (0, 500, 0): "stone"}, 3955)})
    assert open_world(world).voxels.heights == range(-128, 512)


def test_a_text_of_over_32767_bytes(tmp_path):
    """As a command block can hold."""
    data = nbt_bytes({"Command": "X", **structure(FEW, SIZE)})
    (tmp_path / "a.nbt").write_bytes(data.replace(b"\0\1X", (40_000).to_bytes(2, "big") + b"X" * 40_000))
    assert states_in(open_world(tmp_path / "a.nbt").voxels, (0, 0, 0), SIZE) == FEW


def test_schematica_packs_high_ids_unlike_worldedit_and_names_them(tmp_path):
    content = {"Width": 2, "Height": 1, "Length": 1, "Blocks": b"\1\1", "Data": b"\0\0", "AddBlocks": b"\x20"}
    file = write_nbt(tmp_path / "a.schematic", content | {"SchematicaMapping": {"mod:pipe": 0x201}})
    assert [open_world(file).voxels[x, 0, 0].name for x in (0, 1)] == ["mod:pipe", "stone"]


def test_ids_that_a_mod_has_widened_are_not_misread(tmp_path):
    content = chunk({(0, 0, 0): (1, 0)}, 1343)
    content["Level"]["Sections"][0]["Palette"] = (0, 80_000)
    write_region(tmp_path, {(0, 0): content})
    with pytest.raises(MalmazeError, match="a mod has changed how blocks are numbered"):
        open_world(tmp_path).voxels[0, 0, 0]


def test_numeric_ids_of_minecraft_and_of_mods(tmp_path):
    ids = {(0, 0, 0): (35, 14), (1, 0, 0): (251, 3), (0, 0, 1): (700, 2), (0, 1, 0): (701, 0)}
    write_region(tmp_path / "region", {(0, 0): chunk(ids, 1343)})
    forge = {"Registries": {"minecraft:blocks": {"ids": [{"K": "mod:pipe", "V": 700}]}}}
    write_nbt(tmp_path / "level.dat", {"Data": {"SpawnX": 1, "SpawnY": 2, "SpawnZ": 3}, "FML": forge})
    old_world = open_world(tmp_path)
    building = open_world(write_nbt(tmp_path / "a.schematic", schematic(ids, (3, 3, 3))))
    assert old_world.spawn == (1, 2, 3)
    for voxels, pipe in ((old_world.voxels, "mod:pipe"), (building.voxels, "id_700")):
        assert voxels[0, 0, 0] is Block("wool", "RED")
        met = [(voxels[cell].name, voxels[cell].is_known) for cell in ids]
        assert met[1:] == [("concrete", True), (pipe, False), ("id_701", False)]


@pytest.mark.parametrize(
    "write", [structure, litematic, *(partial(schem, version=version) for version in (1, 2, 3))]
)
def test_every_kind_of_building(tmp_path, write):
    building = open_world(write_nbt(tmp_path / "house", write(MANY, SIZE)))
    assert states_in(building.voxels, (0, 0, 0), SIZE) == MANY
    assert building.ground.high == (6, 4, 8)


def test_one_box_of_a_litematic_does_not_blank_another(tmp_path):
    content = litematic({(0, 0, 0): "stone", (1, 1, 0): "dirt"}, (2, 2, 1))
    content["Regions"]["upper"]["Position"]["y"] = 5
    voxels = open_world(write_nbt(tmp_path / "a.litematic", content)).voxels
    assert states_in(voxels, (0, 0, 0), SIZE) == {(0, 0, 0): "stone", (1, 0, 0): "dirt"}


def test_of_a_shipwrecks_palettes_the_first_is_taken(tmp_path):
    content = structure(FEW, SIZE)
    palette = content.pop("palette")
    file = write_nbt(tmp_path / "a.nbt", content | {"palettes": [palette, palette[::-1]]})
    assert states_in(open_world(file).voxels, (0, 0, 0), SIZE) == FEW


def test_the_sides_of_a_schem_are_unsigned(tmp_path):
    content = schem({}, (40_000, 1, 1)) | {"Width": 40_000 - 2**16}
    assert open_world(write_nbt(tmp_path / "a.schem", content)).bounds.width == 40_000


def test_damage_that_could_pass_for_blocks_is_refused(tmp_path):
    wrapping = write_nbt(tmp_path / "a.schem", schem({}, (1, 1, 1)) | {"BlockData": b"\x80\x80\x04"})
    unchecked = write_nbt(tmp_path / "b.schem", schem(FEW, SIZE))
    unchecked.write_bytes(unchecked.read_bytes()[:-8])  # without gzip's checksum
    for file in (wrapping, unchecked):
        with pytest.raises(MalmazeError, match="damaged or cut off"):
            open_world(file)


def test_an_old_chunk_that_waits_to_be_deepened_has_its_terrain(tmp_path):
    write_region(tmp_path, {(0, 0): chunk(FEW, 3955, "empty") | {"below_zero_retrogen": {}}})
    assert states_in(open_world(tmp_path).voxels, (0, 0, 0), SIZE) == FEW


def test_a_name_means_what_it_meant_when_it_was_saved(tmp_path):
    for version, shape in ((922, "cube"), (1631, "open")):
        file = write_nbt(tmp_path / "a.nbt", structure({(0, 0, 0): "grass"}, (1, 1, 1), version))
        block = open_world(file).voxels[0, 0, 0]
        assert (block.name, block.shape) == ("grass", shape)


def test_the_names_in_a_schem_of_version_1_tell_its_age(tmp_path):
    for other, shape in (("planks[variant=oak]", "cube"), ("fence", "cube"), ("oak_fence", "open")):
        file = write_nbt(tmp_path / "a.schem", schem({(0, 0, 0): "grass", (1, 0, 0): other}, (2, 1, 1), 1))
        assert open_world(file).voxels[0, 0, 0].shape == shape


def test_a_zip_from_powershell_and_one_with_a_password(world, tmp_path):
    file = tmp_path / "a.zip"
    with zipfile.ZipFile(file, "w") as archive:
        for path in world.rglob("*.*"):
            archive.writestr("\\".join(path.relative_to(tmp_path).parts), path.read_bytes())
    assert states_in(open_world(file).voxels, (0, 0, 0), SIZE) == FEW
    content = bytearray(file.read_bytes())
    content[content.index(b"PK\1\2") + 8] |= 1
    file.write_bytes(content)
    with pytest.raises(MalmazeError, match="has a password"):
        open_world(file)


def test_every_way_to_name_a_world_and_none_writes(world, tmp_path):
    before = {file: file.read_bytes() for file in world.rglob("*.*")}
    archive = shutil.make_archive(tmp_path / "packed", "zip", tmp_path, world.name)
    for path in (world, world / "region", world / "level.dat", world / "region/r.0.0.mca", archive, tmp_path):
        opened = open_world(path)
        voxels = opened.voxels
        assert opened.spawn == (1, 2, 3) and states_in(voxels, (0, 0, 0), SIZE) == FEW
        voxels[0, 0, 0] = AIR
        assert opened.voxels[0, 0, 0].name == "stone"
    assert before == {file: file.read_bytes() for file in world.rglob("*.*")}


def test_the_folders_of_version_26(world):
    for folder in ("dimensions/minecraft/overworld", "data/minecraft"):
        (world / folder).mkdir(parents=True)
    shutil.move(world / "region", world / "dimensions/minecraft/overworld")
    write_nbt(world / "data/minecraft/world_gen_settings.dat", {"data": FLAT})
    for path in (world, world / "dimensions/minecraft/overworld/region"):
        voxels = open_world(path, extend_flat=True).voxels
        assert (voxels[1, 1, 2].name, voxels[99, -63, 0].name) == ("oak_slab", "sand")


def test_what_was_never_generated_is_a_wall(world):
    (world / "region/r.1.0.mca").touch()
    voxels = open_world(world).voxels
    assert [voxels[x, 70, 0] for x in (15, 16, 32, -1, 512)] == [AIR, *[BARRIER] * 4]


LAYERS = {"layers": [{"block": "minecraft:bedrock", "height": 1}, {"block": "minecraft:sand", "height": 2}]}
FLAT = {"dimensions": {"minecraft:overworld": {"generator": {"type": "minecraft:flat", "settings": LAYERS}}}}


@pytest.mark.parametrize(
    ("data", "bottom"),
    [
        ({"generatorName": "flat", "generatorOptions": "3;7,2*12;1;"}, 0),
        ({"generatorName": "flat", "generatorOptions": LAYERS}, 0),
        ({"DataVersion": 3955, "WorldGenSettings": FLAT}, -64),
    ],
)
def test_a_flat_world_can_go_on(world, data, bottom):
    write_nbt(world / "level.dat", {"Data": data})
    write_region(world / "region", {(0, 0): chunk(FEW, data.get("DataVersion", 1631))})
    voxels = open_world(world, extend_flat=True).voxels
    assert [voxels[99, bottom + y, 0].name for y in range(4)] == ["bedrock", "sand", "sand", "air"]
    assert open_world(world).voxels[99, bottom, 0] is BARRIER


def test_a_damaged_chunk_is_named_only_when_it_is_needed(tmp_path):
    write_region(tmp_path, {(0, 0): b"\x0a\0\0\x09", (1, 0): chunk(moved(FEW, 16, 0, 0), 3955)})
    voxels = open_world(tmp_path).voxels
    assert voxels[16, 0, 0].name == "stone"
    with pytest.raises(MalmazeError, match=r"r\.0\.0\.mca: the chunk at x = 0, z = 0 is damaged"):
        voxels[0, 0, 0]


@pytest.mark.parametrize("length", [100, 5000, 8200])
def test_a_truncated_region(world, length):
    region = world / "region/r.0.0.mca"
    region.write_bytes(region.read_bytes()[:length])
    with pytest.raises(MalmazeError, match=r"r\.0\.0\.mca: .* damaged or cut off"):
        open_world(world).voxels[0, 0, 0]


def test_what_is_no_java_world(world, tmp_path):
    (world / "db").mkdir()
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.zip").write_text("not a zip")
    write_nbt(tmp_path / "player.nbt", {"Health": 20})
    causes = {"My World": "Bedrock", "empty": "no saved world", "a.zip": "damaged", "gone": "no such world"}
    for name, cause in (causes | {"player.nbt": "neither a structure"}).items():
        with pytest.raises(MalmazeError, match=f"{name}: .*{cause}"):
            open_world(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("NBT_BYTES", "inflates past"),
        ("NBT_VALUES", "more values than"),
        ("SAVED_BLOCKS", "8,000 blocks"),
    ],
)
def test_limits(tmp_path, monkeypatch, limit, cause):
    file = write_nbt(tmp_path / "a.nbt", structure(dict.fromkeys(MANY, "stone"), (20, 20, 20)))
    monkeypatch.setattr(limits, limit, 2000)
    with pytest.raises(MalmazeError, match=cause):
        open_world(file)


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(min(len(data), rng.choice([400, len(data)])))
        data[at : at + rng.choice([1, 1, 1, 1, 4])] = [
            rng.choice([0, 1, 9, 10, 127, 255, rng.randrange(256)])
        ]
    return bytes(data)


def test_any_damage_gives_blocks_or_a_message(tmp_path, world):
    rng, size, rounds = random.Random(0), (2, 3, 3), 3 * settings().max_examples
    buildings = [nbt_bytes(write(FEW, size)) for write in (structure, litematic, schem)]
    buildings.append(nbt_bytes(schematic({}, size)))
    chunks = [
        nbt_bytes(each) for each in (chunk(FEW, 1631), chunk(FEW, 5023), chunk({(0, 0, 0): (1, 0)}, 922))
    ]
    level = nbt_bytes({"Data": {"WorldGenSettings": FLAT, "SpawnX": 1, "SpawnY": 2, "SpawnZ": 3}})
    section = gzip.decompress(section_bytes(Section(open_world(world).ground, Area(1, 1, 2, 2), None, False)))
    (world / "level.dat").unlink()
    (tmp_path / "flat").mkdir()
    opened = 0
    for _ in range(rounds):
        (tmp_path / "a.nbt").write_bytes(mutated(rng.choice(buildings), rng))
        (tmp_path / "a.blocks").write_bytes(gzip.compress(mutated(section, rng)))
        (tmp_path / "flat/level.dat").write_bytes(mutated(level, rng))
        region = write_region(world / "region", {(0, 0): mutated(rng.choice(chunks), rng)}, rng.randint(2, 4))
        if rng.random() < 0.3:
            region.write_bytes(region.read_bytes()[:8192] + mutated(region.read_bytes()[8192:], rng))
        for name in ("a.nbt", "a.blocks", "flat", "My World"):
            with suppress(MalmazeError):
                states_in(open_world(tmp_path / name, extend_flat=True).voxels, (0, 0, 0), size)
                opened += 1
    assert 0 < opened < 4 * rounds


def test_a_section_outlives_its_world_and_its_process(world, tmp_path):
    voxels = open_world(world).voxels
    file = tmp_path / "section.blocks"
    file.write_bytes(section_bytes(Section(voxels.background, Area(-1, 1, 3, 2), (1, 2, 3), False)))
    shutil.rmtree(world)
    assert open_world(file).spawn == (1, 2, 3) and open_world(file).bounds == (-1, 1, 3, 2)
    saved = open_world(file).voxels
    assert (saved.array((-2, -5, 0), (4, 3, 3)) == voxels.array((-2, -5, 0), (4, 3, 3))).all()
    saved[9, 9, 9], saved[2, -3, 1] = saved[1, 1, 2], Block("grass")
    script = (
        "import pickle, sys; v = pickle.load(sys.stdin.buffer); print(v[9, 9, 9], v[1, 1, 2], v[2, -3, 1])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(saved))
    assert printed.split() == [b"oak_slab[type=top]", b"oak_slab[type=top]", b"grass"]


def test_finding_a_missions_world(world, tmp_path):
    mission = tmp_path / "mission.xml"
    for src in (str(world), "/home/someone/saves/My World/", "C:\\Malmo\\saves\\My World", "My World"):
        assert find_world(src, mission).samefile(world)
    assert find_world("elsewhere", mission, world) == world
    for src in ("/home/someone/Other", "", "x" * 5000):
        with pytest.raises(MalmazeError, match="--world"):
            find_world(src, mission)


def test_the_samples_of_real_worlds(real_data):
    tables = sorted(real_data.glob("worlds/*/blocks.tsv"))
    assert tables
    for table in tables:
        voxels = open_world(table.parent).voxels
        rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
        found = [voxels[int(row["x"]), int(row["y"]), int(row["z"])].name for row in rows]
        assert found == [row["block"] for row in rows]
