"""The grid engine: one interpreter for the tables that `edsgym.vgdl` compiles from rules."""
