"""`pytest --chase DIR` collects scripts as tests. pytest imports this on every run, so the rest loads when used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chasedsl")
    group.addoption(
        "--chase", action="append", default=[], metavar="DIR", help="Test the .chase scripts in this folder."
    )
    group.addoption("--chase-plugin", action="append", default=[], metavar="FILE.py", help="Use this plugin file.")
    parser.addini("chase_paths", "Folders whose .chase scripts are tests, when pytest looks in them.", type="paths")
    parser.addini("chase_plugins", "Plugin files to use with them.", type="paths")


def _given(config: pytest.Config, option: str) -> list[Path]:
    return [(config.invocation_params.dir / each).resolve() for each in config.getoption(option)]


def pytest_configure(config: pytest.Config) -> None:
    for path in _given(config, "--chase"):
        if not path.exists():
            raise pytest.UsageError(f"--chase: there is no folder {path}")
        looked_in = [(config.invocation_params.dir / each).resolve() for each in config.args]
        if not any(path.is_relative_to(each) for each in looked_in):
            config.args.append(str(path))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".chase":
        return None
    folders = [*_given(parent.config, "--chase"), *(each.resolve() for each in parent.config.getini("chase_paths"))]
    wanted = parent.session.isinitpath(file_path) or any(map(file_path.resolve().is_relative_to, folders))
    return ScriptFile.from_parent(parent, path=file_path) if wanted else None


def _plugins(config: pytest.Config) -> list[Path]:
    return [*config.getini("chase_plugins"), *_given(config, "--chase-plugin")]


class ScriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScriptTest.from_parent(self, name=self.path.stem)


class ScriptTest(pytest.Item):
    """What `chase test` does with one script."""

    funcargs: ClassVar[dict[str, object]] = {}  # pytest-lsp, if installed, fails every test that lacks this

    def runtest(self) -> None:
        from chasedsl.problems import ChaseError
        from chasedsl.script.load import local_plugins
        from chasedsl.testing.verdict import Verdict, judge

        try:
            verdict = judge(self.path, local_plugins(_plugins(self.config)))
        except ChaseError as error:
            verdict = Verdict("failed", problems=error.problems)
        if verdict.outcome == "skipped":
            pytest.skip(verdict.says)
        if verdict.outcome == "failed":
            pytest.fail("\n".join([*map(str, verdict.problems), verdict.diff]).strip(), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        is_verdict = isinstance(excinfo.value, pytest.fail.Exception)
        return str(excinfo.value) if is_verdict else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name


@pytest.fixture
def chase_transcript(pytestconfig: pytest.Config) -> Callable[..., str]:
    """`chase_transcript(path)` is a script's transcript, the same on every run, to compare with a snapshot."""
    from chasedsl.script.load import load
    from chasedsl.testing.verdict import steady_transcript

    def transcript_of(
        path: str | PathLike[str], *, seed: int | None = None, plugins: Iterable[str | PathLike[str]] = ()
    ) -> str:
        return steady_transcript(load(path, [*_plugins(pytestconfig), *plugins]), seed)

    return transcript_of
