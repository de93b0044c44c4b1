"""The compiled engines and planners. Nothing here knows of Gymnasium, files or drawing."""
