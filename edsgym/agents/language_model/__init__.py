"""A language model as a player of any world, through text."""
