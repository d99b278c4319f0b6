"""Large tables in fewer bytes, with no change to any value."""

import numpy as np


def narrowed(table: np.ndarray) -> np.ndarray:
    """The table in the smallest type of its kind that holds it exactly. It is for reading, not for sums."""
    if table.dtype.kind == "f":
        single = table.astype(np.float32)
        return single if (single == table).all() else table
    least, most = int(table.min(initial=0)), int(table.max(initial=0))
    for dtype in (np.int8, np.int16, np.int32):
        if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max:
            return table.astype(dtype, copy=False)
    return table
