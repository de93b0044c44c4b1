"""Council's voices, and the numbers that they play by."""
