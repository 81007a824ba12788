"""Writing scripts in an editor: the language server, and highlighting."""
