"""Small mazes that have something to show, and a quick report."""

from unittest.mock import patch

import malmaze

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


def report_without_figures(*sources, **keywords):
    """Figures take nine tenths of a report's time, and most tests look at the rest."""
    with patch("malmaze.analysis.report.training_pictures", return_value=[]):
        return malmaze.report(*sources, **keywords)
