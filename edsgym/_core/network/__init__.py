"""Small networks, run without Torch or the GIL."""
