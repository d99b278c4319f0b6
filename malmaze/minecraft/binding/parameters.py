"""Malmo's ParameterSet: a tree of texts, in which a dot separates the levels of a key."""

import json
from typing import Any


class ParameterSet:
    def __init__(self, text: str = "{}"):
        try:
            self._tree: dict[str, Any] = json.loads(text, parse_int=str, parse_float=str)
        except ValueError as error:
            raise RuntimeError(f"the parameters are not JSON ({error})") from None

    def toJson(self) -> str:
        return json.dumps(self._tree, separators=(",", ":")) + "\n"

    def set(self, key: str, value: str) -> None:
        *parents, name = key.split(".")
        branch = self._tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[name] = value

    def get(self, key: str) -> str:
        found: Any = self._tree
        for name in key.split("."):
            if not isinstance(found, dict) or name not in found:
                raise RuntimeError(f"No such node ({key})")
            found = found[name]
        return found if isinstance(found, str) else json.dumps(found)

    def setInt(self, key: str, value: int) -> None:
        self.set(key, str(value))

    def getInt(self, key: str) -> int:
        return int(self.get(key))

    def setDouble(self, key: str, value: float) -> None:
        self.set(key, str(value))

    def getDouble(self, key: str) -> float:
        return float(self.get(key))

    def setBool(self, key: str, value: bool) -> None:
        self.set(key, "true" if value else "false")

    def getBool(self, key: str) -> bool:
        return self.get(key) in ("true", "1")
