"""Numbers as notebooks pass them, NumPy's among them, turned into Python's own."""

from math import isfinite
from numbers import Integral, Real
from typing import Any, overload

from ..agent.settings import Value
from ..missions.errors import MalmazeError


@overload
def whole_number(name: str, value: int) -> int: ...
@overload
def whole_number(name: str, value: None) -> None: ...
def whole_number(name: str, value: Any) -> int | None:
    number = _scalar(name, value)
    if number is None:
        return None
    if not isinstance(number, Integral) and not float(number).is_integer():
        raise MalmazeError(f"{name} is {value}; give a whole number")
    return int(number)


def real_number(name: str, value: Any) -> float | None:
    number = _scalar(name, value)
    if number is None:
        return None
    # By way of its digits, NumPy's float32(0.1) is 0.1 and not 0.10000000149.
    return float(str(number) if hasattr(number, "dtype") else number)


def setting_value(name: str, value: Any) -> Value:
    """As JSON can hold it."""
    if getattr(value, "ndim", None) == 0:
        value = real_number(name, value) if value.dtype.kind == "f" else value.item()
    if not isinstance(value, Value) or (isinstance(value, float) and not isfinite(value)):
        raise MalmazeError(f"{name} is {value!r:.40}; give one finite number, a word, True or False")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise MalmazeError(f"{name} is too large")
    return value


def _scalar(name: str, value: Any) -> Any:
    number = value[()] if getattr(value, "ndim", None) == 0 else value  # an array that is one number
    if number is not None and not isinstance(number, Real):
        raise MalmazeError(f"{name} is {value!r:.40}; give one number")
    return number
