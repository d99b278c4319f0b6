import re
from pathlib import Path

import pytest
from mazes import level_text

import malmaze
from malmaze.missions import limits
from malmaze.missions.model.top_view import top_view

CLEAN = "S.#\n~1^\n..G\n"
TYPED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "indented": "".join(f"\t  {line}\n" for line in CLEAN.split()),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "blank lines": f"\n \n{CLEAN}\n\n",
    "lower case": CLEAN.lower(),
    "spaced": "\n".join(" ".join(line) for line in CLEAN.split()),
    "title": f"My maze\n=======\n\n{CLEAN}",
    "comments": f"# by Kim, 3 x 3\n// S is the start\n{CLEAN}# the end\n",
    **{
        f"cells between {mark!r}": "".join(mark.join(line) + "\n" for line in CLEAN.split())
        for mark in (",", ";", "\t", ", ")
    },
    "spreadsheet with margins": "Maze,,,,\n,,,,\n" + "".join(f",{','.join(row)},\n" for row in CLEAN.split()),
    "separator line": "sep=;\n" + "".join(";".join(row) + "\n" for row in CLEAN.split()),
    "no-break spaces": "\n".join("\u00a0".join(line) for line in CLEAN.split()),
}


@pytest.mark.parametrize("name", ["maze.txt", "MAZE.TXT", "maze.toml", "MAZE.TOML"])
@pytest.mark.parametrize("way", TYPED)
def test_a_map_as_people_type_it(way, name):
    text = TYPED[way]
    if name.lower().endswith("toml") and way != "separator line":
        text = "\ufeff" * text.startswith("\ufeff") + 'map = """\n' + text.lstrip("\ufeff") + '"""\n'
    Path(name).write_bytes(text.encode())
    assert top_view(malmaze.load(name)).rows == top_view(malmaze.load(text)).rows == CLEAN.split()


@pytest.mark.parametrize("between", ["", " ", ","])
def test_spaces_between_walls_are_floor(between):
    rows = ["#######", "#S  # #", "# # # #", "# #  G#", "#######"]
    maze = malmaze.load("".join(f"  {between.join(row)}\n" for row in rows))
    assert top_view(maze).rows == [row.replace(" ", ".") for row in rows]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..xy\nS..G", "line 1: unknown tile 'x' at [2, 0]"),
        ("XXXX\nS..G", "line 1: unknown tile 'X'"),
        ("A title\nS,..,G", "line 2: the cell '..' holds more than a tile"),
        ("S,,G", "a space is no tile"),
        ("S..\n\n..G", "line 2: a blank line inside the map"),
        ("...\n..G", "line 1: the map has no start"),
        ("S..\n.SG", "line 2: two starts, at [0, 0] and [1, 1]"),
        ("S..", "no goal"),
        ("S.~\n.~G", "line 2: no way from the start at [0, 0] to a goal: the one at [2, 1]"),
        ("S..\n.xG", "line 2: unknown tile 'x' at [1, 1]"),
        ("S..\n.G", "line 2: this row has 2 tiles and the first has 3"),
        ("S. ..G", "a space is no tile"),
        ("", "the map is empty"),
        ('map = "SG"\nmax_step = 5', "line 2: unknown key 'max_step'; did you mean 'max_steps'?"),
        (
            'map = "SG"\n[rewards]\ngoal = 5\nslip = 0.1',
            "line 4: unknown key 'slip' under [rewards]; move it above",
        ),
        ('map = "SG"\nactions = ["fly"]', "line 2: unknown action 'fly'"),
        ('map = "SG"\nslip = 2', "line 2: slip"),
        ('map = "SG"\n[rewards]\ngoal = nan', "line 3: rewards.goal"),
        ('map = "S..G"\nmax_steps = 2', "cannot be reached in max_steps = 2"),
        ('map = "SG', "not valid TOML"),
        (level_text(["S.#.", "...G"], zombies=[[(1, 0), (3, 0)]]), "through a wall at [2, 0]"),
        (level_text(["S.~.", "...G"], zombies=[[(1, 0), (3, 0)]]), "over lava at [2, 0]"),
        (level_text(["S...", "...G"], zombies=[[(1, 0), (2, 1)]]), "is a diagonal"),
        (level_text(["S...", "...G"], zombies=[[(1, 0), (9, 0)]]), "outside the map"),
        (
            level_text(
                ["S" + "." * 39, *["." * 40] * 9, "." * 39 + "G"],
                zombies=[[(0, z), (n, z)] for z, n in enumerate((7, 11, 13, 17, 19, 23), 1)],
            ),
            "the limit is 40,000,000",
        ),
        ("S" + "." * 3000 + "G", "the limit is 2,000"),
        ("\n".join(["." * 1500] * 800), "the limit is 1,100,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_place(text, message):
    Path("bad.toml").write_text(text)
    with pytest.raises(malmaze.MalmazeError, match="^bad.toml.*" + re.escape(message)):
        malmaze.load("bad.toml")


def test_utf16_and_a_mistyped_name_are_explained():
    Path("wide.txt").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(malmaze.MalmazeError, match="save it as plain text in UTF-8"):
        malmaze.load("wide.txt")
    with pytest.raises(malmaze.MalmazeError, match="did you mean level3"):
        malmaze.load("Level3")


@pytest.mark.parametrize(
    "text",
    [
        malmaze.generate(7),
        malmaze.export("level3"),
        malmaze.export("level3").replace("\n", ""),
        "S..G",
        "S . G\n",
        'map = "S.G"',
        'max_steps = 9\nmap = "S.G"  # from pond.txt',
    ],
    ids=lambda text: text[:12],
)
def test_text_is_trained_and_saved_like_the_file_that_holds_it(text):
    Path("level").write_text(text)
    training = malmaze.solve(text, out=True)
    saved = malmaze.read_folder(training.folder)
    assert training.history == saved.history == malmaze.solve("level").history
    assert re.fullmatch(r"maze-\w{8}", saved.level) and training.folder.name.startswith(saved.level)
    assert saved.level != malmaze.load(CLEAN).name


def test_mission_text_is_not_decoded_again_by_its_declaration():
    body = malmaze.export("level1").partition("<Mission")[2]
    text = '<?xml version="1.0" encoding="UTF-16"?>\n<Mission' + body.replace(
        'description="lava"', 'description="café"'
    )
    assert "café" in [rule.description for rule in malmaze.load(text).world.handlers.quits]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n.xG", ", line 2: unknown tile 'x'"),
        ("S.~\n.~G", ", line 2: no way from the start"),
        ('map = "SG', ".*not valid TOML"),
        ("<Mission>", ", line 1: not well-formed XML"),
        ("S.G\n" * 300, ": larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_text_is_named_with_its_place(monkeypatch, text, message):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(malmaze.MalmazeError, match="^<level text>" + message):
        malmaze.load(text)


@pytest.mark.parametrize(
    "path", ["pond.txt", "pond", "level3\n", "mazes\new.toml", "../SG", "s1.g", "slip=0.txt"]
)
def test_a_mistyped_path_is_not_taken_for_text(path):
    with pytest.raises(malmaze.MalmazeError, match="no such file or built-in level"):
        malmaze.load(path)


def test_a_file_comes_before_text_that_spells_its_name():
    Path("SG").write_text(CLEAN)
    assert top_view(malmaze.load("SG")).rows == CLEAN.split()


OWN_TILES = '''map = """
{}
"""
[tiles]
m = {{ block = "soul_sand", reward = -5 }}
W = {{ block = "water", reward = -30, ends = true }}
D = {{ block = "diamond_block", reward = 50, ends = true }}
_ = {{ block = "stone_slab", height = 1 }}
F = {{ block = "fence", height = 1 }}
"$" = {{ block = "gold_block", reward = 7 }}
'''


@pytest.mark.parametrize(
    ("rows", "best"),
    [("SmMG", 87), ("SWG\n...", 96), ("S.D", 48), ("S_1G", 97), ("SFG\n...", 96), ("S$$G", 111)],
)
def test_own_tiles_are_played_drawn_and_exported(rows, best):
    maze = malmaze.load(OWN_TILES.format(rows))
    assert malmaze.solve(maze).reward == malmaze.solve(malmaze.export(maze)).reward == best
    view = top_view(maze)
    assert view.rows == rows.replace("M", "m").split() and view.pixels().all(axis=2).any()


@pytest.mark.parametrize(
    ("tile", "message"),
    [
        ('W = { block = "watr" }', "line 3: unknown block 'watr'; did you mean 'water'?"),
        (
            'W = { block = "water", end = true }',
            "line 3: unknown key 'end' under [tiles]; did you mean 'ends'?",
        ),
        ("W = { reward = 1 }", "a tile has no block"),
        ('W = { block = "clay", height = 10 }', "line 3: tiles[...].height"),
        ('WW = { block = "clay" }', "line 3: the tile 'WW' is no single"),
        ('G = { block = "clay" }', "'G' is a built-in tile"),
        ('W = { block = "cobblestone", reward = 1 }', "are both cobblestone but act differently"),
    ],
)
def test_a_mistake_in_a_tile_is_named(tile, message):
    with pytest.raises(malmaze.MalmazeError, match=re.escape(message)):
        malmaze.load(f'map = "S.G"\n[tiles]\n{tile}')


@pytest.mark.parametrize(
    "text",
    [
        "###  # top wall\nS.G // the corridor\n###  <- bottom",
        "#,#,#\nS,,G\n#,#,#",
        "# my # maze\n###\nS.G\n###",
    ],
)
def test_comments_beside_rows_and_empty_cells_between_rows_of_walls(text):
    assert malmaze.load(text).world.level_map.rows == ["###", "S.G", "###"]


def test_a_first_row_with_words_after_it_is_not_taken_for_a_title():
    with pytest.raises(malmaze.MalmazeError, match="line 1"):
        malmaze.load("..~.. first row\nS...G")


def test_a_liquid_cannot_stand_on_the_floor():
    with pytest.raises(malmaze.MalmazeError, match=r"line 3: water .* would flow away"):
        malmaze.load('map = "SWG"\n[tiles]\nW = { block = "water", height = 1 }')


def test_messages_about_flags_name_the_cause():
    with pytest.raises(malmaze.MalmazeError, match="the area 0,0,1,1 holds no goal"):
        malmaze.load("level3", area="0,0,1,1")
    with pytest.raises(malmaze.MalmazeError, match=r"a way with --actions forward,jumpforward,turn$"):
        malmaze.load("level3", actions="forward,turn")


def test_toml_that_is_pasted_from_a_web_page():
    assert malmaze.load('```toml\nmap = "S.G"\nmax_steps\xa0=\xa07\n```\n').max_steps == 7


def test_a_tile_of_ones_own_is_not_called_a_trap():
    maze = malmaze.load('map = "Sm^G"\n[tiles]\nm = { block = "soul_sand", reward = -5 }')
    assert "trap -20, soul_sand -5" in malmaze.describe(maze)


def test_a_last_row_with_mistyped_tiles_is_not_taken_for_a_comment():
    with pytest.raises(malmaze.MalmazeError, match="line 3: unknown tile 'x'"):
        malmaze.load("#S.#\n#.G#\n#xo#")
