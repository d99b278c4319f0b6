"""Small mazes that have something to show."""

from pathlib import Path

HEADINGS_AND_PRIZES = '''
actions = ["forward", "turn"]
map = """
S.P.#
##.##
..P..
##G##
"""

[tiles.P]
block = "gold_block"
reward = 30
'''
FALL = Path(__file__).parent / "cases" / "deep-fall.xml"
