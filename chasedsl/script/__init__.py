"""From a script's text to a checked scenario."""
