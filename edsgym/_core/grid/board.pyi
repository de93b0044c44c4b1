from typing import Self

class Board:
    def __new__(cls, plan: object) -> Self: ...
