"""Worlds that are charts, that lack some actions, or that never end."""

import json
import re

import pytest

from support.driver import opened


def dots(user, title):
    x, y, width, height = user.widget(title).region
    cells = (cell for row in user.cells()[y : y + height] for cell in row[x : x + width])
    return [cell for cell in cells if "\u2800" < cell.sign <= "\u28ff"]


async def test_the_gambler_is_two_curves_with_every_tie():
    async with opened("gambler", method="exact", state=51) as user:
        assert "0.403 at 51" in user.text and "stake: 49, 1" in user.text
        assert len(dots(user, "Values")) > 25 and len({c.colour for c in dots(user, "Policy")}) == 2
        await user.press("up", *["right"] * 3)
        assert "stake: 36, 11, 14" in user.text and "inf" not in user.text


async def test_car_rental_is_two_heat_maps():
    async with opened("car-rental", method="exact", state=420, size=(200, 50)) as user:
        assert "5 5 4 4 3 3 3 3 2 2 2 2 2 1 1 1 0 0 0" in " ".join(
            user.text.replace("▀", " ").split()
        )
        assert user.at("-4", "Policy").ground != user.at("5▀", "Policy").ground
        await user.press("down", "x")
        assert "19 cars at first, 0 at second" in user.text and "to first" not in user.text


async def test_only_the_stakes_that_one_has_can_be_played():
    async with opened("gambler", state=2, seed=0) as user:
        await user.press("2")
        assert "stake 2" in user.text and "stake 3" not in user.text
        await user.press("up", "enter")
        assert re.search(r"stake 2 +0 best", user.text) and "inf" not in user.text


@pytest.mark.parametrize("world", ["grid-ab", "windy", "gambler", "car-rental", "grid-bridge"])
async def test_every_tab_works(world):
    async with opened(world, seed=0) as user:
        for key in [
            ".",
            "]",
            "v",
            "f",
            "f",
            "o",
            "z",
            "2",
            "enter",
            "v",
            "3",
            ".",
            "t",
            "4",
            "space",
        ]:
            await user.press(key)
            assert "nan" not in user.text and "unknown" not in user.text
            if world in ("grid-ab", "car-rental"):
                assert not re.search("succe|goal|never finish|time-out", user.text)


async def test_the_agent_earns_by_the_step_where_nothing_ends():
    async with opened("grid-ab", seed=0, state=1) as user:
        await user.press("3", "space", *"." * 100)
        assert user.status.startswith("2 a step over 100 steps")
        assert re.search(r"reward per step +2 +2", user.text)


async def test_names_are_shown(tmp_path):
    table = {"[b]low": {"wait": [[1, "[b]low", 1, False]], "charge": [[1, "high", 0, False]]}}
    table["high"] = {"search": [[1, "[b]low", 9, False]]}
    (tmp_path / "robot.json").write_text(json.dumps(table))
    async with opened(str(tmp_path / "robot.json"), method="exact") as user:
        assert re.search(r"\[b\]low +447.7\d* +1 charge", user.text) and "Q wait" in user.text
