import json
import re

import pytest
from pytest import approx

import bellcab
from support.driver import opened

BEST = ["up", "left", "down", "down", "p", "up", "up", "up", "up", "d"]  # from state 328
TAXI_KEYS = ["down", "up", "right", "left", "p", "d"]


def card(user):
    return " ".join(" ".join(line[1:-1] for line in user.panel("Match")[1:-1]).split())


async def play_on(user, policy, keys):
    for _ in range(500):
        if (route := user.app.session.playing.frame.yours).end:
            return
        await user.press(keys[policy[route.state]])
    raise AssertionError("the episode never ended")


async def test_a_drive_with_no_mistake_is_perfect():
    async with opened(state=328) as user:
        await user.press("2")
        assert "Values" not in user.text and "5.21" not in user.text
        await user.press(*BEST)
        assert user.status == "Delivered in 10 steps: 11 against the agent's 11. Perfect!"
        assert "Luck" not in user.text
        assert "1 of 1 perfect" in user.text and "100% best moves" in user.text


async def test_a_detour_is_charged_at_the_right_move():
    async with opened(state=328) as user:
        await user.press("2", "up", "right")
        assert user.status.startswith("Mistake, cost 2.59: east")
        await user.press("left", *BEST[1:])
        assert "9 against the agent's 11" in user.status and "1 mistake, costing 2.59" in user.text
        assert "Worst: move 2, east, cost 2.59. It leads the longer way; west was best." in card(
            user
        )
        await user.press(">")
        assert "north was a best move" in user.status
        await user.press(">")
        assert user.status == "Review, move 2 of 12: east cost 2.59. Better was west."


async def test_why_a_move_cost_ten_and_enter_does_what_applies():
    async with opened(state=328) as user:
        await user.press("2", "enter")
        assert "reward -10 (no passenger here)" in user.status
        await user.press("d")
        assert "nobody is aboard" in user.status
        await user.press(*BEST[:4], "enter", "up", "enter")
        assert "this is not a stand" in user.status and "step 9 of 200" in user.text


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_the_ghost_is_in_sight_and_never_ahead(size):
    def middle(colour):
        x, y, width, height = user.widget("Map").region
        rows = user.cells()[y : y + height]
        spots = [n for n, row in enumerate(rows) for c in row[x : x + width] if colour in c[1:3]]
        assert len(spots) > 2
        return sum(spots) / len(spots)

    async with opened(state=328, size=size) as user:
        await user.press("2")
        together = middle("#6cb6ff")
        assert abs(together - middle("#ffc400")) < size[1] / 8
        await user.press("down")
        assert middle("#6cb6ff") < together < middle("#ffc400")
        assert "agent return -1 in 1 step" in user.text


async def test_in_rain_luck_is_told_apart_and_a_seed_replays_the_match():
    policy, screens = bellcab.solve("taxi-rain").policy, []
    for _ in range(2):
        async with opened("taxi-rain", seed=3) as user:
            await user.press("2", "p", "down", "up")
            await play_on(user, policy, TAXI_KEYS)
            assert re.search(
                r"Luck (helped|hurt) you.* move 1, pick-up.* pays -10, not -1", card(user)
            )
            assert "bad luck" in user.text
            screens.append(user.text)
    assert screens[0] == screens[1]


async def test_undo_retry_and_keys_held_past_the_end():
    async with opened(state=328) as user:
        await user.press("2", "down", "u", *BEST, "enter", "enter", "up", "d")
        assert user.status.startswith("Delivered in 10 steps")
        await user.press("r", *BEST)
        assert "Practice" in user.status and "0 of 1 perfect" in user.text
        await user.press("n", "v")
        assert "step 0 of 200" in user.text and user.panel("Values") and user.panel("Policy")


async def test_drowning_is_no_tie():
    async with opened("lake", seed=2) as user:
        await user.press("2", "down", "down", "right")
        assert user.status.startswith("Fell into a hole") and user.status.endswith(
            "You lose: 3 mistakes."
        )
        assert "risk of a bad end" in card(user)


@pytest.mark.parametrize(
    ("keys", "record"),
    [
        (["up", "u", *BEST], ""),
        (["v", "v", *BEST], ""),
        (["down", "u", *BEST], "0 of 1 perfect"),
        (["down", "n"], "0 of 1 perfect"),
        (["down", "s", "enter"], "0 of 1 perfect"),
        (["n", "n", "u"], ""),
    ],
)
async def test_no_match_is_won_or_dropped_for_free(keys, record):
    async with opened(state=328) as user:
        await user.press("2", *keys)
        assert "".join(re.findall(r"\d of \d perfect", user.text)) == record
        assert "Perfect" not in user.text


async def test_the_policy_at_solves_step_can_be_beaten():
    async with opened(state=328, at="i2") as user:
        await user.press("2", "t", "up", "right", "left", *BEST[1:])
        assert user.status.endswith("You win: 1 mistake.") and "vs sweep 448" in user.text
        assert "1 won" in user.text and "never finishes" in card(user)


async def test_to_drown_at_once_beats_nobody():
    async with opened("lake", options={"is_slippery": "false"}, seed=1) as user:
        await user.press("2", "t")
        for _ in range(4):
            await user.press("down", "right")
            assert user.status.endswith("You lose: 1 mistake.")
            await user.press("n")


async def test_endings_in_other_worlds():
    async with opened("lake", options={"is_slippery": "false"}) as user:
        await user.press("2", "down", "right")
        assert user.status.startswith("Fell into a hole")
    async with opened("cliff", options={"max_episode_steps": "3"}) as user:
        await user.press("2", "right")
        assert "reward -100 (over the cliff" in user.status
        await user.press("up", "up")
        assert user.status.startswith("Time-out after 3 steps")


@pytest.mark.parametrize("world", ["grid", "grid-goal", "grid-4x3", "lake8", "cliff", "city:7x3"])
async def test_arrows_mean_the_same_in_every_world(world):
    solved = bellcab.solve(world, seed=1)
    keys = [
        {"↑": "k", "↓": "j", "←": "h", "→": "l"}.get(a.sign, a.key) for a in solved.world.actions
    ]
    async with opened(world, seed=1) as user:
        await user.press("2")
        await play_on(user, solved.policy, keys)
        assert user.status.endswith("Perfect!")


async def test_the_fickle_passenger_changes_their_mind():
    options = {"fickle_passenger": "true", "fickle_probability": "1"}
    async with opened(options=options, state=408, seed=0) as user:
        await user.press("2", "p", "up")
        assert "now wants" in user.status


async def test_a_world_without_a_grid(tmp_path):
    table = [[[[1, 0, -1, False]], [[1, 1, 5, True]]], [[[1, 1, 0, True]], [[1, 1, 0, True]]]]
    (tmp_path / "[bold]two.json").write_text(json.dumps(table))
    async with opened(str(tmp_path / "[bold]two.json"), at="end") as user:
        assert "[bold]two.json" in user.lines[0] and user.panel("Values · all 2 states")
        await user.press("2", "down")
        assert "> action 1" in user.text
        await user.press("enter")
        assert user.status == "Finished in 1 step: 5 against the agent's 5. Perfect!"


async def test_the_agent_drives_fare_after_fare():
    async with opened(state=328, seed=0) as user:
        await user.press("3")
        await user.beat()
        assert user.status == "Step 1: state 328, north, reward -1."
        await user.beat(9)
        assert user.status == "Delivered in 10 steps: return 11."
        assert re.search(r"mean return +11 +7.93", user.text)
        await user.press(",", ".", "r")
        assert "1 episode " in user.text and not user.app.alarms
        await user.press("n", "space")
        await user.beat(40)
        assert re.search(r"[3-5] episodes", user.text)
        await user.press("1")
        assert not user.app.alarms


async def test_the_half_trained_policy_is_stopped_when_it_loops():
    async with opened(state=328, at="i2") as user:
        await user.press("3", "t")
        for _ in range(30):
            await user.press(*"." * ("Stopped in a loop" not in user.status))
        assert "Stopped in a loop" in user.status
        assert "policy at sweep 448" in user.text and re.search(r"loops +100% +100%", user.text)


async def test_the_unthrottled_tally_approaches_the_prediction():
    async with opened("lake", seed=0) as user:
        await user.press("3", "space", *"+++")
        user.send("space")
        await user.until(lambda: not (user.app.session.watching.frame.tally.episodes < 1000))
        await user.press("space")
        assert float(re.search(r"success +([\d.]+)% +74.0%", user.text)[1]) == approx(74, abs=4)
