"""The compiled players of Territory."""
