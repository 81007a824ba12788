"""`chase serve`: one more client of the loader, the live game and the odds. It holds no rule, and knows no game."""
