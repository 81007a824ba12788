from textwrap import dedent

import pytest

from helpers import write


@pytest.fixture
def plugin(folder):
    """Write a one-file plugin, and give back the list that `plugins=` takes."""

    def make(code, name="house"):
        return [write(f"{name}.py", "from chasedsl.plugin import *\n" + dedent(code))]

    return make
