"""The game, played by keys."""

import json
import re
from datetime import date

import pytest

from bellcab.game.puzzles.daily import daily_puzzle
from bellcab.game.puzzles.level import campaign
from bellcab.game.saved import load_progress
from support.driver import opened
from support.playing import build, mark, paint, run
from support.terminal import Terminal

YELLOW = "#ffc400"
FIRST_FARE = ["right", "right", "down", "down", "right", "right"]


def stars(name):
    record = load_progress()[0].puzzles.get(name)
    return record.stars if record else 0


def write_level(folder, text):
    (folder / "mine.toml").write_text(f'title = "[b]Mine"\nbrief = "[red]Go."\n{text}')
    return str(folder / "mine.toml")


async def answer(user, right):
    puzzle = user.app.playthrough.puzzle
    match puzzle.level.kind:
        case "paint":
            await paint(user, puzzle.solution if right else puzzle.obvious)
        case "dial":
            await mark(user, round(puzzle.breakpoint) if right else 50)
        case "design":
            await build(user, puzzle.solution if right else puzzle.first_answer)
        case "predict":  # the obvious answer is the exit next door
            return await user.press(*("5.12" if right else "5"), "enter")
    return await run(user)


@pytest.mark.parametrize("name", campaign())
async def test_every_level_gives_three_stars_and_none_for_the_obvious(name):
    async with opened(puzzle=name) as user:
        level = campaign()[name]
        assert level.brief in " ".join(" ".join(user.lines[2:4]).split())
        assert not set("◀▲▼▶") & set(user.panel("Map")[0]), "all of the map is in view"
        await answer(user, right=True)
        assert user.status.startswith("Score 100") and "★★★" in user.lines[1] and stars(name) == 3
        assert level.idea in " ".join(" ".join(user.lines[2:4]).split())
        if name != "first-fare":
            await user.press("r", "u")
            await answer(user, right=False)
            attempt = user.app.playthrough.attempt
            assert len(attempt.scores) == 1 and user.app.playthrough.puzzle.stars(attempt) == 0


@pytest.mark.parametrize("name", ["thin-ice", "crosswind", "frozen-lake", "downpour", "last-fare"])
async def test_being_greedy_from_the_obvious_makes_par(name):
    async with opened(puzzle=name) as user:
        playthrough = user.app.playthrough
        painting = playthrough.puzzle.obvious
        while not playthrough.over:
            await paint(user, painting)
            await run(user)
            q = playthrough.trial.q
            painting = [
                a if a < 0 or q[a, s] == q[:, s].max() else int(q[:, s].argmax())
                for s, a in enumerate(painting)
            ]
        assert stars(name) == 3


async def test_values_are_whole_on_a_large_map_and_under_the_cursor(tmp_path):
    async with opened(puzzle=write_level(tmp_path, 'world = "lake8"\nfog = true')) as user:
        assert "0.41" in "".join(user.panel("Map"))
    async with opened(puzzle="downpour") as user:
        await run(user)
        playthrough = user.app.playthrough
        assert f"{playthrough.trial.values[playthrough.cursor]:.1f}"[:4] in "".join(
            user.panel("Map")
        )


async def test_from_the_list_through_a_level_to_the_next():
    async with opened() as user:
        await user.press("5")
        assert "0 of 66" in user.text and user.at("First fare", "Levels").style.reverse
        await user.press("enter", *FIRST_FARE, "space")
        assert "Score" not in user.text and "100 out" in user.text
        await user.beat(20)
        assert sum(YELLOW in cell[1:3] for row in user.cells() for cell in row) > 10
        while user.app.alarms:
            await user.beat()
        assert 2 < user.clock < 5 and "100 home" in user.text and "takings 5.90" in user.text
        assert user.at("10.00", "Map").ground != user.at("5.90", "Map").ground
        await user.press("enter")
        assert "2 · Every corner" in user.lines[1]
        await user.press("escape")
        assert "3 of 66" in user.text and user.at("Every corner", "Levels").style.reverse


async def test_any_key_skips_the_cabs_and_does_nothing_else():
    async with opened(puzzle="thin-ice") as user:
        for key in ("right", "1", "escape", "z"):
            await user.press("space", key)
            assert user.status.startswith("Score 0") and not user.app.alarms
        assert "Run 1 " in user.text and set(user.app.playthrough.answer) == {-1}


async def test_pen_undo_values_and_the_worth_of_each_arrow():
    async with opened(puzzle="thin-ice") as user:
        await user.press(*["right"] * 4, "space", "space", "enter", "right", "right", "right")
        assert "Score 2" in user.text and "pen up" in user.text
        assert re.search(r"▸ → right +-?\d", user.text) and user.at("up ", "Each").style.bold
        await user.press("enter", "up")
        assert user.at("▲", "Map").colour != user.at("▶", "Map").colour
        await user.press("u")
        assert "▲" not in user.text


async def test_a_hint_points_and_costs_the_third_star_even_after_a_restart_of_the_app():
    async with opened(puzzle="one-bad-arrow") as user:
        await user.press("t")
        assert user.app.playthrough.cursor == 20 and "hint" in "".join(user.panel("Map"))
    async with opened(puzzle="one-bad-arrow") as user:
        await user.press("r")
        await answer(user, right=True)
        assert "with no hint" in user.status and stars("one-bad-arrow") == 2


async def test_locks_and_a_limit_on_arrows(tmp_path):
    text = 'map = "S . . . 1"\ngiven = "> > < < ."\nlocked = [0, 1]\narrows = 2'
    async with opened(puzzle=write_level(tmp_path, text)) as user:
        assert "[b]Mine" in user.lines[1] and "[red]Go." in user.text
        await user.press("enter", "up", "shift+right", "up")
        assert "locked" in user.status
        await user.press("right", "right", "right")
        assert "the paint has run out" in user.status and "0 arrows left" in user.text


async def test_the_mouse_paints():
    async with opened(puzzle="thin-ice") as user:
        await user.drag(user.find("start", "Map"), user.find("+10", "Map"))
        assert user.app.playthrough.answer == user.app.playthrough.puzzle.obvious


async def test_an_unfinished_level_goes_on_where_it_was_left():
    async with opened(puzzle="long-way") as user:
        await user.press(*["right"] * 5, "space", "space", "up")
        before = user.app.playthrough.attempt
    async with opened(puzzle="long-way") as user:
        assert user.app.playthrough.attempt == before and "Score 59" in user.text


async def test_two_copies_keep_each_others_stars():
    async with opened(puzzle="first-fare") as one:
        async with opened(puzzle="missing-number") as other:
            await answer(other, right=True)
        await one.press(*FIRST_FARE, "space", "space", "escape")
        assert "6 of 66" in one.text


async def test_with_nowhere_to_write_it_plays_and_says_so(progress_file, monkeypatch):
    progress_file.touch()
    monkeypatch.setenv("BELLCAB_DATA", str(progress_file / "x"))
    async with opened(puzzle="first-fare") as user:
        await user.press(*FIRST_FARE, "space", "space", "escape")
        assert user.status.startswith("Progress is not being saved") and "3 of 66" in user.text


async def test_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(puzzle="long-way", ascii_only=True) as user:
        await user.press(*["right"] * 5, "space")
        await user.beat(30)
        board = "".join(user.panel("Map")[1:-1]) if "╭" in user.text else user.text
        assert board.count("o") > 20 and "x" in board


async def test_a_dial_turns_freely_after_a_win_and_opens_in_solve():
    async with opened(puzzle="patience") as user:
        await user.press("up", "space", "space")
        assert user.status == "Score 45. Here the agent goes left: it changes its mind higher up."
        assert "0.5623" not in user.text
        await answer(user, right=True)
        await user.press("down")
        assert "its mind at 0.5623" in user.text and "▸ ← left" in user.text
        await user.press("s")
        assert user.app.main.tab.id == "solve" and user.app.session.problem.gamma < 0.51
        await user.press(")", "s", "enter")
        assert "patience" in user.lines[0] and user.app.screen is user.app.main


async def test_a_design_says_what_the_agent_did_instead():
    async with opened(puzzle="bait") as user:
        await user.press("enter")
        assert "this cell is fixed" in user.status
        await user.press("up", "enter", "space", "space")
        assert "round for ever" in user.status
        await user.press("down", "down", "enter", "space", "space")
        assert user.status.startswith("Score 0")


async def test_predicting_an_action(tmp_path):
    text = 'kind = "predict"\nask = "action"\nworld = "lake"\nstate = 4'
    async with opened(puzzle=write_level(tmp_path, text)) as user:
        assert "argmax Q = ?" in user.text
        await user.press("down", "enter")
        assert user.status.startswith("Not down. Try again")
        await user.press("left", "enter")
        assert "★★☆" in user.status and "0.56" in user.text


async def test_a_daily_has_six_runs_whatever_one_does():
    puzzle = daily_puzzle(date(2026, 2, 10))
    for key in ("up", "left", "down"):
        async with opened(puzzle=puzzle) as user:
            await user.press("r", "space", "space", key, "space", "space")
    async with opened(puzzle=puzzle) as user:
        assert user.status.startswith("Out of runs") and re.search(
            r"bellcab #41 [\d→]+ X/6", user.text
        )
        await user.press("r")
        await answer(user, right=True)
        assert "practice" in user.lines[1] and load_progress()[0].dailies["2026-02-10"].best < 100


async def test_a_second_copy_gives_a_daily_no_more_runs():
    puzzle = daily_puzzle(date(2026, 2, 10))
    async with opened(puzzle=puzzle) as late:
        async with opened(puzzle=puzzle) as user:
            for key in ["up", "down"] * 3:
                await user.press("r", key, "space", "space")
        await answer(late, right=True)
        assert late.status.startswith("Out of runs") and "X/6" in late.text


async def test_the_editor_saves_a_level_if_it_can_be_won(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("S . 1\n. # #") as user:
        await user.press("m", "right", "w", "p", "enter")
        assert "cannot be won: no exit" in user.text and not list(tmp_path.iterdir())
        await user.press("escape", "i", "p", *'A"b', "enter")
        assert not user.app.workshop.unsaved
    async with opened(puzzle="map-level.toml") as user:
        await user.press("right", "right", "space", "space")
        assert 'A"b' in user.lines[1] and user.status.startswith("Score 100")


async def test_a_lesson_asks_for_a_value_and_then_shows_the_backup():
    async with opened(lesson="sweeps") as user:
        await user.press(">")
        assert "1.75" not in user.text and "?" in "".join(user.panel("Values"))
        await user.press("x", "f", *"-1.", "enter")
        assert user.status.startswith("Not -1.: it is -1.75") and "-1.75" in "".join(
            user.panel("State")
        )
        await user.press("<", ">", *"-1,75", "enter")
        assert user.status.startswith("Right")


async def test_a_lesson_asks_for_an_action_and_is_marked_as_done(cli):
    async with opened(lesson="lake") as user:
        await user.press(">")
        assert "= 0.558" not in user.text and "?" in "".join(user.panel("Policy"))
        await user.press("left", "enter")
        assert user.status.startswith("Right: left")
        await user.press(*">>>>")
    assert "FrozenLake (done)" in cli("lesson")[1]


def test_the_commands(cli, tmp_path, progress_file):
    with Terminal("puzzle", "first-fare") as user:
        user.press(*FIRST_FARE, "space", "space")
        user.wait_for("Score 100")
        user.press("q")
        assert user.wait_for_exit() == 0
    listed = json.loads(cli("puzzle", "--json")[1])["puzzles"]
    first = {"name": "first-fare", "title": "First fare", "kind": "paint", "stars": 3}
    assert first.items() <= listed[0].items() and len(listed) == len(campaign())
    assert "★★★  first-fare" in cli("puzzle")[1]
    with Terminal("daily", "--date", "2026-02-10") as user:
        user.wait_for("Daily #41")
    for arguments, message in (
        (("puzzle", "nope"), "no level or file 'nope'"),
        (("daily", "--date", "2027-02-30"), "YYYY-MM-DD"),
        (("puzzle", write_level(tmp_path, 'map = "S . # 1"')), "cannot be won"),
        (("solve", tmp_path / "mine.toml"), "this is a level"),
    ):
        status, out, error = cli(*arguments)
        assert (status, out, error.count("\n")) == (2, "", 1) and message in error
