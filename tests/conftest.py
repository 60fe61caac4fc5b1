from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import bellcab

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1500)
settings.load_profile("quick")
pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def inputs():
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def taxi():
    return bellcab.load("taxi")


@pytest.fixture
def cli(capsys):
    """Run the command line; returns the exit status, stdout and stderr."""
    from bellcab_tui.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def progress_file(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own."""
    monkeypatch.setenv("BELLCAB_DATA", str(folder := tmp_path_factory.mktemp("data")))
    return folder / "progress.json"


@pytest.fixture(autouse=True)
def full_colour(monkeypatch):
    """Whatever terminal the tests are run from."""
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")
    for name in ("NO_COLOR", "TEXTUAL_THEME"):
        monkeypatch.delenv(name, raising=False)
