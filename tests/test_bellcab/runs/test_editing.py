"""Edits: what is saved opens as the same world, and a run that goes on ends where it should."""

from collections import deque
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bellcab
from bellcab.runs.resuming import resumed
from bellcab.runs.scenario import problem_for
from bellcab.solving.settings import SolverSettings
from bellcab.worlds.drafts import ROW, Cell, TileDraft, draft_of
from bellcab.worlds.identity import fingerprint
from bellcab.worlds.variations import former_states, with_map, with_options, world_text

JUMPS = 'map = "S A w\\n. c a\\n~ . 2"\n[tiles]\nA.jump="2"\na={}\nc.reward=-2\nw.wind="left 2"\n'
WORLDS = {name: bellcab.load(name) for name in ("lake", "grid", "grid-4x3", "city:3x3:3", JUMPS)}
WORLDS["fickle"] = bellcab.load("city:3x2:2", fickle_passenger=True, is_rainy=True)
EDITS = st.lists(st.tuples(*[st.integers(0, 11)] * 3), max_size=12)


def edited(draft, edits):
    for kind, row, column in edits:
        cell = Cell(row % draft.cells.shape[0], column % draft.cells.shape[1])
        with suppress(bellcab.InputError):
            if kind < 7:
                draft = draft.painted(cell, draft.BRUSHES[kind % len(draft.BRUSHES)])
            elif kind < 11:
                change = draft.with_line if kind < 9 else draft.without_line
                draft = change(kind % 2, cell[kind % 2])
            elif isinstance(draft, TileDraft):
                draft = draft.with_exit(cell, (row - column) / 3)
    return draft


@settings(max_examples=150)
@given(st.sampled_from(list(WORLDS)), EDITS)
def test_any_edits_saved_and_opened_again_give_the_same_world(tmp_path_factory, name, edits):
    draft = edited(draft_of(WORLDS[name]), edits)
    world, path = with_map(WORLDS[name], draft, {}), tmp_path_factory.mktemp("maps") / "map.toml"
    path.write_text(world_text(draft, world.options, 0.75), "utf-8")
    again = bellcab.load(path)
    assert (fingerprint(again), again.gamma) == (fingerprint(world), 0.75)
    assert draft_of(again).drawn() == draft.drawn()
    assert again.layout.tiles.shape == draft.cells.shape


@pytest.mark.parametrize("name", ["taxi", "taxi-rain", "lake", "lake8", "grid", "grid-4x3"])
def test_a_map_that_is_not_changed_gives_the_same_model(name):
    world = bellcab.load(name)
    assert fingerprint(with_map(world, draft_of(world), {})) == fingerprint(world)


@pytest.mark.parametrize(
    ("name", "options"),
    [("taxi", {"is_rainy": True, "rainy_probability": 0.6}), ("lake8", {"success_rate": 0.9})],
)
def test_other_options_give_gymnasiums_model(name, options):
    ours, theirs = with_options(bellcab.load(name), options), bellcab.load(name, **options)
    assert (fingerprint(ours), ours.title, ours.spec) == (
        fingerprint(theirs),
        theirs.title,
        theirs.spec,
    )


@settings(max_examples=120)
@given(
    st.sampled_from(list(WORLDS)), EDITS, st.sampled_from([0.9, 1]), st.sampled_from(["pi", "vi"])
)
def test_a_run_that_goes_on_ends_at_the_values_of_a_fresh_one(name, edits, gamma, method):
    old, before = WORLDS[name], draft_of(WORLDS[name])
    after = edited(before, edits)
    new = with_map(old, after, {})
    problem = problem_for(new, SolverSettings(method, gamma, theta=1e-9))
    last = bellcab.solve(old, gamma=gamma).snapshot
    start = resumed(problem, last, former_states(old, before, new, after))
    [end] = deque(problem.method.steps(problem, start), maxlen=1)
    assert end.values == pytest.approx(problem.optimum.values, abs=1e-5)


def test_a_lake_that_is_cut_off_does_not_keep_its_old_values_at_gamma_1():
    old, before = WORLDS["lake"], draft_of(WORLDS["lake"])
    after = before.painted(Cell(3, 2), "wall")
    problem = problem_for(with_map(old, after, {}), SolverSettings("vi", 1))
    start = resumed(problem, bellcab.solve(old, gamma=1).snapshot, np.arange(16))
    assert not list(problem.method.steps(problem, start))[-1].values.any()


def test_states_are_followed_when_a_row_comes_and_the_stands_are_renumbered():
    old, before = bellcab.load("taxi"), draft_of(bellcab.load("taxi"))
    after = before.with_line(ROW, 0).painted(Cell(0, 2), "stand")
    new = with_map(old, after, {})
    former = former_states(old, before, new, after)
    assert sorted(former[former >= 0]) == list(range(500))
    assert new.describe(int(np.argmax(former == 328))) == "row 4, column 1, Y to R"
    assert old.describe(328) == "row 3, column 1, Y to R"
