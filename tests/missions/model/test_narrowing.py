import numpy as np
import pytest

from malmaze.missions.model.narrowing import narrowed


@pytest.mark.parametrize(
    ("values", "size"),
    [([-128, 127], 1), ([128], 2), ([-32_769], 4), ([2**31], 8), ([-1.0, 0.5], 4), ([-1.0, 0.1], 8), ([], 4)],
)
def test_a_table_is_narrowed_only_as_far_as_its_values_allow(values, size):
    table = narrowed(np.array(values))
    assert (table.tolist(), table.itemsize) == (values, size)
