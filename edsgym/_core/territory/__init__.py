"""The engine of Territory, a strategy game on a hexagonal map."""
