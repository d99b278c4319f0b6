"""ChatCommands: what the agent says, and Minecraft's own commands that start with a slash."""

from collections.abc import Callable
from functools import partial

from ..state import State
from . import chat_entities, chat_world
from .arguments import Rejected

_LONGEST = 256  # Minecraft cuts a message there
_SIMULATED: dict[str, Callable[[State, list[str]], None]] = {
    "setblock": chat_world.setblock,
    "fill": chat_world.fill,
    "clone": chat_world.clone,
    "time": chat_world.time,
    "gamerule": chat_world.gamerule,
    "setworldspawn": chat_world.setworldspawn,
    "tp": chat_entities.tp,
    "teleport": chat_entities.teleport,
    "kill": chat_entities.kill,
    "summon": chat_entities.summon,
    "give": chat_entities.give,
    "clear": chat_entities.clear,
    "replaceitem": chat_entities.replaceitem,
    "gamemode": chat_entities.gamemode,
    "difficulty": chat_entities.difficulty,
    "effect": chat_entities.effect,
    "xp": chat_entities.xp,
}
_OF_NO_BEARING = (
    *("weather", "toggledownfall", "particle", "playsound", "stopsound", "achievement", "defaultgamemode"),
    *("title", "tellraw", "tell", "msg", "w", "help", "seed", "spawnpoint"),
)


def chat(state: State, text: str) -> bool:
    state.server_work.append(partial(_hear, state, text[:_LONGEST].strip()))
    return True


def _hear(state: State, text: str) -> None:
    speaker = state.mission.agent_name
    name, *words = text.removeprefix("/").split() or [""]
    if not text.startswith("/"):
        _say(state, f"<{speaker}> {' '.join(text.split())}")
    elif name == "say":
        _say(state, f"[{speaker}] {' '.join(words)}")
    elif name == "me":
        _say(state, f"* {speaker} {' '.join(words)}")
    elif name in _SIMULATED or name in _OF_NO_BEARING:
        if "Chat" in state.mission.senses.kinds:
            state.note(f"Minecraft's answer to /{name} is left out of the Chat observation.")
        try:
            if name in _SIMULATED:
                _SIMULATED[name](state, words)
        except Rejected as reason:
            state.note(f"The chat command {text[:80]!r} does nothing, as in Minecraft: {reason}.")
    else:
        raise state.lacks(f"the chat command /{name[:30]}", "ChatCommands")


def _say(state: State, message: str) -> None:
    if "Chat" in state.mission.senses.kinds:
        state.chat.append(message)
