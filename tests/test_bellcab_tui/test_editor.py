"""The editor and the dials, by keys and by the mouse."""

import numpy as np
import pytest
from pytest import approx

import bellcab
from bellcab.worlds.identity import fingerprint
from bellcab_tui.ui.drawing.look import look_of
from support.driver import opened

CORRIDOR = "1 S . . . . 10\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn(d):
    return [line.split() for line in d.app.workshop.draft.drawn().splitlines()]


async def test_an_edit_ripples_on_from_the_old_values_and_lights_the_arrow_that_it_turns():
    async with opened(CORRIDOR, gamma=0.9) as d:
        await d.press("end", "m", "right", "right")
        before = d.snapshot
        await d.press("right", "w")
        assert drawn(d) == [["+1", "S", ".", ".", "#", ".", "+10"]]
        assert d.snapshot.values[1:4] == approx(before.values[1:4])
        assert d.snapshot.pi == before.pi
        assert d.app.session.solving.running
        await d.beat()
        assert d.snapshot.values[3] < before.values[3]
        await d.press("end")
        assert d.snapshot.values[1:4] == approx([1, 0.9, 0.81], abs=1e-4)
        assert d.at("←", "Policy").ground.upper() == look_of(d.app).lit
        assert d.at("→", "Policy").ground.upper() != look_of(d.app).lit
        await d.press("escape")
        assert "State 4" in d.text


async def test_with_the_exact_method_the_new_answer_just_appears():
    async with opened(CORRIDOR, gamma=0.9, method="exact") as d:
        await d.press("m", "left", "+", "+", "=", *"7.5", "enter", "-")
        assert drawn(d)[0][0] == "+6.5"
        assert d.snapshot.values[1] == approx(6.561)
        await d.press("+")
        assert d.snapshot.converged
        assert d.snapshot.values[1] == approx(7.5)


async def test_rows_come_and_go_and_undo_and_redo_retrace_every_step():
    async with opened("grid-4x3", method="exact") as d:
        await d.press("m")
        seen = [drawn(d)]
        for key in ("shift+up", "shift+left", "]", "}", "i", "o", "{", "["):
            await d.press(key)
            seen.append(drawn(d))
        assert np.shape(seen[4]) == (5, 6)
        assert d.app.session.world.model.n_states == 4 * 5
        for expected in seen[-2::-1]:
            await d.press("u")
            assert drawn(d) == expected
        assert d.app.session.world.title == "grid-4x3"
        await d.press("u")
        assert "nothing to undo" in d.status
        await d.press("y", "y")
        assert drawn(d) == seen[2]


@pytest.mark.parametrize(
    ("world", "keys", "cause"),
    [
        ("lake", ["o"], "needs an S"),
        (CORRIDOR, ["{"], "at least one row"),
        (CORRIDOR, ["+"], "no exit here"),
        ("|R: :G|\n", ["left", "f"], "at least 2 stands"),
        ("|R: :G|\n", ["right", "w"], "edge of the map"),
    ],
)
async def test_an_edit_that_leaves_no_world_is_refused_in_a_line(world, keys, cause):
    async with opened(world) as d:
        await d.press("m", *keys)
        assert cause in d.status
        assert d.at("Not changed").colour != d.at(cause).colour
        assert not d.app.workshop.edited


async def test_a_drag_paints_every_cell_on_its_way_and_one_undo_takes_it_back():
    async with opened(CORRIDOR, size=(120, 30), gamma=0.9) as d:
        await d.press("m")
        await d.click("ice", "Brushes")
        (left, y), (right, _) = d.find("+1", "Map"), d.find("+10", "Map")
        pitch = (right - left + 1) // 6
        await d.drag((left + 2 * pitch, y), (left + 5 * pitch, y), d.find("●", "Controls"))
        assert drawn(d) == [["+1", "S", "~", "~", "~", "~", "+10"]]
        assert d.app.session.problem.gamma == 0.9
        assert d.at("~", "Map").ground.upper() != d.at("start", "Map").ground.upper()
        await d.press("u")
        assert not d.app.workshop.edited


async def test_play_uses_the_edited_taxi_map_and_the_cursor_keeps_its_fare():
    async with opened(state=328, seed=1, method="exact") as d:
        await d.press("m", "up", "w", "up", "up", "s", "escape")
        world = d.app.session.world
        assert world.describe(d.app.session.cursor.state) == "row 0, column 1, Y to R"
        assert world.layout.letters == "RAGYB"
        assert world.layout.walls[2, 1]
        await d.press("2")
        assert d.app.session.playing.world is world
        assert "A" in "".join(d.panel("Map"))


async def test_the_saved_map_opens_as_the_same_world_and_never_replaces_a_file(tmp_path):
    async with opened("lake") as d:
        await d.press("m", "right", "c", "down", "w", "(", "tab", "(", "ctrl+s")
        again = bellcab.load("lake-edited.toml")
        assert fingerprint(again) == fingerprint(d.app.session.world)
        assert again.gamma == 0.98
        assert "not saved" not in d.text
        await d.press("f", "ctrl+s", "q")
        assert d.app.return_code == 0
    assert {path.name for path in tmp_path.iterdir()} == {"lake-edited.toml", "lake-edited-2.toml"}


@pytest.mark.parametrize("leaving", [["q"], ["ctrl+c"], ["t"], ["w", "down", "enter"]])
async def test_edits_are_not_lost_silently(leaving, tmp_path):
    async with opened("lake") as d:
        await d.press("m", "right", "w", "escape", *leaving)
        await d.until(lambda: "discard it" in d.text)
        await d.press("escape")
        assert d.app.session.world.title == "lake (edited)"
        await d.press(*["escape"] * (leaving[0] == "w"), *leaving)
        await d.until(lambda: "discard it" in d.text)
        d.send("s")
        await d.until(lambda: d.app.return_code == 0 or not d.app.workshop.edited)
    assert "#" in (tmp_path / "lake-edited.toml").read_text()


async def test_settings_and_options_keep_the_edited_map():
    async with opened("grid-goal") as d:
        await d.press("m", "right", "w", "escape", "s", *"0.5", "enter")
        await d.press("w", "tab", "tab", *"slip=0.5", "enter", "m", "right", "right", "w")
        world = d.app.session.world
        assert (d.app.session.problem.gamma, world.options["slip"]) == (0.5, 0.5)
        assert drawn(d)[0].count("#") == 2


async def test_the_last_of_many_edits_wins():
    async with opened("city:30x30", method="exact") as d:
        await d.press("m")
        for key in ["}", "]", "u", "y", "w", "(", "("] * 2:
            d.send(key)
        await d.settle()
        layout = d.app.session.world.layout
        assert (layout.rows, layout.columns, d.app.session.problem.gamma) == (32, 32, 0.95)
        assert d.snapshot.converged


async def test_the_cliff_cannot_be_edited_and_says_so():
    async with opened("cliff") as d:
        await d.press("m")
        assert d.app.main.tab.id == "solve"
        assert "can be edited" in next(iter(d.app._notifications)).message


async def test_the_rain_dial_gives_gymnasiums_rainy_taxi():
    async with opened(method="exact") as d:
        await d.press("tab", ")", ")", ")", ")")
        assert "rain 0.2" in d.text
        assert d.at("rain", "Controls").style.underline
        assert d.snapshot.values == approx(bellcab.solve("taxi-rain").values)
        assert "rainy_probability=0.8" in d.app.session.here().command_line()


async def test_ticks_mark_where_the_policy_changes_and_the_slider_can_be_dragged():
    async with opened("1 . . 10\n", size=(120, 30), gamma=0.9, method="exact") as d:
        await d.press("(")
        await d.until(lambda: "┿" in d.text)
        assert d.text.count("┿") == 1
        assert d.at("┿").colour.upper() == look_of(d.app).cool
        x, y = d.find("┿")
        await d.drag(d.find("●", "Controls"), (x + 2, y))
        assert d.snapshot.policy[1] == 1
        await d.drag((x + 2, y), (x - 2, y))
        assert d.snapshot.policy[1] == 3
        assert d.app.session.problem.gamma < 0.1


async def test_the_gamma_lesson_has_the_user_turn_the_dial():
    async with opened(lesson="gamma") as d:
        await d.press(*">" * 5, *"(" * 6)
        assert "turn the γ dial" in d.text
        assert (d.app.session.problem.gamma, d.snapshot.policy[1]) == (0.6, 1)
        await d.press("(")
        assert (d.app.session.problem.gamma, d.snapshot.policy[1]) == (0.55, 3)


async def test_a_key_typed_straight_after_enter_is_not_part_of_the_dialog():
    async with opened() as d:
        for key in ["s", *"0.5", "enter", "2"]:
            d.send(key)
        await d.until(lambda: d.app.main.tab.id == "play")
        assert d.app.session.problem.gamma == 0.5


async def test_a_turn_that_is_typed_while_a_lesson_moves_on_does_not_bring_the_old_world_back():
    async with opened(lesson="gamma") as d:
        await d.press(*">>>")
        d.send(">")
        d.send(")")
        await d.settle()
        assert d.app.session.world.model.n_states == 7
        assert d.app.workshop.reading(d.app.workshop.picked) == d.app.session.problem.gamma


async def test_settings_wait_for_an_edit_that_is_on_its_way():
    async with opened("city:30x30") as d:
        await d.press("m")
        for key in ("}", "escape", "s"):
            d.send(key)
        await d.until(lambda: "Settings" in d.text)
        await d.press(*"0.5", "enter")
        assert (d.app.session.world.layout.rows, d.app.session.problem.gamma) == (31, 0.5)
        assert d.app.workshop.unsaved


async def test_a_lesson_that_goes_on_to_the_cliff_closes_the_editor(tmp_path):
    stops = (f'[[stop]]\nworld = "{name}"\ncaption = "Look"\n' for name in ("lake", "cliff"))
    (tmp_path / "two.toml").write_text("".join(stops))
    async with opened(lesson="two.toml") as d:
        await d.press("m", ">")
        assert "CliffWalking" in d.text
        assert "Brushes" not in d.text


async def test_a_loop_that_pays_for_ever_counts_as_that_in_the_tally_and_in_a_match():
    async with opened("S $ . 1\n", gamma=0.9, size=(120, 30)) as d:
        await d.press("3", "space", *"....")
        [line] = [line for line in d.panel("Tally") if "mean return" in line]
        assert line.split()[3:5] == ["inf", "inf"]
        await d.press("2", "right", "right", "right")
        assert "0 of 1 perfect" in d.text
        assert "nan" not in d.text


async def test_tables_that_are_saved_from_an_edited_world_carry_it(tmp_path):
    async with opened("lake", method="exact") as d:
        await d.press("m", "right", "c", "tab", "(", "escape", "ctrl+s")
        report = bellcab.check(next(tmp_path.glob("*.npz")))
        assert report.optimal
        assert fingerprint(report.world) == fingerprint(d.app.session.world)
