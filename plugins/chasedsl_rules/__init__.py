"""The bundled rule systems and their variants. They use only `chasedsl.plugin`, as anyone else's would."""
