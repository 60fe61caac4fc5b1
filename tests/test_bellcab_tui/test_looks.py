"""What the screen shows, in colour as well as text."""

import os
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from textual.color import Color

import bellcab
from bellcab.runs.scenario import Scenario
from bellcab_tui.session.setup import Setup
from support.driver import opened

GOLDEN = Path(__file__).parent / "golden"
SIZES = [(80, 24), (120, 30), (200, 50)]


def brightness(colour):
    return Color.parse(colour).brightness


def inside(user, title):
    x, y, width, height = user.widget(title).content_region
    return [row[x : x + width] for row in user.cells()[y : y + height]]


@pytest.mark.parametrize(
    ("name", "size", "given", "keys"),
    [
        ("first", (80, 24), {}, ""),
        ("rain", (120, 30), {"world": "taxi-rain", "at": "i4", "state": 328}, "."),
        ("q", (80, 24), {"world": "lake", "at": "end"}, "v"),
        ("play", (80, 24), {"seed": 1}, "2 up p"),
    ],
)
async def test_golden_screens(name, size, given, keys):
    """After a change that is meant, run with BELLCAB_GOLDEN=new and look at the difference."""
    async with opened(size=size, **given) as user:
        await user.press(*keys.split())
        grounds = {}
        letters = "".join(map(chr, [32, *range(97, 123), *range(65, 91), *range(0x100, 0x180)]))
        colours = [
            "".join(letters[grounds.setdefault(cell.ground, len(grounds))] for cell in row)
            for row in user.cells()
        ]
        key = " ".join(f"{letters[n]}{ground}" for ground, n in grounds.items())
        screen = "\n".join(line.rstrip() for line in [*user.lines, *colours, key, ""])
    if os.environ.get("BELLCAB_GOLDEN") == "new":
        (GOLDEN / f"{name}.txt").write_text(screen, "utf-8")
    assert screen == (GOLDEN / f"{name}.txt").read_text("utf-8")


@pytest.mark.parametrize("theme", ["textual-dark", "textual-light"])
async def test_heat_runs_one_way_and_the_cursor_and_walls_stand_out(theme):
    async with opened(state=336, at="end") as user:
        user.app.theme = theme
        await user.settle()
        paper = brightness(user.at("Converged").ground)
        far = [
            abs(brightness(user.at(v, "Values").ground) - paper) for v in ("20.00", "14.30", "6.54")
        ]
        assert far == sorted(far, reverse=True) and len(set(far)) == 3
        for title in ("Values", "Policy"):
            lit = [
                c for row in inside(user, title) for c in row if c.ground == user.at("sweep").colour
            ]
            assert len(lit) >= 6, "the cursor"
        walls = [cell for row in inside(user, "Values") for cell in row if cell.sign == "┃"]
        assert walls and all(abs(brightness(c.colour) - brightness(c.ground)) > 0.6 for c in walls)


async def test_a_value_that_rises_points_up():
    async with opened("grid-goal", at="1") as user:
        assert "▴2.5" in user.text and "▾" not in user.text
    async with opened("grid", at="1") as user:
        assert "▾1.25" in user.text and "▴" not in user.text


async def test_zeros_that_no_backup_has_touched_are_not_on_the_heat_scale():
    async with opened("grid") as user:
        before = {cell.ground for cell in inside(user, "Values")[-1]}
        await user.press(*"bbb")
        assert {cell.ground for cell in inside(user, "Values")[-1]} == before
        assert user.at("-1.00", "Values").ground not in before


async def test_an_error_of_rounding_is_no_error():
    async with opened(at="end") as user:
        await user.press("o")
        assert "e-1" not in "".join(user.panel("Values"))
        assert max(brightness(c.ground) for c in inside(user, "Values")[0]) < 0.2


async def test_the_plot_rises_round_by_round_and_turns_green():
    async with opened(at="end", size=(120, 30)) as user:
        rows = inside(user, "Controls")[3:-2]
        heights = np.sum([[" ▁▂▃▄▅▆▇█".find(c.sign) for c in row[7:-2]] for row in rows], axis=0)
        assert np.all(np.diff(heights) >= 0) and len(set(heights)) > 8
        first, last = (Color.parse(rows[-1][x].colour) for x in (8, -3))
        assert first.r > first.g and last.g > last.r


async def test_a_random_policy_shows_what_would_be_greedy():
    async with opened("grid", at="3", sweep="synchronous", state=15) as user:
        rows = [re.findall("[←→↑↓+]+", line) for line in user.panel("Policy · random")[1:-1:2]]
        # The right half of Sutton and Barto's figure 4.1, at k = 3.
        assert rows == [
            ["←", "←", "↓←"],
            ["↑", "↑←", "↓←", "↓"],
            ["↑", "↑→", "→↓", "↓"],
            ["↑→", "→", "→"],
        ]
        assert brightness(user.at("←", "Policy").colour) < 0.5


async def test_each_q_stands_on_its_own_side():
    q = bellcab.solve("lake").q[9]
    async with opened("lake", method="exact", size=(120, 30)) as user:
        await user.press("v")
        left, down, right, up = (user.find(f"{each:.3f}", "Q") for each in q)
        assert left[0] < up[0] == down[0] < right[0] and up[1] < left[1] == right[1] < down[1]


async def test_with_load_q_is_the_users_own():
    world, q = bellcab.load("lake"), np.arange(64).reshape(16, 4) / 100 + 0.101
    setup = Setup.of(Scenario.parse({"world": "lake"}), False, world)
    async with opened(setup=setup._replace(report=bellcab.check(q, world))) as user:
        await user.press("v")
        assert "0.661" in "".join(user.panel("Your Q"))
        await user.press(".")
        assert "0.661" not in "".join(user.panel("Q"))


async def test_chance_can_be_seen():
    async with opened("taxi-rain", state=248, at="end", size=(120, 30)) as user:
        shown = "".join(user.panel("Map"))
        assert "╱" in shown and "odds of west" in shown and shown.count("10%") == 2
        assert user.find("80%", "Map")[0] < user.find("10%", "Map")[0]
        assert re.search(r"0\.8 × \(-1 \+ γ·[\d.]+\) +to 228", user.text)
    async with opened("lake", seed=2) as user:
        await user.press("2", "down")
        assert "slipped into a wall" in user.status and "meant" in "".join(user.panel("Map"))
    async with opened("lake", seed=0) as user:
        await user.press("2", "left")
        assert "(blocked)" in user.status and "meant" not in user.text


async def test_negative_numbers_are_bracketed_and_columns_stand_apart():
    async with opened("grid-4x3", at="1", sweep="synchronous", state=9) as user:
        await user.press(".", "x")
        assert "0.8 × (-0.04 + γ·(-0.04" in user.text and "*" not in user.text


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("world", ["taxi", "lake8", "city:30x20"])
async def test_the_boards_get_the_room_and_show_the_same_cells(world, size):
    async with opened(world, size=size, method="exact", state=0) as user:
        assert user.widget("Map").region.height >= 0.4 * size[1]
        before = user.widget("Map").region.height
        for _ in range(2):
            picked = []
            for title in ("Map", "Values", "Policy"):
                canvas = user.widget(title)._drawn()
                spots = [
                    canvas.message_at(x, y)
                    for x in range(canvas.width)
                    for y in range(canvas.height)
                ]
                sizes = Counter(message.state for message in spots if message)
                picked.append(set(sizes))
                assert max(sizes.values()) <= 2 * min(sizes.values())
            assert picked[0] == picked[1] == picked[2]
            await user.press("c")
        await user.press("c")
        assert user.widget("Map").region.height > before and "Controls" not in user.text


async def test_a_lucky_crossing_is_still_lost_on_decisions():
    async with opened("lake", seed=137, options={"max_episode_steps": "30"}) as user:
        await user.press("2", *"jjjljll")
        assert user.status.endswith("1 against the agent's 0. You lose: 5 mistakes.")
        assert "Luck helped you" in user.text


async def test_the_actions_have_gymnasiums_names():
    async with opened() as user:
        names = [line[2:].split()[0] for line in user.panel("State")[2:8]]
        assert names == ["south", "north", "east", "west", "pick-up", "drop-off"]
    async with opened("cliff") as user:
        assert [line[2:].split()[0] for line in user.panel("State")[2:6]] == [
            "up",
            "right",
            "down",
            "left",
        ]


async def test_a_delivery_stays_in_its_slice_and_values_read_as_in_solve():
    async with opened(state=236, at="end") as user:
        assert user.at("14.30", "Values").style.reverse
        await user.press("3")
        assert user.at("14.30", "Values").style.reverse
        await user.press(*"....")
        assert user.status.startswith("Delivered") and user.panel("Values · in the taxi, to R")


async def test_the_agents_returns_pile_up():
    async with opened(seed=0, size=(120, 30)) as user:
        await user.press("3", "space", *"+++")
        user.send("space")
        await user.until(lambda: user.app.session.watching.frame.tally.episodes > 600)
        await user.press("space")
        rows = [[cell.sign != " " for cell in row[39:]] for row in inside(user, "Tally")[:-1]]
        heights = np.sum(rows, axis=0)
        assert heights[0] < heights.max() == len(rows) and "undiscounted returns" in user.text


async def test_each_method_has_a_lane_of_its_own():
    async with opened() as user:
        await user.press("4", "end")
        lanes = [line for line in user.panel("True error")[1:-1] if "◆" in line]
        marks = [line.index("◆") for line in lanes]
        assert len(marks) == 6 and marks[4] < marks[2] < marks[0]


async def test_the_first_screen_says_what_to_do_and_t_takes_the_tour():
    async with opened() as user:
        assert "fetch its passenger" in user.text and "t for a tour" in user.status
        assert "?" not in "".join(user.panel("Policy")) and "return" not in user.text
        await user.press("t")
        assert "A first tour · 1 of 8" in user.text
        await user.click("> next")
        assert "2 of 8" in user.text


async def test_a_caption_keeps_its_lines(tmp_path):
    (tmp_path / "l.toml").write_text('[[stop]]\ncaption = """\n1. [b]Look\n2. Think"""')
    async with opened(lesson=str(tmp_path / "l.toml")) as user:
        assert user.find("1. [b]Look")[1] + 1 == user.find("2. Think")[1]


async def test_the_palettes_first_lesson_is_one():
    async with opened() as user:
        await user.press("ctrl+p", *"lesson")
        await user.until(lambda: "Lesson: " in user.text and "Theme" not in user.text)
        await user.press("enter")
        await user.until(lambda: "1 of " in user.text)


async def test_the_keypad():
    async with opened() as user:
        await user.press("decimal", "add", "add", "subtract")
        assert "sweep 1" in user.status and "- fast +" in user.text


async def test_the_timeline_can_be_dragged():
    async with opened(at="end") as user:
        x, y = user.find("─●", "Controls")
        await user.drag((x, y), (8, y))
        assert user.snapshot.improvements == 0
