import numpy as np
import pytest

import bellcab
from bellcab.runs.varying import Range, vary


def found(world, text, gamma=None):
    world = bellcab.load(world)
    return vary(world, gamma or world.gamma, Range.parse(text))


def test_russell_and_norvigs_grid_has_the_eight_known_breakpoints():
    known = [-1.6497, -1.5643, -0.7311, -0.4526, -0.0850, -0.0448, -0.0274, -0.0221]
    variation = found("grid-4x3", "step_reward=-2:-0.005")
    assert variation.breakpoints == pytest.approx(known, abs=1e-4)
    assert all(stretch.changed.any() for stretch in variation.stretches[1:])


def test_gamma_turns_each_arrow_where_the_far_exit_catches_up():
    # From n cells further off, 10 beats 1 when 10·γⁿ > 1.
    assert found("1 . . . . 10\n", "gamma=1:0").breakpoints == pytest.approx(
        [0.1, 0.1 ** (1 / 3)], abs=1e-5
    )


@pytest.mark.parametrize(("world", "text"), [("grid", "gamma=0:1"), ("taxi", "gamma=0.5:1")])
def test_ties_are_not_changes(world, text):
    assert found(world, text).breakpoints == []


def test_each_policy_is_optimal_from_end_to_end_of_its_stretch():
    stretches = found("lake", "success_rate=0.2:0.95").stretches
    assert len(stretches) > 2
    for low, high, policy, *_ in stretches:
        for rate in np.linspace(low + 1e-4, high - 1e-4, 3):
            assert bellcab.check(policy, bellcab.load("lake", success_rate=rate)).optimal


def test_values_that_turn_infinite_are_a_change():
    variation = found("grid-4x3", "step=-0.03:1")
    assert variation.breakpoints == pytest.approx([-0.0274, -0.0221, 0], abs=1e-4)
    assert [stretch.unbounded for stretch in variation.stretches] == [False] * 3 + [True]


def test_a_dials_name_runs_the_way_that_the_dial_does():
    slips, rates = (
        found("lake", f"{name}=0.1:0.9").breakpoints for name in ("slip", "success_rate")
    )
    assert slips == pytest.approx([1 - rate for rate in reversed(rates)], abs=1e-5)


def test_rain_is_turned_on_in_order_to_vary_it():
    assert found("city:3x3:2", "rainy_probability=0.1:0.9").breakpoints


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gamma", "NAME=FROM:TO"),
        ("gamma=0:2", "from 0 to 1"),
        ("gamma=a:1", "must be a number"),
        ("slip=0.5:0.5", "different ends"),
        ("rain=0:1", "it has gamma, step_reward, slip"),
    ],
)
def test_a_faulty_range_is_refused(text, cause):
    with pytest.raises(bellcab.InputError, match=cause):
        found("grid", text)
