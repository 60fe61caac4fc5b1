import random
import re
import threading

import numpy as np
import pytest

import bellcab
from bellcab.game.lessons import shipped_lessons
from bellcab.runs.scenario import Scenario
from bellcab_tui.session.setup import Setup
from bellcab_tui.ui.screen import MainScreen
from support.driver import opened
from support.keys import BINDINGS, TAB_TYPES


def scenario(world, options=None, **given):
    return Scenario.parse({"world": world, "options": options or {}, **given})


def loaded(world, table, **given):
    setup = Setup.of(scenario(world.name, **given), False, world)
    return setup._replace(report=bellcab.check(table, world))


async def resize(user, width, height):
    await user.pilot.resize_terminal(width, height)
    await user.until(lambda: user.app.screen.size == (width, height))
    await user.settle()


async def test_settings_are_applied_and_bad_ones_lose_nothing():
    async with opened(at="3") as user:
        await user.press("s", *"[/", "enter")
        assert "gamma must be a number from 0 to 1, not '[/'" in user.text
        await user.press("escape")
        assert "sweep 3" in user.status
        await user.press("s", *"0.5", "down", "down", "right", "enter", "end")
        assert "γ 0.5" in user.text and "value iteration" in user.text
        assert user.snapshot.values[0] == 9


async def test_choosing_a_world():
    async with opened(gamma=0.5, state=400) as user:
        await user.press("w", "down", "down", "tab", "tab", *"success_rate=2", "enter")
        await user.until(lambda: "success_rate must be a number from 0 to 1" in user.text)
        await user.press("backspace", "1", "enter", "end")
        assert "FrozenLake-v1" in user.lines[0] and user.snapshot.values[14] == 1
        assert "γ 0.99" in user.text


async def test_changing_world_in_mid_solve_shows_nothing_stale():
    async with opened("taxi", gamma=1) as user:
        user.send("end")
        await user.drain()
        user.app.open(scenario("lake"), False, lambda: None)
        await user.until(lambda: not (user.app.loader.pending))
        await user.settle()
        assert len(user.snapshot.values) == 16 and user.status.startswith("Paused at sweep 0")


@pytest.mark.parametrize("key", ["2", ",", "space", "home"])
async def test_a_long_finish_is_stopped_by_the_next_thing_asked_for(key):
    async with opened("city:40x40", gamma=1, theta=1e-9) as user:
        user.send("end")
        await user.until(lambda: user.app.session.solving.active)
        await user.press(key)
        assert user.snapshot.stop is None


async def test_pausing_drops_no_command():
    async with opened(seed=0) as user:
        await user.press("3")
        for key in [*"nnnnn", "t", "space"]:
            user.send(key)
        await user.settle()
        assert "seed 5" in user.text and "policy at sweep 0" in user.text and not user.app.alarms


async def test_every_action_is_in_the_palette_and_in_help():
    levels = (["5", "home", *"j" * n, "enter"] for n in (0, 6, 17, 3))
    ways = ["1", "2", "3", "4", "1m", "5", *levels]
    async with opened("lake", size=(100, 140)) as user:
        for keys, tab in zip(ways, TAB_TYPES, strict=True):
            await user.press(*keys)
            titles = {command.title for command in user.app.get_system_commands(user.app.screen)}
            everywhere = [b for b in MainScreen.BINDINGS if b.action not in tab.TAKES_OVER]
            expected = {each.description for each in (*tab.BINDINGS, *everywhere)}
            left_out = {
                t for t in expected - titles if "lesson" not in t and "finished daily" not in t
            }
            assert left_out == {"Command palette"} and "Theme" in titles
            await user.press("?")
            await user.until(lambda lines=expected: all(line in user.text for line in lines))
            await user.press("escape")


async def test_the_palette_saves_this_moment_as_a_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("lake", at="3") as user:
        commands = {each.title: each for each in user.app.get_system_commands(user.app.screen)}
        commands["Save this as a figure"].callback()
        await user.until(lambda: not user.app.saver.pending)
    assert (tmp_path / "bellcab-sweep-3.png").read_bytes().startswith(b"\x89PNG")


async def test_saving_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened("lake", at="end") as user:
        await user.press("ctrl+s", "ctrl+s")
    assert [bellcab.check(path).optimal for path in tmp_path.iterdir()] == [True, True]


async def test_a_loaded_table_is_marked_driven_and_solved_on(taxi):
    policy = bellcab.solve(taxi).policy.copy()
    policy[328] = 3
    async with opened(setup=loaded(taxi, policy, state=328)) as user:
        assert "".join(user.panel("Policy")[1:-1]).count("!") == 1
        await user.press("3", ".")
        assert "your table" in user.text and user.status.startswith("Stopped in a loop (state 328)")
        await user.press("1", "s", "enter")
        assert "Your table is loaded" in user.status
        await user.press("end")
        assert user.status.endswith("optimal.") and user.snapshot.improvements < 5


@pytest.mark.parametrize("name", shipped_lessons())
async def test_every_lesson_runs_to_its_end(name):
    stops = shipped_lessons()[name].stops
    async with opened(lesson=name) as user:
        for number, stop in enumerate(stops, 1):
            assert f"{number} of {len(stops)}" in user.lines[1]
            assert stop.caption.replace(" ", "") in re.sub("[ │]", "", "".join(user.lines[2:6]))
            await user.press("right", "e", ">")
        last = name == list(shipped_lessons())[-1]
        assert ("Next: " in user.text) != last
        await user.press(">")
        assert ("1 of" in user.lines[1]) != last
        await user.press("escape", "escape")
        assert "1 of" not in user.text


@pytest.mark.parametrize("keys", [("E", "I"), ("ㄷ", "ㅑ")])
async def test_caps_lock_and_a_korean_input_method(keys):
    async with opened() as user:
        await user.press(*keys)
        assert user.status.startswith("Improvement 1, after sweep 1")


async def test_too_small_says_what_is_needed_and_recovers():
    async with opened(size=(20, 5)) as user:
        assert "40x12" in user.text
        await resize(user, 40, 12)
        assert user.panel("Values")
        await resize(user, 80, 24)
        assert user.panel("State")


@pytest.mark.parametrize("world", ["taxi-rain", "lake", "cliff"])
async def test_ascii_uses_no_other_character(world):
    async with opened(world, ascii_only=True, size=(140, 42)) as user:
        for key in [
            ".",
            "]",
            "end",
            *"zzafx",
            "?",
            "escape",
            "s",
            "escape",
            "w",
            "escape",
            "2",
            "up",
            *"34",
        ]:
            await user.press(key)
            assert user.text.isascii(), key


async def test_every_theme_and_no_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(at="end", size=(140, 42)) as user:
        for theme in user.app.available_themes:
            user.app.theme = theme
            await user.settle()
            assert "10.95" in user.text and "█" in "".join(user.panel("Atlas"))


@pytest.mark.parametrize("seed", [1, 2])
async def test_thousands_of_random_keys(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    keys = sorted({name for each in BINDINGS for name in each.key_display.split()})
    keys = [key for key in keys if key not in ("q", "ctrl+c", "ctrl+p", "ctrl+z")] + [
        "tab",
        "backspace",
    ]
    worlds = [
        *(
            scenario(name)
            for name in ("taxi-rain", "lake8", "cliff", "grid", "grid-4x3", "city:14x9:3")
        ),
        scenario("taxi", {"fickle_passenger": True}, method="vi", ignore_done=True),
        scenario("lake", {"reward_schedule": "1,0,0.1"}, gamma=1),
        scenario("S . 0\n# # #\n. . #\n", {"step_reward": -1}, gamma=1, method="exact"),
    ]
    async with opened() as user:
        app = user.app
        for _ in range(100):
            for key in chance.choices(keys, k=10):
                user.send(key)
                if app.alarms and chance.random() < 0.3:
                    app.call_next(app.alarms.pop(0).callback)
            await user.drain()
            if chance.random() < 0.7:
                user.send("escape")
            if chance.random() < 0.1:
                app.open(chance.choice(worlds), False, lambda: None)
            app.call_later(lambda: app.session.watching.pause())  # unthrottled, it has no end
            await user.settle()
            if chance.random() < 0.2:
                await resize(user, chance.randint(20, 150), chance.randint(5, 50))
            session = app.session
            assert len(user.snapshot.values) == session.world.model.n_states
            assert not np.isnan(user.snapshot.values).any()
            assert session.solving.frame.optimum in (None, session.problem.optimum)
    for thread in threading.enumerate():
        if thread.name == "bellcab":
            thread.join(30)
            assert not thread.is_alive(), "each session's threads end with it"


async def test_another_seed_keeps_a_loaded_table_and_a_lesson(taxi):
    to_seed = ["s", "up", "7", "enter"]
    setup = loaded(taxi, np.zeros(500, dtype=int))
    async with opened(setup=setup) as user:
        await user.press(*to_seed)
        assert user.app.session.settings.seed == 7 and "Your table is loaded" in user.status
    async with opened(lesson="tour") as user:
        await user.press(*to_seed)
        assert user.app.session.settings.seed == 7 and "1 of" in user.lines[1]


async def test_a_seed_that_makes_another_city_says_that_the_table_is_left():
    city = bellcab.load("city:3x3")
    async with opened(setup=loaded(city, bellcab.solve(city).policy)) as user:
        await user.press("s", "up", "7", "enter")
        assert any("your table is left behind" in n.message for n in user.app._notifications)


async def test_a_grade_that_fails_says_why(monkeypatch):
    def fail(*arguments):
        raise MemoryError

    monkeypatch.setattr("bellcab_tui.session.forecasts.prospects", fail)
    async with opened("lake") as user:
        await user.press(".")
        assert "no grade: out of memory" in user.text and "sweep 1" in user.status
