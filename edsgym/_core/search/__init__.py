"""Planners and heuristics, written against the forward-model interface alone."""
