"""Where a mission's news gathers until the script polls. The engine and a live client both deliver here."""

from dataclasses import replace
from threading import Condition

from .constants import ObservationsPolicy, RewardsPolicy, VideoPolicy
from .records import Record
from .world_state import (
    Rewards,
    TimestampedReward,
    TimestampedString,
    TimestampedVideoFrame,
    WorldState,
    spell_rewards,
)


class Inbox:
    """Its users hold `changed`, since a script may have threads. Times are in nanoseconds."""

    def __init__(self) -> None:
        self.changed = Condition()
        self.observations_policy = ObservationsPolicy.LATEST_OBSERVATION_ONLY
        self.rewards_policy = RewardsPolicy.SUM_REWARDS
        self.video_policy = VideoPolicy.LATEST_FRAME_ONLY
        self.open(None)

    def open(self, record: Record | None) -> None:
        self.state, self.record = WorldState(), record
        self.total_reward = 0.0

    def take(self) -> WorldState:
        state = self.state
        self.state = WorldState(state.has_mission_begun, state.is_mission_running)
        return state

    def peek(self) -> WorldState:
        state = self.state
        return replace(
            state,
            observations=state.observations.copy(),
            rewards=state.rewards.copy(),
            video_frames=state.video_frames.copy(),
            mission_control_messages=state.mission_control_messages.copy(),
            errors=state.errors.copy(),
        )

    def begin(self, time: int, mission_init: str) -> None:
        self.state.has_mission_begun = self.state.is_mission_running = True
        self.state.mission_control_messages.append(TimestampedString(time, mission_init))
        if self.record:
            self.record.add_file("missionInit.xml", mission_init)

    def add_observation(self, time: int, text: str) -> None:
        state, observation = self.state, TimestampedString(time, text)
        if self.observations_policy == ObservationsPolicy.LATEST_OBSERVATION_ONLY:
            state.observations.clear()
        state.observations.append(observation)
        state.number_of_observations_since_last_state += 1
        if self.record:
            self.record.add_line("observations", observation)

    def add_rewards(self, time: int, values: Rewards) -> None:
        self.total_reward += sum(values.values())
        if self.record:
            self.record.add_line("rewards", TimestampedString(time, spell_rewards(values)))
        rewards = self.state.rewards
        if self.rewards_policy == RewardsPolicy.SUM_REWARDS and rewards:
            earlier = rewards[0]._values
            values = earlier | {key: earlier.get(key, 0) + value for key, value in values.items()}
        if self.rewards_policy != RewardsPolicy.KEEP_ALL_REWARDS:
            rewards.clear()
        rewards.append(TimestampedReward(time, values))
        self.state.number_of_rewards_since_last_state += 1

    def add_frame(self, frame: TimestampedVideoFrame) -> None:
        if self.video_policy == VideoPolicy.LATEST_FRAME_ONLY:
            self.state.video_frames.clear()
        self.state.video_frames.append(frame)
        self.state.number_of_video_frames_since_last_state += 1
        if self.record:
            self.record.add_frame(frame)

    def add_error(self, time: int, text: str) -> None:
        self.state.errors.append(TimestampedString(time, text))

    def end(self, time: int, mission_ended: str | None) -> None:
        """A mission that was broken off has no message."""
        self.state.is_mission_running = False
        if mission_ended:
            self.state.mission_control_messages.append(TimestampedString(time, mission_ended))
        record, self.record = self.record, None
        if record:
            if mission_ended:
                record.add_file("missionEnded.xml", mission_ended)
            record.close()
