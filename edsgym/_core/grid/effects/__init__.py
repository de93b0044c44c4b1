"""What happens when sprites meet, one module to a family."""
