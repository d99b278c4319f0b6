"""A tkinter that shows nothing, for scripts that draw their progress on a machine with no display."""

import heapq
import time
import traceback
from collections.abc import Callable
from functools import cache
from itertools import count
from types import ModuleType
from typing import Any

_WIDGETS = (
    "Tk Toplevel Canvas Frame Label LabelFrame Button Checkbutton Radiobutton Entry Text Listbox Menu "
    "Message OptionMenu Scale Scrollbar Spinbox PanedWindow PhotoImage BitmapImage Widget Event"
)
_CONSTANTS = (
    "N S E W NE NW SE SW NS EW NSEW CENTER LEFT RIGHT TOP BOTTOM X Y BOTH NONE ALL END INSERT CURRENT "
    "FIRST LAST HORIZONTAL VERTICAL NORMAL DISABLED ACTIVE HIDDEN FLAT RAISED SUNKEN GROOVE RIDGE "
    "SOLID WORD CHAR ROUND ARC CHORD PIESLICE"
)
_PARTS = ("ttk", "font", "messagebox", "filedialog", "simpledialog", "scrolledtext")
_numbers = count(1)  # Tk numbers what is drawn and what is scheduled
_scheduled: list[tuple[float, int, Callable[..., object], tuple[object, ...]]] = []


class _Widget:
    """Takes every call. Only `after` does something, since a script's loop may be driven by it."""

    def __init__(self, *_: object, **options: object):
        self._options = options

    def __getattr__(self, name: str) -> Callable[..., int]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: next(_numbers)

    def __getitem__(self, option: str) -> object:
        return self._options.get(option, "")

    def __setitem__(self, option: str, value: object) -> None:
        self._options[option] = value

    def after(
        self, milliseconds: float, call: Callable[..., object] | None = None, *arguments: object
    ) -> int:
        number = next(_numbers)
        if call:
            heapq.heappush(_scheduled, (time.monotonic() + milliseconds / 1000, number, call, arguments))
        else:
            time.sleep(milliseconds / 1000)
        return number

    def after_cancel(self, number: int) -> None:
        _scheduled[:] = sorted(each for each in _scheduled if each[1] != number)

    def update(self) -> None:
        now = time.monotonic()
        while _scheduled and _scheduled[0][0] <= now:
            _, _, call, arguments = heapq.heappop(_scheduled)
            try:
                call(*arguments)
            except Exception:  # Tk shows it and goes on
                traceback.print_exc()

    def mainloop(self, *_: object) -> None:
        """No one can click, so it is over when nothing is scheduled."""
        while _scheduled:
            time.sleep(max(0, _scheduled[0][0] - time.monotonic()))
            self.update()

    def quit(self) -> None:
        _scheduled.clear()


class _Variable(_Widget):
    def __init__(self, master: object = None, value: object = "", name: object = None):
        self._value = value

    def get(self) -> object:
        return self._value

    def set(self, value: object) -> None:
        self._value = value


class _Part(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Widget


@cache
def hidden_tkinter() -> dict[str, ModuleType]:
    """The modules, by name."""
    names: dict[str, object] = {name: type(name, (_Widget,), {}) for name in _WIDGETS.split()}
    names |= {name: name.lower() for name in _CONSTANTS.split()}
    names |= {f"{kind}Var": _Variable for kind in ("String", "Int", "Double", "Boolean")}
    names |= {"YES": 1, "TRUE": 1, "NO": 0, "FALSE": 0, "mainloop": _Widget().mainloop}
    names["TclError"] = type("TclError", (Exception,), {})
    parts = {name: _Part(f"tkinter.{name}") for name in _PARTS}
    tkinter = _Part("tkinter")
    vars(tkinter).update(names | parts, __all__=list(names), __path__=[])
    return {module.__name__: module for module in (tkinter, _Part("PIL.ImageTk"), *parts.values())}
