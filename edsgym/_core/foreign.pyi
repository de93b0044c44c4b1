from typing import Self

from edsgym._core.model import Model

class ForeignModel(Model):
    def __new__(cls, game: object, action_count: int) -> Self: ...
