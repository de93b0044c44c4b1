"""The error for a fault in a world, which even a search may find."""


class GameError(ValueError):
    """A game that breaks a promise of `edsgym.Game` or `edsgym.State`."""
