"""The app on a pseudo-terminal. Times are to the arrival of the bytes that show the result."""

import random
import time
from pathlib import Path
from statistics import median, quantiles

from timing import ms

from support.terminal import Terminal

LARGE = "city:100x100:8"
SIZES = ((80, 24), (120, 30), (200, 50))
RAIN = ("--set", "is_rainy=true")


def wait(user, text):
    """Only bytes are searched: emulating the terminal would cost more than the app does."""
    seen = b""
    while text.encode() not in seen:
        seen = seen[-200:] + user.child.read_nonblocking(1 << 20, 20)


def idle(user, seconds):
    until = time.perf_counter() + seconds
    while (left := until - time.perf_counter()) > 0:
        user.read(left, emulate=False)


def timed(user, keys, text):
    began = time.perf_counter()
    user.press(*keys)
    wait(user, text)
    return time.perf_counter() - began


def launch(**how):
    began = time.perf_counter()
    with Terminal(**how) as user:
        wait(user, "Paused")
        return time.perf_counter() - began


def cursor_keys(user, count=120):
    times = []
    for n in range(count):
        idle(user, random.uniform(0.04, 0.07))
        times.append(timed(user, ["left" if n % 2 else "right"], f"row 0, column {1 - n % 2}"))
    return times


def stepping(size):
    """Each key's times, to the status line that it brings: the last thing to be painted."""

    def each(key, texts):
        return [timed(user, [key], text) for text in texts if not idle(user, 0.06)]

    with Terminal("--at", "5", "--state", "328", "--seed", "0", size=size) as user:
        wait(user, "sweep 5")
        idle(user, 1)
        yield "`.`", each(".", [f"sweep {n}:" for n in range(6, 40)])
        yield "`,`", each(",", [f"sweep {n}:" for n in range(38, 10, -1)])
        yield "`b`", each("b", [f"state {n}" for n in range(20)])
        yield "`]`", each("]", [f"Improvement {n}" for n in range(1, 13)])
        yield "`[`", each("[", [f"Improvement {n}" for n in range(11, 0, -1)])
        timed(user, "2", "Your fare")
        idle(user, 0.5)
        yield (
            "Play",
            [t for _ in range(8) for t in each("up", ["north,"]) + each("down", ["south,"])],
        )
        timed(user, ["3", "space"], "space runs")
        idle(user, 0.5)
        yield "Agent", each(".", [f"at step {n}" for n in range(1, 10)])


def cpu_seconds(user):
    fields = Path(f"/proc/{user.child.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / 100


def rows():
    pairs = [(launch(), launch(module="bare_app", cwd=Path(__file__).parent)) for _ in range(9)]
    ours, bare = map(min, zip(*pairs, strict=True))
    yield (
        "launch to a painted Taxi screen",
        f"**{ours / bare:.2f}×**: {ms(ours)} against {ms(bare)} (a bare app)",
        "at most 2×",
    )

    # At γ = 1 and this θ, Taxi's first evaluation lasts long enough to press keys in.
    for world, slow in (("taxi", ("--gamma", "1", "--eval-sweeps", "9999999")), (LARGE, ())):
        for size in SIZES:
            with Terminal(world, "--state", "0", *slow, size=size) as user:
                wait(user, "Paused")
                idle(user, 4 * (world == LARGE))
                idle(user, 1)
                paused = cursor_keys(user)
                user.press(*"+++", "space")
                running = quantiles(cursor_keys(user), n=20)[-1]
            measured = (
                f"paused, median {ms(median(paused))}; unthrottled, 95th percentile {ms(running)}"
            )
            yield f"key to paint, `{world}`, {size[0]}×{size[1]}", measured, "16 ms; 50 ms"

    for size in SIZES:
        medians = ", ".join(f"{name} {ms(median(times))}" for name, times in stepping(size))
        yield f"keys that step, Taxi, {size[0]}×{size[1]}", medians, "16 ms"

    with Terminal("--at", "5") as user:
        wait(user, "sweep 5")
        if Path("/proc").exists():
            idle(user, 0.5)
            before = cpu_seconds(user)
            idle(user, 5)
            yield "paused for 5 s", f"{ms(cpu_seconds(user) - before)} of processor time", "none"

    with Terminal(LARGE, *RAIN) as user:
        wait(user, "solving")
        began = time.perf_counter()
        user.press("q")
        user.wait_for_exit()
        yield "quit in mid-solve, 720,000 states", ms(time.perf_counter() - began), "500 ms"
    with Terminal(LARGE, *RAIN) as user:
        wait(user, "solving")
        timed(user, "w", "Russell")
        timed(user, ["down"], "is_rainy=false")
        yield "change of world in mid-solve", ms(timed(user, ["enter"], "Paused")), "500 ms"
