"""Tiles, against tables written by hand and the textbooks' figures."""

import numpy as np
import pytest

import bellcab
from bellcab.worlds.identity import fingerprint

UP, RIGHT, DOWN, LEFT = range(4)


def outcomes(world, state, action):
    merged = {}
    for chance, *rest in world.make_env().unwrapped.P[state][action]:
        merged[tuple(rest)] = merged.get(tuple(rest), 0) + chance
    return pytest.approx(merged)


def test_ice_coins_and_holes_agree_with_a_table_written_by_hand():
    world = bellcab.load("S ~ $\n_ H 5\n", step_reward=-0.5)
    table = {
        (0, RIGHT): {(1, -0.5, False): 1},  # onto the ice, without slipping
        (1, RIGHT): {(2, 0.5, False): 1 / 3, (1, -0.5, False): 1 / 3, (4, -0.5, True): 1 / 3},
        (1, DOWN): {(4, -0.5, True): 1 / 3, (0, -0.5, False): 1 / 3, (2, 0.5, False): 1 / 3},
        (2, UP): {(2, -0.5, False): 1},  # staying on a coin does not pay
        (2, DOWN): {(5, 4.5, True): 1},
        (3, LEFT): {(3, -0.5, False): 1},
    }
    for (state, action), expected in table.items():
        assert expected == outcomes(world, state, action)
    assert world.model.goal.tolist() == [False] * 5 + [True]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("S . G\n", 0.5),
        ("s.g\n", 0.5),
        ('map = "S $ G"\n[tiles]\nG={reward=8}\n$ = { reward = -1 }', 3),
    ],
)
def test_a_grid_may_have_a_goal(text, value):
    assert bellcab.solve(text, gamma=0.5).start_value == value


@pytest.mark.parametrize(
    ("title", "drawn"),
    [(title, "SFFF\nFHFH\nHFFG\n") for title in ("[Set A]", 'MAP = "4x4"', "Mine\n" + "~" * 20)]
    + [(title, "S . .\n. # 1\n") for title in ("Q_1", "SS 24", "____", "[set 1]")],
)
def test_a_title_is_not_taken_for_tiles_or_for_toml(tmp_path, title, drawn):
    (tmp_path / "map.txt").write_text(f"{title}\n{drawn}")
    assert fingerprint(bellcab.load(tmp_path / "map.txt")) == fingerprint(bellcab.load(drawn))


def test_underscores_are_floor():
    assert bellcab.solve("_ _ 5\nS # -5\n", gamma=0.9).start_value == pytest.approx(4.05)


def test_jumps_give_the_values_of_sutton_and_bartos_figure_3_5():
    solved = bellcab.solve('''gamma = 0.9
        map = """
        . A . B .
        . . . . .
        . . . b .
        . . . . .
        . a . . .
        """
        [tiles]
        A = { reward = 10, jump = "a" }
        B = { reward = 5, jump = "b" }''')
    assert solved.values[:5] == pytest.approx([21.9775, 24.4194, 21.9775, 19.4194, 17.4775], 1e-5)


def test_wind_gives_the_fifteen_steps_of_example_6_5():
    rows = [". . . w w w W W w ."] * 7
    rows[3] = "S . . w w w W 0 w ."
    text = f"map = {rows}\ngamma = 1\nset.step_reward = -1\n[tiles]\nw.wind = 1\nW.wind = 'up 2'"
    assert bellcab.solve(text).start_value == -15


def test_a_wall_stops_the_wind():
    world = bellcab.load("map = ['1 # . . w']\ntiles.w.wind = 'left 9'\n")
    assert outcomes(world, 4, UP) == {(2, 0, False): 1}


def test_a_file_changes_the_usual_signs_and_set_changes_the_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('map = "S $ ~ 1"\nset = { slip = 0.5 }\n[tiles]\n"$".reward = 3\n"~".slip = 0')
    assert outcomes(bellcab.load(path), 0, RIGHT) == {(1, 3, False): 0.5, (0, 0, False): 0.5}
    assert outcomes(bellcab.load(path, slip=0), 0, RIGHT) == {(1, 3, False): 1}
    assert outcomes(bellcab.load(path), 2, RIGHT) == {(3, 1, True): 1}


@pytest.mark.parametrize(
    "text",
    [
        'map = """\nSFFF\nFHFH\nFFFH\nHFFG"""',
        'Rules = "Lake"\r\nMap = """\r\nMy lake\r\ns f f f\r\n\r\nf h f h\r\nf f f h\r\nh f f g"""',
        '```toml\rmap\xa0= "SFFF/FHFH/FFFH/HFFG"\r```\n',
        'map = ["SFFF", "FHFH", "FFFH", "HFFG"]\n[tiles]\nG = { reward = 1 }',
    ],
)
def test_a_lake_in_a_file_is_gymnasiums(text):
    assert fingerprint(bellcab.load(text, max_episode_steps=100)) == fingerprint(
        bellcab.load("lake")
    )


def test_a_lake_may_have_firm_ground_walls_and_coins():
    world = bellcab.load('rules = "lake"\nmap = """\nS _ $\nF # G"""')
    assert outcomes(world, 1, 2) == {(2, 1, False): 1}  # a lake's action 2 is right
    assert outcomes(world, 3, 2) == {(3, 0, False): 2 / 3, (0, 0, False): 1 / 3}
    assert np.isclose(bellcab.solve(world, gamma=0.5).values[1], 4 / 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('map = "S c 1"', "'c' at row 1, column 2"),
        ('map = "S c 1"\ntiles.c.rewrad = 1', "no 'rewrad'"),
        ('map = "S c 1"\ntiles.c.slip = 2', "slip of tile 'c' must be a number from 0 to 1"),
        ('map = "S c 1"\ntiles.c.wind = "north"', "wind of tile 'c'"),
        ('map = "S c . . 1"\ntiles.c.jump = "."', "there 2 times"),
        ('map = "S c 1"\ntiles.c.jump = "d"', "there 0 times"),
        ('map = "S H 1"\ntiles.H.jump = "S"', "ends the episode"),
        ('map = "S c 1"\ntiles.cc.reward = 1', "one letter or symbol"),
        ('map = "S . 1"\ntiles.c = 2', "as a table"),
        ('[tiles]\nmap = "S . 1"', "above any"),
        ('map = "S . 1"\ngama = 1', "no 'gama'"),
        ('map = "S . 1"\ngamma = 2', "gamma must be"),
        ('map = "S . 1"\nset.rain = 2', "no option 'rain'"),
        ('map = "S . 1\n', "not valid TOML"),
        ('map = "|R: :G|"\ntiles.c.reward = 1', "no tiles"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(bellcab.InputError, match=cause):
        bellcab.load(text + "\n")
