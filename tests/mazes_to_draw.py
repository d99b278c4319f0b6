"""Small mazes that have something to show."""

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
