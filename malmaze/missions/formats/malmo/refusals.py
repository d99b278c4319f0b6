"""What the engine plays, but a model that goes by whole actions and one reward cannot hold."""

from ... import limits
from ...engine.handlers import DISCARDING
from ...engine.mission import Mission
from ...engine.mobs import MOB_TYPES
from ...engine.player import SPECTATOR
from ...errors import MalmazeError, located
from ...model.commands import MOVEMENT
from .agent_handlers import READ_TAGS

# Those that the model plays, or that no action of a maze sets off. The engine's others are refused.
_MODELLED_TAGS = (
    *("RewardForTouchingBlockType", "RewardForReachingPosition", "RewardForMissionEnd"),
    *("RewardForCollectingItem", "RewardForDiscardingItem", "RewardForPossessingItem"),
    *("RewardForSendingCommand", "RewardForSendingMatchingChatMessage"),
    *("AgentQuitFromTouchingBlockType", "AgentQuitFromReachingPosition", "AgentQuitFromTimeUp"),
    *("AgentQuitFromReachingCommandQuota", "AgentQuitFromCollectingItem", "AgentQuitFromPossessingItem"),
)


def require_modelled(mission: Mission) -> None:
    def refusal(line: int | None, message: str) -> MalmazeError:
        return MalmazeError(located(mission.file, line, message))

    handlers, lines = mission.handlers, mission.lines
    try:
        columns = mission.scenery.arena.width * mission.scenery.arena.depth
        hint = "keep the start, the markers and the drawing closer together"
        limits.require_within(columns, limits.ARENA_COLUMNS, "columns in the arena", hint)
    except MalmazeError as error:
        raise refusal(lines["Placement"], str(error)) from None
    if any(each.tag == MOVEMENT and each.takes_turns for each in mission.commands):
        raise refusal(lines.get("TurnBasedCommands"), "TurnBasedCommands cannot be learned; remove it")
    if mission.mode == SPECTATOR:
        raise refusal(lines.get("AgentSection"), "a Spectator passes through blocks; use Survival")
    for spawn in mission.entities:
        if spawn.kind in MOB_TYPES and MOB_TYPES[spawn.kind].is_hostile:
            raise refusal(
                spawn.line, f"DrawEntity: a {spawn.kind} acts by itself and is not simulated; remove it"
            )
    if handlers.clock_reward:
        cause = "an action has no fixed length in ticks; charge for it with RewardForSendingCommand"
        raise refusal(lines.get("RewardForTimeTaken"), f"RewardForTimeTaken: {cause}")
    for tag in READ_TAGS:
        if tag in lines and tag not in _MODELLED_TAGS:
            raise refusal(lines[tag], f"{tag} cannot be learned; remove it, or play it with malmaze run")

    paying = [each for each in handlers.rewards if each.amount]
    dimensions = {each.dimension for each in paying}
    dimensions |= {each.dimension for each in handlers.command_rewards if each.amount and not each.chat}
    dimensions |= {
        each.dimension for each in handlers.item_rewards if each.amount and each.occasion != DISCARDING
    }
    if handlers.end_rewards and handlers.end_dimension is not None:
        dimensions.add(handlers.end_dimension)
    if len(dimensions) > 1:
        line = paying[-1].line if paying else lines.get("RewardForMissionEnd")
        raise refusal(line, "rewards in several dimensions have no one best route; use one dimension")
