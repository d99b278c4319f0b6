"""Results in pandas, which is no dependency."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..missions.errors import MalmazeError


def data_frame(rows: Iterable[Mapping[str, object]]) -> Any:
    try:
        import pandas
    except ImportError:
        raise MalmazeError("to_pandas needs pandas; run: pip install pandas") from None
    return pandas.DataFrame(list(rows))
