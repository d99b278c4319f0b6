"""A level's table of tiles, the built-in ones and its own, and the Malmo handlers that they amount to."""

from collections.abc import Mapping

from ..engine.handlers import EACH_LANDING, ONCE_ONLY, ONCE_PER_BLOCK, BlockMatch, Handlers, Quit, Reward
from ..model.tiles import GOAL_TILE, LAVA, TILES, TRAP, Tile
from ..world.blocks import AIR, BARRIER, BLOCK_TYPES, Block
from .level_options import LevelOptions, OptionsText, OwnTile
from .map_text import SEPARATORS


def tiles_of(options: LevelOptions, toml: OptionsText) -> dict[str, Tile]:
    tiles, rewards = dict(TILES), options.rewards
    for letter, reward in {GOAL_TILE: rewards.goal, LAVA: rewards.lava, TRAP: rewards.trap}.items():
        tiles[letter] = tiles[letter]._replace(reward=reward)
    for letter, own in options.tiles.items():
        if len(letter) != 1 or not "!" <= letter <= "~" or letter in SEPARATORS:
            raise toml.mistake(
                letter, f"the tile {letter[:20]!r} is no single ASCII letter or sign, such as W"
            )
        if letter in TILES:
            raise toml.mistake("tiles", f"{letter!r} is a built-in tile; choose another letter for your own")
        tile = _own_tile(own, toml)
        # Malmo's handlers go by the block, so they cannot tell two tiles of the same block apart.
        for other_letter, other in tiles.items():
            if other.block.matched_as == tile.block.matched_as and _effect(other) != _effect(tile):
                cause = f"{letter!r} and {other_letter!r} are both {tile.block.name} but act differently"
                raise toml.mistake(own.block, f"{cause}; choose another block")
        if tile.block in (AIR, BARRIER) and (tile.reward or tile.ends):
            raise toml.mistake(own.block, f"{own.block} is all around the map, so it cannot pay or terminate")
        tiles[letter] = tile
    return tiles


def _own_tile(own: OwnTile, toml: OptionsText) -> Tile:
    name = own.block.strip().lower().removeprefix("minecraft:").replace(" ", "_")
    if name not in BLOCK_TYPES:
        raise toml.unknown("block", own.block, list(BLOCK_TYPES))
    block, gains = Block(name), own.reward > 0
    if block.liquid and own.height:
        raise toml.mistake(own.block, f"{name} that stands on the floor would flow away; give it no height")
    once = not own.ends and (gains if own.once is None else own.once)
    colour = "#" + bytes(block.rgb).hex()
    return Tile(name, colour, block, own.height, own.reward, own.ends, is_goal=own.ends and gains, once=once)


def _effect(tile: Tile) -> tuple[float, bool, bool]:
    return tile.reward, tile.ends, tile.once


def handlers_of(tiles: Mapping[str, Tile], goal_line: int) -> Handlers:
    rewards: list[Reward] = []
    quits: list[Quit] = []
    by_block = {tile.block.matched_as: (letter, tile) for letter, tile in reversed(list(tiles.items()))}
    for letter, tile in tiles.items():
        if by_block[tile.block.matched_as][0] != letter:
            continue  # the first tile of each block speaks for the rest
        match = BlockMatch((tile.block.name,))
        if tile.reward or letter in (GOAL_TILE, LAVA, TRAP):
            behaviour = ONCE_ONLY if tile.ends else ONCE_PER_BLOCK if tile.once else EACH_LANDING
            rewards.append(Reward(match, tile.reward, behaviour, number=len(rewards)))
        if tile.ends:
            quits.append(Quit(match, tile.meaning, tile.is_goal, goal_line if tile.is_goal else None))
    return Handlers(tuple(rewards), tuple(quits))
