"""The first line of a log."""

from msgspec import Struct, field

from chasedsl.history.events import Entry
from chasedsl.syntax.files import Stored
from chasedsl.text import shell_word

FORMAT = "chasedsl-log"
VERSION = 3


class PluginUsed(Struct, frozen=True, omit_defaults=True):
    """A `local` plugin was a `--plugin` file. A log has the `file`'s name, and never says where to load it from."""

    name: str
    version: str
    local: bool
    file: str = ""

    @property
    def argument(self) -> str:
        return shell_word(self.file or f"{self.name.replace('-', '_')}.py")


class Carried(Struct, frozen=True, omit_defaults=True):
    """A condition, or a value as it was at the `first` and the `last` of the earlier chase."""

    actor: str
    name: str
    first: int | None = None
    last: int = 0
    secret: bool = False


class Header(Entry, frozen=True):
    """The first line. `files` is the script, then its includes; a players' view has none.

    `folder` is the script's, if it was given as a relative path. `lines` is how many follow, if the log was written
    in one piece. `routes` has, by round, a scene that everyone went to whatever their own actions said.
    `game` tells a live game from any other that has had its name. A game that goes on in a newer format has a second
    header at that point, and `began_as` the older one.
    """

    format: str
    version: int
    product: str
    plugins: tuple[PluginUsed, ...] = ()
    seed: int | None = None
    files: tuple[Stored, ...] = ()
    carried: tuple[Carried, ...] = ()
    live: bool = False
    folder: str = ""
    lines: int = 0
    game: str = ""
    began_as: int = 0
    routes: dict[int, str] = field(default_factory=dict)
