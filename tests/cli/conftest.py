import json
import shlex

import pytest

from highlit import demo
from highlit.cli import main


class Shell:
    """Runs `highlit` in this process, in a folder that holds the demo's files."""

    def __init__(self, capsys):
        self.capsys = capsys

    def __call__(self, line):
        status, output, errors = self.run(line)
        assert (status, errors) == (0, "")
        return output

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refuses(self, line):
        """The one line that the command fails with."""
        status, output, errors = self.run(line)
        assert status != 0
        assert (output, errors.count("\n")) == ("", 1)
        return errors

    def run(self, line):
        status = main(shlex.split(line))
        return status, *self.capsys.readouterr()


@pytest.fixture
def highlit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    demo.write(".")
    return Shell(capsys)


@pytest.fixture
def review(highlit):
    """`r.highlit`: the demo's abstracts, undecided."""
    demo.create("r.highlit").close()
    return highlit
