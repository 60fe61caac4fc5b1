"""Watching a learner."""

import re

import numpy as np
import pytest

import bellcab
from bellcab.showing.numbers import percent
from support.driver import opened


async def test_a_step_shows_its_update_beside_the_truth():
    async with opened("cliff", method="q-learning", alpha=0.5, epsilon=1, seed=0) as user:
        unvisited = user.at("·", "Values").ground
        await user.press(".")
        step = user.snapshot.experience.update
        assert f"exploring: reward {step.reward:g}" in user.text and "step 1:" in user.status
        assert f"Q ← 0 + α·({step.reward:g}) = {step.reward / 2:g}" in user.text
        assert "-9.73" in "".join(user.panel("State 36")) and "1 visit" in user.text
        await user.press("]", "n")
        assert user.status.startswith("Episode 1 of 2,000 ended")
        most = str(user.snapshot.experience.visits.max())
        await user.press("up")
        assert user.at(most, "Visits").ground != unvisited


@pytest.mark.parametrize("method", ["sarsa", "monte-carlo", "dyna-q"])
async def test_the_app_has_the_command_lines_numbers_after_any_rewinding(method):
    async with opened("lake", method=method, episodes=300, seed=3) as user:
        await user.press(*"]]].")
        seen = user.panel("State"), user.panel("Values"), user.status
        await user.press(*".],,[[", "home", *"]]].")
        assert (user.panel("State"), user.panel("Values"), user.status) == seen
        await user.press("end")
        solved = bellcab.solve("lake", method=method, episodes=300, seed=3)
        assert np.array_equal(user.snapshot.q.T, solved.q) and user.status.startswith(
            "Learned: 300"
        )
        assert f"succeeds {percent(solved.success_rate)}" in user.text


async def test_space_speeds_up_to_the_end_and_the_agent_drives_the_result():
    async with opened("cliff", method="q-learning", episodes=300, epsilon=0.1) as user:
        await user.press("space")
        await user.beat(5)
        assert user.snapshot.index == 6
        while user.app.alarms:
            await user.beat()
        assert user.clock < 30 and "policy is optimal" in user.status
        plot = {
            cell.colour for row in user.cells() for cell in row if "\u2800" < cell.sign <= "\u28ff"
        }
        assert len(plot) == 2
        await user.press("3", "t")
        assert "policy at episode 300" in user.text


async def test_an_edit_keeps_what_was_learned_and_settings_change_the_method():
    async with opened("grid-goal", method="q-learning", episodes=200, at="end") as user:
        before = user.snapshot.q
        await user.press("(")
        assert np.array_equal(user.snapshot.q, before) and user.snapshot.index == 0
        await user.press("s", "down", "down", "left", "left", "enter")
        assert "value iteration" in user.text and user.snapshot.experience is None


async def test_compare_races_the_learners():
    async with opened("grid-goal", episodes=200, runs=2) as user:
        await user.press("4", "end")
        assert re.search(r"Q-learning +200 .* 5.905 +100% +2 of 2", user.text)
        assert "value iteration" in "".join(user.panel("The greedy")) and "◆" in user.text
        await user.press("l", "end")
        assert "all are optimal" in user.status
