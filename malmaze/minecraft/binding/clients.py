"""The Minecraft clients that a script offers for its missions."""

from dataclasses import dataclass

from ..wire import DEFAULT_PORT


@dataclass(frozen=True)
class ClientInfo:
    ip_address: str = ""
    control_port: int = DEFAULT_PORT
    command_port: int = 0

    def __str__(self) -> str:
        return f"ClientInfo: {self.ip_address}:{self.control_port}:{self.command_port}"


ClientInfoVector = list[ClientInfo]


class ClientPool:
    def __init__(self) -> None:
        self.clients: ClientInfoVector = []

    def add(self, client: ClientInfo) -> None:
        self.clients.append(client)

    def __str__(self) -> str:
        lines = "".join(f"\n    {client}" for client in self.clients)
        return f"ClientPool:{lines}" if lines else "ClientPool (empty)"
