"""malmaze's own AgentHost, read on the caller's thread so that no poll has to sleep."""

from typing import Any

from .. import binding
from ..binding.client_end import ClientEnd
from ..wire import Address
from .relay import Driver, news_in


class OwnHost(Driver):
    def __init__(self, address: Address):
        super().__init__(binding)
        self._end = ClientEnd(address, reads_in_a_thread=False)

    def await_news(self, dimensions: list[int], seconds: float) -> list[Any]:
        self.agent_host._link.read(seconds)
        return news_in(self.agent_host._inbox.take(), dimensions)

    def leave(self) -> None:
        if self.agent_host:
            self.agent_host._leave()
            self.agent_host._inbox.open(None)

    def _new_agent_host(self) -> binding.AgentHost:
        return binding.AgentHost(self._end)
