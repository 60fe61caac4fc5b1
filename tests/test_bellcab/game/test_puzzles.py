"""Scores, par, hints and the fleet, against plain loops and Gymnasium's own `step`."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bellcab import InputError
from bellcab.exact.evaluation import prospects
from bellcab.game.puzzles.fleet import fleet_of
from bellcab.game.puzzles.level import campaign, load_level, read_level
from bellcab.game.puzzles.puzzle import puzzle_of

PAINT = [name for name, level in campaign().items() if level.kind == "paint"]
HEAD = 'title = "T"\nbrief = "B"\n'


def level(text):
    return puzzle_of(read_level(HEAD + text, "t"))


def shipped(name):
    return puzzle_of(campaign()[name])


def moves(puzzle, answer, state):
    actions = range(puzzle.choices) if answer[state] < 0 else [answer[state]]
    return [
        (p / len(actions), *rest) for a in actions for p, *rest in puzzle.model.outcomes(state, a)
    ]


def plain_values(puzzle, answer):
    n = len(answer)
    system, rewards = np.eye(n), np.zeros(n)
    for state in range(n):
        for p, after, reward, done in moves(puzzle, answer, state):
            rewards[state] += p * reward
            system[state, after] -= p * puzzle.gamma * (not done)
    return np.linalg.solve(system, rewards)


def paintings(puzzle):
    cells = [st.integers(-1, puzzle.choices - 1) if p else st.just(-1) for p in puzzle.paintable]
    return st.tuples(*cells)


def test_the_campaign():
    levels = campaign().values()
    assert len(levels) >= 18 and {each.kind for each in levels} == {
        "paint",
        "dial",
        "design",
        "predict",
    }
    assert all(each.idea and each.chapter and puzzle_of(each).par for each in levels)
    assert load_level("Thin Ice") is load_level("9") is campaign()["thin-ice"]


def test_the_figures_that_the_levels_state():
    ice, lake = shipped("thin-ice"), shipped("frozen-lake")
    assert ice.trial(ice.obvious).score == 2
    assert (way := shipped("long-way")).trial(way.obvious).score == 59
    rates = [
        prospects(lake.model, lake.trial(a).policy, None) for a in (lake.obvious, lake.solution)
    ]
    assert [rate.success_rate for rate in rates] == approx([0.045, 0.824], abs=1e-3)
    for name, exact in {
        "patience": 0.1**0.25,
        "any-exit": -1.6497,
        "tips": 10 / 9,
        "how-much-risk": 0.0486,
    }.items():
        assert (dial := shipped(name)).reading(dial.breakpoint) == approx(exact, abs=1e-4)
    coin = 'gamma = 0.9\nmap = "S . . . 10 / . . $ . ."'
    assert fleet_of((p := level(coin)).trial(p.solution), p.start).won.all()
    assert not fleet_of((p := shipped("easy-money")).trial(p.solution), p.start).won.any()


@given(st.sampled_from(["long-way", "crosswind", "every-corner", "downpour"]), st.data())
def test_score_and_hint_against_a_dense_solve(name, data):
    puzzle = shipped(name)
    answer = data.draw(paintings(puzzle))
    random, yours, best = (
        puzzle.start @ plain_values(puzzle, each)
        for each in ([-1] * len(answer), answer, puzzle.solution)
    )
    assert puzzle.trial(answer).score == max(
        0, math.floor(100 * (yours - random) / (best - random) + 1e-9)
    )
    costs, losses, spread = puzzle.problem.optimum.costs, np.zeros(len(answer)), puzzle.start
    cost = [costs[a, s] if a >= 0 else costs[:, s].mean() for s, a in enumerate(answer)]
    forwards = puzzle.trial(answer).policy.chain(puzzle.model).transitions.toarray()
    for step in range(600):
        losses, spread = losses + puzzle.gamma**step * spread * cost, spread @ forwards
    assert losses.sum() == approx(best - yours)
    if (hint := puzzle.hint(answer)) is not None:
        assert losses[hint] == approx(losses.max())


@pytest.mark.parametrize("name", ["long-way", "frozen-lake"])
def test_the_score_matches_long_roll_outs(name):
    puzzle, chance = shipped(name), np.random.default_rng(0)
    env = puzzle.world.make_env().unwrapped
    env.reset(seed=0)

    def roll_out(answer):
        (state, _), total = env.reset(), 0.0
        for step in itertools.count():
            action = answer[state] if answer[state] >= 0 else chance.integers(4)
            state, reward, done, *_ = env.step(action)
            total += puzzle.gamma**step * reward
            if done:
                break
        return total

    answers = puzzle.first_answer, puzzle.obvious, puzzle.solution
    random, obvious, best = (np.mean([roll_out(a) for _ in range(3000)]) for a in answers)
    assert puzzle.trial(puzzle.obvious).score == approx(
        100 * (obvious - random) / (best - random), abs=4
    )


def test_only_an_optimal_policy_scores_100_and_any_tie_does():
    puzzle = level('gamma = 0.9\nmap = "S . / . 1"')
    assert puzzle.trial((1, 2, -1, -1)).score == puzzle.trial((2, 0, 1, -1)).score == 100
    near = level('gamma = 0.9\nmap = "9.999 S 10"')
    assert near.trial((-1, 3, -1)).score == 99
    idle = level('gamma = 1\nmap = "H S . 1"')  # to bump the wall for ever ties, step by step
    assert idle.trial((-1, 1, 0, -1)).score == 0 and idle.hint((-1, 1, 0, -1)) == 2


@given(st.sampled_from(PAINT), st.data())
def test_the_fleet_keeps_to_the_exact_shares(name, data):
    puzzle = shipped(name)
    answer = data.draw(st.sampled_from([puzzle.obvious, puzzle.solution]) | paintings(puzzle))
    fleet = fleet_of(trial := puzzle.trial(answer), puzzle.start)
    n, ended = len(answer), np.zeros(len(answer))
    going, ending = np.zeros((2, n, n))
    for state in range(n):
        for p, after, _, done in moves(puzzle, answer, state):
            (ending if done else going)[state, after] += p
    spread, errors = puzzle.start, []
    for step, states in enumerate(fleet.states):
        errors.append(np.abs(np.bincount(states, minlength=n) - 100 * (spread + ended)).max())
        if step:
            driving = fleet.ends >= step
            assert (going + ending)[fleet.states[step - 1], states][driving].all()
        spread, ended = spread @ going, ended + spread @ ending
    assert max(errors[:4]) < 7 and np.mean(errors) < 6
    if len(fleet.skids) < 600:  # no cab that would end was cut short
        in_the_end = puzzle.start @ np.linalg.solve(np.eye(n) - (1 - 1e-11) * going, ending)
        counts = np.bincount(fleet.states[-1][np.isfinite(fleet.ends)], minlength=n)
        assert np.abs(counts - 100 * in_the_end).max() < 1
    assert fleet.takings[-1] == approx(puzzle.start @ trial.values)


def test_a_larger_fleet_comes_closer():
    puzzle = shipped("frozen-lake")
    fleet = fleet_of(trial := puzzle.trial(puzzle.obvious), puzzle.start, cabs=5000)
    forwards = trial.policy.chain(puzzle.model).transitions.toarray()
    for step in range(20):
        shares = np.bincount(fleet.states[step][fleet.ends > step], minlength=16) / 5000
        assert shares == approx(puzzle.start @ np.linalg.matrix_power(forwards, step), abs=0.002)


def test_stars():
    puzzle = shipped("thin-ice")

    def stars(*scores, hinted=False):
        return puzzle.stars(type(puzzle.attempt())("", (), None, scores, hinted))

    assert (puzzle.par, puzzle.first_star) == (3, 51)
    assert [stars(), stars(50), stars(51, 2), stars(1, 2, 100), stars(1, 2, 3, 100)] == [
        0,
        0,
        1,
        3,
        2,
    ]
    assert stars(100, hinted=True) == 2


def test_a_design_must_be_strictly_best_and_par_is_the_fewest_edits():
    tie = level('kind = "design"\nbrushes = "wall"\nvisit = [0, 1]\nmap = "S . / . 1"')
    assert (tie.trial(tie.first_answer).score, tie.solution, tie.par) == (0, (-1, -1, 0, -1), 1)
    home = shipped("go-home")
    singles = [home.toggled(home.first_answer, s, 0) for s in range(10) if home.brushes_for(s)]
    assert home.par == 3 and not any(home.trial(answer).score for answer in singles)
    for cells in itertools.combinations([s for s in range(10) if home.brushes_for(s)], 3):
        trial = home.trial(tuple(0 if s in cells else -1 for s in range(10)))
        assert bool(trial.score) == fleet_of(trial, home.start).won.all()


@pytest.mark.parametrize(
    "text",
    [
        'map = """\nS . .\n. # +1\n"""',
        'MAP = ["S . .", ". # 1"]\nKind = "Paint"',
        'map = "s . . / . # 1"\ngamma = "0,99"',
        "map = '''\nS;.;.\n\n.;#;1\n'''",
        "map = '''\nS\t.\t.\n.\t#\t1\n'''",
        'world = """\nS . .\n. # 1"""',
    ],
)
def test_a_map_as_people_write_it(text):
    assert level(text).solution == (1, 1, 2, 0, -1, -1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "either map .* or world"),
        ('map = "S 1"\nworld = "lake"', "not both"),
        ('map = "S . 1"\nkind = "race"', "kind must be paint, dial, design or predict"),
        ('map = "S . 1"\nvary = "gamma=0:1"', "'vary' is not a key of a paint level"),
        ('world = "os:Env-v0"', "would import code"),
        ('world = "city:30x30"', "limit is 2,500"),
        ('map = "S . # 1"', "cannot be won: no exit can be reached"),
        ('map = "S . 1"\ngamma = 1', "cannot be won: driving at random earns as much"),
        ('map = "S $ . 1"\ngamma = 1', "cannot be won: driving on for ever"),
        ('map = "S . . 1"\narrows = 2', "cannot be won: no optimal policy has only 2 new"),
        ('map = "S . . 1"\ngiven = "> < . ."\nlocked = [0, 1]', "cannot be won: .* locked"),
        ('map = "S . . 1"\ngiven = "> >"', "given needs a sign for each cell: 1 rows of 4"),
        ('map = "S . . 1"\ngiven = "> z . ."', "'z' in given is not an arrow"),
        ('map = "S . . 1"\nlocked = [[1, 0]]', r"from \[0, 0\] to \[0, 3\]"),
        ('map = "S . . 1"\nstate = 3', "state 3 is a wall or an exit"),
        ('map = "9 S . . 10"\ngamma = 0.9\nstar = 1\nobvious = ". . > > ."', "star must be above"),
        ('map = "S . 1"\nslip = 0.2', "write set = "),
        ('map = "S . 1"\ngiven = "> > ."', "optimal already"),
        ('map = "S . 1"\nkind = "dial"', "needs its dial"),
        ('map = "S . 1"\nkind = "dial"\nvary = "gamma=0:1"', "never changes its mind"),
        ('map = "S . 1"\nkind = "dial"\nvary = "gamma=0:2"', "gamma must be a number from 0 to 1"),
        ('world = "grid-4x3"\nkind = "dial"\nstate = 6\nvary = "step=-2:0"', "-1.65, -0.027"),
        ('map = "S . 1"\nkind = "design"\nbrushes = ["ice"]', "already does"),
        ('map = "S . # 1"\nkind = "design"\nbrushes = ["ice"]', "no edits, up to 3"),
        ('map = "S . # 1"\nkind = "design"\nbrushes = ["lava"]', "brushes lists some of"),
        ('world = "taxi"\nkind = "design"', "needs a grid or a lake"),
        ('map = "S . 1"\ngamma = 1\nkind = "predict"\nask = "action"', "all actions tie"),
    ],
)
def test_a_level_that_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        _ = level(text).par


def test_a_search_that_would_take_too_long_is_refused_at_once():
    rows = " / ".join(["S" + " ." * 29, *[". " * 30] * 28, "# " * 30, "1" + " ." * 29])
    with pytest.raises(InputError, match="too many ways"):
        _ = level(f'kind = "design"\nbrushes = ["ice", "coin"]\nmap = "{rows}"').par


def test_a_value_is_right_to_the_digits_shown():
    question = level('kind = "predict"\ngamma = 0.9\nmap = "S . . . . 10"').question
    guesses = (6.561, 6.56, 6.57, 6.55, 6.6, 7.29)
    assert [question.is_right(guess) for guess in guesses] == [True] * 3 + [False] * 3
    tiny = level('kind = "predict"\ngamma = 0.1\nmap = "S . . . 1"').question
    assert tiny.is_right(0.001) and not tiny.is_right(0)


def test_rounding_does_not_spoil_a_level_whose_best_value_is_0():
    rows = "~ ~ ~ ~ -10 # / ~ ~ . . ~ +10 / ~ ~ -10 ~ -10 ~ / S # # ~ ~ # / -10 ~ # # . ~"
    puzzle = level(f'gamma = 0.97\nmap = "{rows}"')
    greedy = puzzle.trial(puzzle.first_answer).q.argmax(axis=0)
    assert puzzle.trial(tuple(puzzle.trial(tuple(greedy)).q.argmax(axis=0))).score == 100
