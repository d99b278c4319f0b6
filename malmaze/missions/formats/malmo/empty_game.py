"""A mission's blocks, played with no agent to disturb them."""

from ...engine.entities import Entity
from ...engine.game import Game
from ...engine.handlers import Handlers
from ...engine.mission import Mission, Senses
from ...engine.player import SPECTATOR
from ...world.area import Position
from ...world.blocks import Block


class EmptyGame(Game):
    """It notes which blocks change, and lets no liquid flow below `lowest`."""

    def __init__(self, mission: Mission, lowest: float):
        self.moved: dict[Position, None] = {}
        self._lowest = lowest
        super().__init__(
            mission._replace(
                handlers=Handlers((), ()),
                mode=SPECTATOR,
                entities=(),
                commands=(),
                senses=Senses(),
                cameras=(),
            )
        )

    def set_block(self, cell: Position, block: Block) -> None:
        if cell[1] >= self._lowest or not block.liquid:
            self.moved[cell] = None
            super().set_block(cell, block)

    def spawn(self, entity: Entity) -> None:
        if entity.block:  # an item that a current washes along may never rest
            super().spawn(entity)
