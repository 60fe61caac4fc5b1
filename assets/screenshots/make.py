"""Make the pictures in this folder from the real app: `python assets/screenshots/make.py`.

It needs the `test` and `pictures` extras, and the DejaVu Sans Mono font.
"""

import re
import sys
import time
from copy import copy
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

from picture import picture

HERE = Path(__file__).parent
sys.path.append(str(HERE.parents[1] / "tests"))

from support.terminal import Terminal  # noqa: E402

LARGE = (160, 44)


def shot(user, *keys, shows):
    user.press(*keys)
    user.wait_for(shows)
    while user.read(0.25):
        pass
    return picture(user.screen)


def animation():
    with Terminal(size=LARGE) as user:
        frames = [shot(user, shows="faint"), shot(user, ".", shows="sweep 1:")]
        frames += [shot(user, "]", shows=f"Improvement {n},") for n in range(1, 13)]
        frames.append(shot(user, "]", shows="Converged"))
    times = [1500, *[900] * (len(frames) - 2), 4000]
    frames[0].save(
        HERE / "solve.gif", save_all=True, append_images=frames[1:], duration=times, loop=0
    )


def fleet():
    """The ledge, and then the long way round."""
    frames, times = [], []
    with Terminal("puzzle", "long-way", size=(110, 30), env={"BELLCAB_DATA": mkdtemp()}) as user:
        user.wait_for("Pen down")
        for keys in ("lllll", "kkllllljj"):
            frames.append(shot(user, *keys, shows="Pen down"))
            times.append(1200)
            user.press("space")
            user.wait_for("Cabs out")
            screens = []
            while "Cabs out" in user.text:
                time.sleep(0.07)
                while user.read(0.004):
                    pass
                screens.append(
                    SimpleNamespace(
                        columns=110,
                        lines=30,
                        buffer={y: copy(row) for y, row in user.screen.buffer.items()},
                    )
                )
            frames += [*map(picture, screens), shot(user, shows="Score")]
            times += [80] * len(screens) + [2200]
    frames[0].save(
        HERE / "fleet.gif", save_all=True, append_images=frames[1:], duration=times, loop=0
    )


def stills():
    with Terminal("--state", "328", "--seed", "0", "--at", "end") as user:
        shot(user, shows="Converged").save(HERE / "solve.png")
        shot(user, "4", "end", shows="all are optimal").save(HERE / "compare.png")
    with Terminal("taxi-rain", "--state", "328", "--seed", "3", size=(120, 30)) as user:
        shot(user, "2", "up", "right", "up", shows="step 3").save(HERE / "play.png")
        user.press("3", *"+++")
        user.wait_until(lambda: re.search(r"\d,\d{3} episodes", user.text))
        shot(user, "space", "n", ".", ".", ".", shows="at step 3").save(HERE / "agent.png")
    with Terminal(
        "lake",
        "--method",
        "vi",
        "--at",
        "end",
        size=(120, 30),
        env={"TEXTUAL_THEME": "textual-light"},
    ) as user:
        shot(user, shows="Converged").save(HERE / "lake.png")
    with Terminal("lake8", "--method", "exact", size=(120, 30), cwd=mkdtemp()) as user:
        shot(user, "m", "right", "right", "down", "w", "down", "w", shows="(edited)")
        shot(user, *["down"] * 4, "right", "f", "right", "e", "+", "(", shows="┿")
        shot(user, "up", "up", "o", "right", "right", shows="Converged")
        user.wait_until(lambda: user.text.count("┼") > 1)
        shot(user, shows="┿").save(HERE / "editor.png")


if __name__ == "__main__":
    animation()
    fleet()
    stills()
