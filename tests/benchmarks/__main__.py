"""Print the whole table: `python tests/benchmarks [PART ...]`.

Each comparison is a ratio of two things timed in this same run.
"""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))  # for `support`

# A child's peak memory starts from its parent's, so the commands go first, while this is small.
PARTS = ("commands", "screen", "editing", "puzzles", "solvers", "families", "tasks")

print(
    f"{platform.platform(terse=True)}, {os.cpu_count()} cores, Python {platform.python_version()}\n"
)
print("| what | measured | target |\n| --- | --- | --- |")
for part in sys.argv[1:] or PARTS:
    for row in import_module(f"time_{part}").rows():
        print("|", " | ".join(row), "|", flush=True)
