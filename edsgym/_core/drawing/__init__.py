"""What level generators draw with."""
