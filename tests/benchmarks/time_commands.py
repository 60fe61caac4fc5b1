"""Whole processes."""

import os
import subprocess
import sys

from timing import fastest, ms


def process(*arguments):
    """Its seconds, and its peak memory in MB."""

    def run():
        command = [sys.executable, "-m", "bellcab_tui", *arguments]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    return fastest(run, repeats=3, budget=8)


def rows():
    for weather, options, target in (("dry", [], 2), ("rain", ["--set", "is_rainy=true"], 4)):
        seconds, memory = process("solve", "city:100x100:8", *options)
        tenth, _ = process("solve", "city:32x31:8", *options)
        measured = (
            f"{seconds:.2f} s, {memory:.0f} MB; {seconds / tenth:.1f}× a city a tenth its size"
        )
        yield f"`solve city:100x100:8`, {weather}", measured, f"{target} s, 1 GB; 15×"
    yield "`solve`, Taxi", ms(process("solve")[0]), ""
    yield "`--help`", ms(process("--help")[0]), "no numpy, no Textual"
