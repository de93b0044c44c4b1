"""The tennis engine. Lengths are in metres and times in seconds."""
