"""What a game is made of, and the plugins that bring one."""
