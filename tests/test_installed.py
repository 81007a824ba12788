"""The package as a stranger gets it: in a clean environment, outside the checkout. These need a package index."""

import os
import shutil
import subprocess
import sys

import httpx
import pytest

import chasedsl
from helpers import ROOT, write

LITTER = shutil.ignore_patterns(".*", "__pycache__", "node_modules", "build", "dist")


class Environment:
    def __init__(self, folder):
        self.folder = folder
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
        self.bin = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")

    def pip(self, *args):
        python = shutil.which("python", path=self.bin)
        subprocess.run([sys.executable, "-m", "pip", "-q", "--python", python, *args], check=True, cwd=self.folder)

    def chase(self, *args):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PYTHONUTF8": "1"}
        return subprocess.run(
            [self.bin / "chase", *args], cwd=self.folder, env=environment, capture_output=True, encoding="utf-8"
        )


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("clean"))
    shutil.copytree(ROOT, environment.folder / "source", ignore=LITTER)
    environment.pip("wheel", "--no-deps", "./source")
    environment.pip("install", "--no-compile", *environment.folder.glob("*.whl"))
    return environment


def pickpocket():
    return chasedsl.transcript(chasedsl.run(chasedsl.load(ROOT / "scenarios/pickpocket.chase")))


def test_the_wheel_has_all_that_the_commands_need(clean):
    assert clean.chase("run", "pickpocket").stdout == pickpocket()
    for args in (
        ["sheet", "rooftops"],
        ["new", "--plugin", "tired"],
        ["new", "a", "--rules", "obstacles"],
        ["odds", "a"],
    ):
        assert (clean.chase(*args).stderr, args) == ("", args)


def test_the_wheel_serves_its_pages(clean):
    command = [clean.bin / "chase", "serve", "--no-browser", "--port", "0"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(clean.folder), "APPDATA": str(clean.folder)}
    with subprocess.Popen(command, cwd=clean.folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, key = next(row.strip() for row in server.stdout if "/#" in row).split("#")
            with httpx.Client(trust_env=False, timeout=60, headers={"authorization": f"Bearer {key[:-1]}"}) as client:
                assert "import" in client.get(f"{address}main.js").text
                assert client.post(f"{address}gm/copy", json=["rooftops"]).json() == "rooftops.chase"
        finally:
            server.terminate()


def test_the_example_plugin_builds_installs_and_runs(clean):
    script = clean.folder / "source/plugins/example/scenarios/last-gasp.chase"
    assert 'no variant "second-wind"' in clean.chase("test", script).stderr
    as_a_file = clean.chase("run", script, "--seed", "1", "--plugin", "source/plugins/example/second_wind.py").stdout
    clean.pip("install", "--no-deps", "./source/plugins/example")
    assert "1 passed" in clean.chase("test", script).stdout
    assert clean.chase("run", script, "--seed", "1").stdout == as_a_file
    assert "chasedsl-second-wind 0.1.0" in clean.chase("plugins").stdout
    assert clean.chase("run", "pickpocket").stdout == pickpocket()


def test_a_broken_installed_plugin_stops_only_the_scripts_that_name_it(clean):
    [site] = (clean.folder / "venv").rglob("site-packages")
    write(site / "wonky.py", "raise RuntimeError('wonky')")
    write(site / "wonky-1.dist-info/METADATA", "Name: wonky\nVersion: 1\n")
    write(site / "wonky-1.dist-info/entry_points.txt", "[chasedsl]\nwonky = wonky\n")
    assert clean.chase("run", "pickpocket").stdout == pickpocket()
    write(clean.folder / "typo.chase", "rules edge\npursuer A: dise 3\nprey B: dice 3")
    assert 'did you mean "dice"?' in clean.chase("check", "typo.chase").stderr
    write(clean.folder / "named.chase", "rules edge with wonky\npursuer A: dice 3\nprey B: dice 3")
    assert 'named.chase:1:17: error: the plugin "wonky" failed to load' in clean.chase("run", "named.chase").stderr
    assert ["wonky", "broken"] in [row.split() for row in clean.chase("plugins").stdout.splitlines()]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_it_installs_from_a_git_url(clean):
    source = clean.folder / "source"
    for args in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=x", "-c", "user.email=x@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "x"],
    ):
        subprocess.run(["git", *args], cwd=source, check=True, capture_output=True)
    clean.pip("install", "--no-deps", "--force-reinstall", f"git+{source.as_uri()}")
    assert clean.chase("run", "pickpocket").stdout == pickpocket()


def test_nothing_is_left_of_it_once_it_is_uninstalled(clean):
    clean.pip("install", "--no-deps", "--force-reinstall", *clean.folder.glob("chasedsl-*.whl"))
    assert clean.chase("run", "lantern-festival").returncode == 0
    parsers = list((clean.folder / "venv").rglob("*.parser"))
    assert [each.stat().st_size > 0 for each in parsers] == [True] * 3
    clean.pip("uninstall", "--yes", "chasedsl")
    assert list((clean.folder / "venv").rglob("chasedsl")) == []
