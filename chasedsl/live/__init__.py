"""Live play. What the GM types is written into a copy of the script, which is then played again from the start.

So undo is dropping a line, resuming is reading the lines back, and the exported record is the very script that was
being played.
"""
