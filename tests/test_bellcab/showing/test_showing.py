"""Notebooks and figures."""

import re
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import bellcab
from bellcab.runs.moments import frames_of, snapshots_at
from bellcab.runs.scenario import problem_for
from bellcab.showing.heat import LIGHT_HEAT
from bellcab.solving.settings import SolverSettings

NAMES = {"<b>$x": {"$\\oops$": [(1.0, "end", 1.0, True)]}, "end": {}}


@pytest.mark.parametrize("name", ["taxi", "grid-4x3", "gambler", "car-rental", "city:30x30"])
def test_everything_prints_briefly(name):
    world = bellcab.load(name)
    solved = bellcab.solve(world)
    first = next(bellcab.run(world))
    for item in (world, solved, solved.snapshot, first, bellcab.check(solved.q, world)):
        assert repr(item).startswith(f"<{type(item).__name__}: ") and len(repr(item)) < 160
        assert len(str(item)) < 8_000 and item._repr_html_().startswith("<div><b>")


def test_str_is_what_the_command_prints(cli):
    printed = cli("solve", "lake")[1]
    assert str(bellcab.solve("lake")).splitlines()[1:] == printed.splitlines()[1:]


def test_html_has_the_heat_and_the_arrows(taxi):
    html = bellcab.solve(taxi)._repr_html_()
    assert re.search(f"background:{LIGHT_HEAT[-1]};color:#ffffff[^>]*>20.00<br>R D<", html)
    assert "5.21<br>R ↓" in html and "20.00" not in taxi._repr_html_()


def test_ties_do_not_displace_the_policys_own_action():
    solved = bellcab.solve("gambler")
    row = next(line for line in str(solved).splitlines() if line.split()[:1] == ["51"])
    assert int(row.split()[2]) == solved.policy[51] + 1 and row in solved._repr_html_()


def test_names_stay_text(tmp_path):
    solved = bellcab.solve(NAMES)
    assert "&lt;b&gt;$x" in solved._repr_html_() and "<b>$x" not in solved._repr_html_()
    ax = solved.plot(Figure().subplots())
    ax.figure.savefig(tmp_path / "names.png")
    assert ax.get_xticklabels()[0].get_text() == "<b>$x"


def test_a_plot_has_each_value_and_points_each_arrow_its_way():
    ax = bellcab.solve("grid-4x3").plot(Figure().subplots())
    assert {"0.812", "0.918", "0.705"} <= {text.get_text() for text in ax.texts}
    ways = {
        (round(x), round(y - 0.24)): (np.sign(u), np.sign(v))
        for arrows in ax.collections
        if hasattr(arrows, "U")
        for x, y, u, v in zip(arrows.X, arrows.Y, arrows.U, arrows.V, strict=True)
    }
    assert (ways[0, 0], ways[0, 2], ways[3, 2], len(ways)) == ((1, 0), (0, -1), (-1, 0), 9)


def test_moments_are_those_of_the_run(taxi):
    problem = problem_for(taxi, SolverSettings())
    shown = snapshots_at(problem, ["end", "3", "i1", "9999"])
    assert [now.sweeps for now in shown] == [492, 3, 203, 492] and shown[2].improvements == 1
    frames = frames_of(problem)
    assert frames[0].index == 0 and frames[-1].converged and 20 < len(frames) <= 40


@pytest.mark.parametrize(
    ("command", "magic"),
    [
        ("solve lake --out f.PNG", b"\x89PNG"),
        ("solve gambler --out f.pdf", b"%PDF"),
        ("solve car-rental --out f.svg", b"<?xml"),
        ("solve grid --policy uniform --at 0,2,end --out f.svg", b"sweep 2"),
        ("solve lake --method sarsa --episodes 9 --at 3 --out f.svg", b"episode 3"),
        ("compare lake --out f.svg", b"value iteration, synchronous"),
        ("compare grid --method sarsa --episodes 9 --out f.svg", b"Dyna-Q"),
    ],
)
def test_figures_are_written(command, magic, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli(*command.split())[::2] == (0, "")
    assert magic in (tmp_path / command.split()[-1]).read_bytes()


def test_a_film_has_a_frame_a_sweep_at_first(cli, tmp_path):
    cli("solve", "grid", "--method", "vi", "--sweep", "synchronous", "--out", tmp_path / "f.gif")
    with Image.open(tmp_path / "f.gif") as film:
        assert film.n_frames == 5


def test_refusals(cli, tmp_path, monkeypatch):
    assert "--out strip.png" in cli("solve", "--at", "1,2")[2]
    assert "'soon'" in cli("solve", "--at", "1,soon", "--out", tmp_path / "f.png")[2]
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, _, error = cli("solve", "--out", tmp_path / "f.png")
    assert (status, error) == (
        2,
        'bellcab: figures need matplotlib, the extra "figures": pip install matplotlib\n',
    )
    assert not [*tmp_path.iterdir()]


def test_a_policy_is_safe_to_count_with(taxi):
    solved = bellcab.solve(taxi)
    assert (solved.policy * 500).max() == (solved.snapshot.policy * 500).max() == 2500
