import re

import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab import Step
from bellcab_tui.cli.arguments import parse_arguments
from support.driver import opened

NUMBER = r"-?\d*\.?\d+(?:e-?\d+)?"


def numbers(line):
    return [float(text) for text in re.findall(NUMBER, line)]


async def test_it_opens_paused_with_its_four_panels():
    async with opened() as user:
        assert all(user.panel(title) for title in ("Map", "Values", "Policy", "Controls"))
        assert user.status.startswith("Paused at sweep 0")
        assert not user.app.alarms


async def test_the_converged_screen():
    async with opened(state=328) as user:
        await user.press("end")
        assert (
            user.status
            == "Converged: sweep 492, improvement 13. No action can be bettered: optimal."
        )
        assert [numbers(line) for line in user.panel("Values · Y to R")[1:-1:2]] == [
            [5.21, 3.95, 2.75, 1.61, 0.53],
            [6.54, 5.21, 3.95, 2.75, 1.61],
            [7.93, 6.54, 5.21, 3.95, 2.75],
            [9.40, 5.21, 3.95, 2.75, 1.61],
            [10.95, 3.95, 2.75, 1.61, 0.53],
        ]
        assert user.panel("Policy")[9].replace("┃", " ").strip("│ ").split() == [
            "P",
            "↑",
            "↑←",
            "↑",
            "↑←",
        ]
        assert "delivers 300 of 300 fares" in user.text and "undiscounted return 7.93" in user.text
        assert "discounted value 1.73: optimal" in user.text and "2 drive" in user.text


async def test_the_first_half_minute():
    async with opened() as user:
        await user.press("space")
        sweeps, slices, said = [], [], ""
        while user.app.alarms:
            sweeps.append(user.snapshot.sweeps)
            slices.append((user.snapshot.improvements, user.panel("Values")[0]))
            said += user.text
            await user.beat()
        assert sweeps[:13] == [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 203, 203]
        assert 25 < user.clock < 30 and user.status.startswith("Converged")
        assert all("in the taxi, to R" in title for round_, title in slices if round_ < 3)
        assert all("Y to R" in title for round_, title in slices if round_ > 4)
        assert all(words in said for words in ("true error rises", "skipped", "by a hair"))


async def test_space_pauses_and_speed_goes_from_single_steps_to_unthrottled():
    async with opened() as user:
        await user.press("-", "-", "space")
        await user.beat(4)
        assert (user.snapshot.sweeps, user.clock) == (5, 4)
        await user.press("space")
        assert not user.app.alarms
        await user.press(*"+++++", "space")
        assert user.status.startswith("Converged")


async def test_stepping_by_hand_and_branching():
    async with opened() as user:
        await user.press("]", "]", "[")
        assert user.status.startswith("Improvement 1, after sweep 203")
        await user.press("home", "e", "e", "i", "e")
        assert (user.snapshot.sweeps, user.snapshot.improvements) == (3, 1)
        branch = user.snapshot.values
        await user.press("home", ".", ".", ".", ".")
        assert np.array_equal(user.snapshot.values, branch)
        await user.press("end")
        assert user.status.endswith("optimal.")


async def test_going_back_shows_exactly_what_was_shown_before():
    def screen(user):
        return [
            *user.lines[:13],
            *user.panel("State"),
            user.status,
        ]  # the timeline keeps its future

    async with opened("taxi-rain", eval_sweeps=3) as user:
        seen = []
        for _ in range(12):
            seen.append(screen(user))
            await user.press(".")
        for before in reversed(seen):
            await user.press(",")
            assert screen(user) == before


async def test_clicks():
    async with opened() as user:
        await user.press("end")
        await user.click("┴")
        assert user.status.startswith("Improvement 1,")
        await user.click("Y", "Map")
        assert "row 4, column 0" in user.panel("State")[0]
        await user.click("3 Agent")
        assert user.panel("Tally")
        await user.click("? help")
        assert "Help · Agent" in user.text


@pytest.mark.parametrize("world", ["taxi", "taxi-rain"])
@pytest.mark.parametrize("sweep", ["in-place", "synchronous"])
@pytest.mark.parametrize("method", [{"method": "pi"}, {"eval_sweeps": 3}, {"method": "vi"}])
async def test_the_inspectors_terms_add_up_to_the_value_in_the_table(world, sweep, method):
    async with opened(world, sweep=sweep, state=136, **method) as user:
        await user.press(*".....")
        in_table = numbers(user.panel("Values")[3])[1]
        await user.press("x")
        q, weights, sums = [], [], []
        term = rf"({NUMBER})(?: \+ γ·\(?({NUMBER})| ends|\) +ends)"
        for line in user.panel("State 136")[2:-1]:
            if end := re.search(rf"= *({NUMBER}) +(1/6|1|·) ", line):
                q.append(float(end[1]))
                weights.append({"1/6": 1 / 6, "1": 1, "·": 0}[end[2]])
                sums.append(0.0)
            if found := re.search(rf"(?:({NUMBER}) × \()?{term}", line):
                sums[-1] += float(found[1] or 1) * (float(found[2]) + 0.95 * float(found[3] or 0))
        assert q == approx(sums, abs=2e-4)
        assert len(q) == 6
        value = max(q) if method.get("method") == "vi" else np.dot(q, weights)
        assert value == approx(in_table, abs=0.0051)


async def test_q_and_the_chance_of_an_action_stand_apart():
    async with opened("cliff") as user:
        assert "-100.00  1/4" in user.text


async def test_one_state_at_a_time_with_the_cursor_following():
    async with opened("grid") as user:
        await user.press(*"bbb")
        assert user.panel("State 2") and user.snapshot.values[:4].tolist() == [0, -1, -1.25, 0]
        await user.press(*"b" * 13)
        whole = next(s for s in bellcab.run("grid") if s.step is Step.EVALUATE)
        assert np.array_equal(user.snapshot.values, whole.values) and "sweep 1" in user.status


async def test_enter_follows_the_best_action_across_slices():
    async with opened(state=328, at="end") as user:
        await user.press(*["enter"] * 5)
        assert user.panel("State 416") and user.panel("Values · in the taxi, to R")


async def test_slices_atlas_table_and_going_to_a_state():
    async with opened(state=328, at="end") as user:
        await user.press("d", "d")
        assert "no fare starts here" in user.panel("Values · Y to Y")[-1]
        await user.press("a", "down", "down", "left")
        assert len(user.panel("Atlas")) == 21
        await user.press("enter")
        assert user.panel("Values · in the taxi, to G")
        await user.press("g", *"999", "enter")
        assert "from 0 to 499" in user.text
        await user.press("escape", "g", *"328", "enter", "f")
        [row] = [line for line in user.lines if line.startswith("│   328")]
        assert numbers(row) == [328, 5.21, 1, 2.75, 5.21, 2.75, 3.95, -5.05, -5.05]


async def test_the_atlas_stands_beside_the_boards_on_a_large_terminal():
    async with opened(size=(140, 42)) as user:
        assert user.panel("Atlas") and user.panel("Map")


async def test_the_error_overlay():
    async with opened(state=16) as user:
        await user.press("o")
        assert numbers(user.panel("Values − V*")[1])[:2] == [-20, -18]


async def test_converged_but_not_optimal():
    async with opened("taxi-rain", method="vi", theta=5) as user:
        await user.press("end")
        assert user.status == "Converged, but not optimal: sweep 8. θ = 5 is too coarse."


async def test_ignoring_done_is_flagged_and_play_stays_true():
    async with opened(ignore_done=True, state=0, at="end") as user:
        assert "done ignored" in user.lines[0] and "184.62" in user.text
        await user.press("3")
        assert "18.00" in user.text and "184.62" not in user.text


async def test_the_command_line_for_a_moment_reopens_it():
    async with opened("lake", options={"success_rate": "0.5"}, eval_sweeps=4) as user:
        await user.press("]", "]", "right", "ctrl+p", *"command line")
        await user.until(
            lambda: not ("Copy the command line" not in user.text or "Lesson" in user.text)
        )
        await user.press("enter")
        await user.until(lambda: user.app.clipboard)
        command, values = user.app.clipboard, user.snapshot.values
    assert command == "bellcab lake --set success_rate=0.5 --eval-sweeps 4 --at i2 --state 1"
    given = parse_arguments(command.split()[1:])
    del given["command"], given["set"]
    async with opened(options={"success_rate": "0.5"}, **given) as user:
        assert np.array_equal(user.snapshot.values, values) and user.panel("State 1")


async def test_a_large_board_scrolls_and_zooms_out():
    async with opened("city:40x30", method="exact", state=0) as user:
        assert "▶" in user.text and "◀" not in user.text
        await user.press(*["right"] * 12, "pagedown")
        assert "◀" in user.text and "row 10, column 12" in user.text
        await user.press("z")
        assert user.panel("Map · all 40×30")


async def test_compare():
    async with opened() as user:
        await user.press("4")
        await user.beat(3)
        assert user.status.startswith("Racing")
        await user.press("end")
        rows = user.panel("Controls")[2:8]
        assert [re.search(r"(place|sync) +(\d+)", row)[2] for row in rows] == [
            "492",
            "534",
            "60",
            "65",
            "13",
            "19",
        ]
        assert "all are optimal" in user.status
