"""The keys that give a level an answer, as a player would press them."""

from bellcab.worlds.notation.toml import WAYS

KEY_OF = {way: name for name, way in WAYS.items()}


async def go_to(user, state, prefix="shift+"):
    playthrough = user.app.playthrough
    locate = playthrough.puzzle.layout.locate
    while locate(playthrough.cursor).slice != locate(state).slice:
        await user.press("tab")
    _, down, right = (b - a for a, b in zip(locate(playthrough.cursor), locate(state), strict=True))
    keys = ["down"] * down + ["up"] * -down + ["right"] * right + ["left"] * -right
    for key in keys:
        user.send(prefix + key)
    await user.settle()


async def paint(user, answer):
    playthrough = user.app.playthrough
    if "pen up" in user.text:
        await user.press("enter")
    states = [s for s, action in enumerate(answer) if action != playthrough.answer[s]]
    for state in sorted(states, key=lambda s: answer[s] != playthrough.puzzle.first_answer[s]):
        await go_to(user, state)
        action = playthrough.puzzle.world.actions[answer[state]]
        await user.press("x" if answer[state] < 0 else action.key or KEY_OF[action.heading])
    assert playthrough.answer == tuple(answer)


async def mark(user, notch):
    tens, ones = divmod(abs(away := notch - user.app.playthrough.answer[0]), 10)
    await user.press(
        *["up" if away > 0 else "down"] * tens, *["right" if away > 0 else "left"] * ones
    )


async def build(user, answer):
    for state, brush in enumerate(answer):
        if brush != user.app.playthrough.answer[state]:
            await go_to(user, state, prefix="")
            await user.press("enter")


async def run(user):
    """And skip the cabs."""
    await user.press("space", "space")
