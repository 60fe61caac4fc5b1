"""Which options each command takes. Their values are checked by the library's `Settings`."""

import argparse
from typing import Any, NoReturn

OPTIONS = {
    "--method": ("pi|vi|exact", "policy iteration, value iteration, or straight to the answer"),
    "--gamma": ("G", "discount, 0 to 1 (default: the world's)"),
    "--theta": ("T", "sweeps stop when the largest change is below T (default: 1e-5)"),
    "--sweep": ("in-place|synchronous", "the order of updates (default: in-place)"),
    "--eval-sweeps": ("K", "exactly K evaluation sweeps a round"),
    "--rounds": ("N", "stop after N improvements"),
    "--init": ("zeros|random", "the first values (default: zeros)"),
    "--ignore-done": ("", "carry value across an episode's end, as many tutorials do by mistake"),
    "--set": ("KEY=VALUE", "a world's option; repeatable; `bellcab worlds` lists them"),
    "--seed": ("N", "for random values, generated cities and episodes"),
    "--at": ("N", "open just after sweep N; iN is after improvement N, and end is the end"),
    "--state": ("S", "put the cursor, and the first episode's start, on state S"),
    "--load": ("FILE", "show your own values, Q-table or policy, and go on from it"),
    "--kind": ("values|q|policy", "what the table is, if it could be two things"),
    "--json": ("", "print one JSON object"),
    "--out": ("FILE", "write the result to a file"),
    "--ascii": ("", "use no other characters"),
}
_SWEEPS = "--gamma --theta --eval-sweeps --rounds --init --ignore-done --set --seed"
COMMANDS = {
    "open": ("[WORLD]", "open the app", f"--method --sweep {_SWEEPS} --at --state --load --kind"),
    "solve": ("[WORLD]", "print the result", f"--method --sweep {_SWEEPS} --json --out"),
    "compare": ("[WORLD]", "the methods side by side", f"{_SWEEPS} --json --out"),
    "check": ("FILE [WORLD]", "grade a table", "--gamma --kind --set --seed --json"),
    "lesson": ("[NAME | FILE]", "list the lessons, or open one", ""),
    "worlds": ("", "list the worlds and their options", ""),
}
OUT_HELP = {
    "solve": "save values, Q and policy as .npz, .csv or .json",
    "compare": "save as .csv or .json",
}
WORLD_HELP = "taxi (the default), lake, cliff, city:12x8, a map file...: see `bellcab worlds`"


class UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}: see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"bellcab {version('bellcab')}")
        parser.exit()


def parse_arguments(argv: list[str]) -> dict[str, Any]:
    """Only what was given, so that the defaults stay in one place."""
    argv = [word for word in argv if word != "--ascii"]  # `main` has seen it, wherever it stood
    named = bool(argv) and argv[0] in COMMANDS and argv[0] != "open"
    command = argv[0] if named else "open"
    positionals, summary, options = COMMANDS[command]
    program = f"bellcab {command}" if named else "bellcab"
    parser = _Parser(
        program,
        usage=f"{program} {positionals} [options]",
        description=f"{summary.capitalize()}." if named else _overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    if command == "check":
        parser.add_argument("file", metavar="FILE", help=".npy, .npz, .csv, .txt, .json or .pkl")
    if command == "lesson":
        parser.add_argument(
            "lesson", metavar="NAME | FILE", nargs="?", help="a name, number or path"
        )
    if "WORLD" in positionals:
        parser.add_argument("world", metavar="WORLD", nargs="?", help=WORLD_HELP)
    for option in [*options.split(), "--ascii"]:
        metavar, text = OPTIONS[option]
        text = OUT_HELP[command] if option == "--out" else text
        if metavar:
            action = "append" if option == "--set" else "store"
            parser.add_argument(option, metavar=metavar, help=text, action=action)
        else:
            parser.add_argument(option, help=text, action="store_true")
    parser.add_argument("--version", nargs=0, action=_Version, help="show the version and exit")
    given = vars(parser.parse_intermixed_args(argv[named:]))
    return given | {"command": command}


def _overview() -> str:
    lines = [
        f"  {f'bellcab {name} {positionals}'.replace(' open', ''):<30}{summary}"
        for name, (positionals, summary, _) in COMMANDS.items()
    ]
    return "\n".join(["Watch dynamic programming solve Taxi, then drive.", "", *lines])
