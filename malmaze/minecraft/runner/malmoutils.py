"""The helpers that Malmo's samples import under this name."""

import io
import os
import sys

from ..binding import AgentHost, MissionRecordSpec

_FRAMES_PER_SECOND, _BIT_RATE = 24, 2_000_000


def fix_print() -> None:
    """Show each line at once, also through a pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)


def parse_command_line(agent_host: AgentHost, argv: list[str] | None = None) -> None:
    agent_host.addOptionalStringArgument("recording_dir,r", "the folder for records of the missions", "")
    agent_host.addOptionalFlag("record_video,v", "record video too")
    try:
        agent_host.parse(sys.argv if argv is None else argv)
    except RuntimeError as error:
        print(f"ERROR: {error}\n{agent_host.getUsage()}")
        sys.exit(1)
    if agent_host.receivedArgument("help"):
        print(agent_host.getUsage())
        sys.exit(0)


def get_video_xml(agent_host: AgentHost) -> str:
    if agent_host.receivedArgument("record_video"):
        return "<VideoProducer><Width>860</Width><Height>480</Height></VideoProducer>"
    return ""


def get_recordings_directory(agent_host: AgentHost) -> str:
    """Empty if no records are wanted."""
    folder = agent_host.getStringArgument("recording_dir")
    if folder:
        if agent_host.receivedArgument("test"):
            folder = os.path.join(os.environ.get("MALMO_TEST_RECORDINGS_PATH", ""), folder)
        os.makedirs(folder, exist_ok=True)
    return folder


def get_default_recording_object(agent_host: AgentHost, filename: str) -> MissionRecordSpec:
    record = MissionRecordSpec()
    if folder := get_recordings_directory(agent_host):
        record.setDestination(f"{folder}/{filename}.tgz")
        record.recordCommands()
        record.recordObservations()
        record.recordRewards()
        if agent_host.receivedArgument("record_video"):
            record.recordMP4(_FRAMES_PER_SECOND, _BIT_RATE)
    return record
