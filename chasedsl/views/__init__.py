"""Showing a chase to people. Nothing here knows a game."""
