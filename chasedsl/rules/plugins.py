"""Finding and importing plugins, and saying which one is at fault when Python code fails."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType, TracebackType

from msgspec import Struct

from chasedsl.problems import ChaseError, Problem, fault, file_fault
from chasedsl.text import inert, listed, plugin_key

GROUP = "chasedsl"
_DEBUG_HINT = "this is a fault in the plugin, not in your script; --debug shows its traceback"


class Plugin(Struct, frozen=True, eq=False):
    """An imported plugin. `entry` is None for a file that was named with `--plugin`."""

    name: str
    module: ModuleType
    entry: metadata.EntryPoint | None = None

    @property
    def version(self) -> str:
        return _about(self.entry.dist)[1] if self.entry and self.entry.dist else ""

    @property
    def package(self) -> str:
        return _about(self.entry.dist)[0] if self.entry and self.entry.dist else ""

    @property
    def file(self) -> str:
        return "" if self.entry else inert(Path(self.module.__file__ or "").name)

    @property
    def is_bundled(self) -> bool:
        return self.package == GROUP

    def owns(self, filename: str) -> bool:
        folders = getattr(self.module, "__path__", ())
        return filename == self.module.__file__ or any(Path(filename).is_relative_to(folder) for folder in folders)


@cache
def _about(distribution: metadata.Distribution) -> tuple[str, str]:
    found = distribution.metadata
    return found["Name"], found["Version"]


@cache
def installed() -> dict[str, list[metadata.EntryPoint]]:
    """The entry points by name. Nothing is imported, so a broken plugin harms only the scripts that name it."""
    found: dict[str, list[metadata.EntryPoint]] = {}
    for entry in sorted(metadata.entry_points(group=GROUP), key=lambda entry: entry.name):
        found.setdefault(plugin_key(entry.name), []).append(entry)
    return found


def load_installed(name: str) -> Plugin:
    entry, *others = installed()[plugin_key(name)]
    if others:
        owners = listed(each.dist.name if each.dist else each.value for each in (entry, *others))
        raise fault(f'the packages {owners} each have a plugin named "{name}"', hint="uninstall all but one")
    with _importing(name, None):
        module = entry.load()
    if not isinstance(module, ModuleType):
        raise fault(f'the plugin "{name}" must be a module, but its entry point is "{entry.value}"')
    return Plugin(plugin_key(name), module, entry)


def load_file(path: Path) -> Plugin:
    """Import a one-file plugin. Its name is the file's, with hyphens for underscores."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise file_fault(error, "read this plugin", path) from error
    module = ModuleType(f"chasedsl_local_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with _importing(path.stem, str(path)):
        exec(compile(source, str(path), "exec", dont_inherit=True), module.__dict__)
    return Plugin(plugin_key(path.stem), module)


@contextmanager
def _importing(name: str, path: str | None) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [line for filename, line in _frames(error.__traceback__) if filename == path]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
        message = f'the plugin "{name}" failed to load: {type(error).__name__}: {error}'
        raise _failure(message, f"{path}:{line}" if path and line else path, error) from error


def blame(error: BaseException, plugins: tuple[Plugin, ...], suspect: str = "") -> ChaseError | None:
    """The error to show for an exception that came through a plugin's code, or after `suspect` had its say."""
    said = f"{type(error).__name__}: {error}"
    frames, guests = list(_frames(error.__traceback__))[::-1], [each for each in plugins if not each.is_bundled]
    for among in (guests, plugins):
        for filename, line in frames:
            # A variant's file may lie inside its system's package, and is the closer match.
            owners = sorted((p for p in among if p.owns(filename)), key=lambda p: p.module.__file__ != filename)
            if owners:
                others = listed((f'"{each.name}"' for each in guests), "or") if owners[0].is_bundled else ""
                doubt = f", perhaps over something from {others}" if others else ""
                return _failure(f'the plugin "{owners[0].name}" failed{doubt}: {said}', f"{filename}:{line}", error)
    if suspect:
        return _failure(f'the plugin "{suspect}" failed: {said}', None, error)
    names = listed((f'"{each.name}"' for each in guests), "or")
    message = f"play failed, most likely over something from the plugin {names}: {said}"
    return _failure(message, guests[0].module.__file__, error) if guests else None


def _failure(message: str, place: str | None, error: BaseException) -> ChaseError:
    return ChaseError(Problem(message, place, _DEBUG_HINT, exception=error))


def _frames(trace: TracebackType | None) -> Iterator[tuple[str, int]]:
    while trace:
        yield trace.tb_frame.f_code.co_filename, trace.tb_lineno
        trace = trace.tb_next
