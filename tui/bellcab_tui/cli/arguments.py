"""Which options each command takes. Their values are checked by the library's `Scenario`."""

import argparse
from typing import Any, NoReturn

from bellcab.solving.registry import METHODS

WORLD_HELP = "taxi (the default), lake, cliff, city:12x8, a map file...: see `bellcab worlds`"
OVERVIEW = """Watch dynamic programming solve Taxi, then drive.

  bellcab [WORLD]               open the app
  bellcab solve [WORLD]         print the result
  bellcab compare [WORLD]       the methods side by side
  bellcab check FILE [WORLD]    grade a table
  bellcab grade FOLDER [WORLD]  grade a class's tables
  bellcab lesson [NAME | FILE]  list the lessons, or open one
  bellcab puzzle [NAME | FILE]  list the levels and your stars, or play one
  bellcab daily                 play the day's level
  bellcab worlds                list the worlds and their options"""


class UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            argument_default=argparse.SUPPRESS,  # so that the defaults stay in the library alone
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            **settings,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}: see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"bellcab {version('bellcab')}")
        parser.exit()


def parse_arguments(argv: list[str]) -> dict[str, Any]:
    """The `command`, and only those arguments that were given."""
    argv = [word for word in argv if word != "--ascii"]  # `main` has seen it, wherever it stood
    commands = command_parsers()
    named = bool(argv) and argv[0] in commands.keys() - {"open"}
    command = argv[0] if named else "open"
    # The subparser is called directly, since only then may WORLD stand among the options.
    return vars(commands[command].parse_intermixed_args(argv[named:])) | {"command": command}


def command_parsers() -> dict[str, _Parser]:
    common, file, world, method, sweeps, kind, report = (_Parser(add_help=False) for _ in range(7))
    learning, epsilon, runs, policy, terms = (_Parser(add_help=False) for _ in range(5))
    common.add_argument("--ascii", action="store_true", help="use no other characters")
    common.add_argument("--version", nargs=0, action=_Version, help="show the version and exit")
    file.add_argument("file", metavar="FILE", help=".npy, .npz, .csv, .txt, .json or .pkl")
    kind.add_argument(
        "--kind", metavar="values|q|policy", help="what the table is, if it could be two things"
    )
    report.add_argument("--json", action="store_true", help="print one JSON object")

    add = world.add_argument
    add("world", metavar="WORLD", nargs="?", help=WORLD_HELP)
    add("--gamma", metavar="G", help="discount, 0 to 1 (default: the world's)")
    add("--set", metavar="KEY=VALUE", action="append", help="an option that `bellcab worlds` lists")
    add("--seed", metavar="N", help="for random values, generated cities and episodes")

    add = method.add_argument
    add("--method", metavar="M", help=", ".join(METHODS))
    add("--sweep", metavar="in-place|synchronous", help="the order of updates (default: in-place)")

    add = sweeps.add_argument
    add("--theta", metavar="T", help="sweeps stop when no change is as large as T (default: 1e-5)")
    add("--eval-sweeps", metavar="K", help="exactly K evaluation sweeps a round")
    add("--rounds", metavar="N", help="stop after N improvements")
    add("--init", metavar="zeros|random", help="the first values (default: zeros)")
    add("--ignore-done", action="store_true", help="carry value across an ending, a common mistake")

    add = learning.add_argument
    add("--episodes", metavar="N", help="how many a learner plays (default: to suit the world)")
    add("--alpha", metavar="A", help="a learner's step size (default: to suit the world)")
    epsilon.add_argument(
        "--epsilon",
        metavar="E",
        help="the chance of exploring (1:0.05 decays); with no learner, be the best at that",
    )
    runs.add_argument("--runs", metavar="N", help="seeds to average the learners over (default: 3)")

    policy.add_argument(
        "--policy", metavar="uniform|FILE", help="this policy's values, not the best"
    )
    add = terms.add_argument
    add("--theta", metavar="T", help="pass whatever a right program that stops at T could hand in")
    add("--sweeps", metavar="K", help="ask for the values after K sweeps from zeros")
    add("--min-return", metavar="R", help="pass any policy whose expected return is R or more")
    folder = _Parser(add_help=False)
    folder.add_argument("folder", metavar="FOLDER", help="a file for each submission, at any depth")

    commands = _Parser(prog="bellcab").add_subparsers()

    def command(name: str, usage: str, description: str, *parents: _Parser) -> Any:
        program = "bellcab" if name == "open" else f"bellcab {name}"
        usage = f"{program} {usage} [options]"
        return commands.add_parser(
            name, prog=program, usage=usage, description=description, parents=[*parents, common]
        ).add_argument

    add = command(
        "open", "[WORLD]", OVERVIEW, world, method, sweeps, learning, epsilon, runs, policy, kind
    )
    add(
        "--at",
        metavar="N",
        help="open after sweep or episode N; iN is after improvement N, end is the end",
    )
    add("--state", metavar="S", help="put the cursor, and the first episode's start, on state S")
    add("--load", metavar="FILE", help="show your own values, Q-table or policy, and go on from it")
    add = command(
        "solve",
        "[WORLD]",
        "Print the result.",
        world,
        method,
        sweeps,
        learning,
        epsilon,
        policy,
        report,
    )
    add(
        "--out",
        metavar="FILE",
        help="tables as .npz, .csv or .json; a figure as .png, .svg, .pdf or .gif",
    )
    add("--at", metavar="N,N,...", help="the moments of a figure, such as 0,1,2,3,10,end")
    add(
        "--vary",
        metavar="NAME=FROM:TO",
        help="where the best policy changes, as gamma or an option does",
    )
    add = command(
        "compare",
        "[WORLD]",
        "The methods side by side.",
        world,
        method,
        sweeps,
        learning,
        epsilon,
        runs,
        report,
    )
    add("--out", metavar="FILE", help="save as .csv or .json, or as a figure")
    command(
        "check", "FILE [WORLD]", "Grade a table.", file, world, kind, terms, policy, epsilon, report
    )
    add = command(
        "grade",
        "FOLDER [WORLD]",
        "Grade a folder of tables.",
        folder,
        world,
        kind,
        terms,
        policy,
        epsilon,
    )
    add("--out", metavar="FILE", help="the gradebook, as .csv (default: print it)")
    add = command("lesson", "[NAME | FILE]", "List the lessons, or open one.")
    add("lesson", metavar="NAME | FILE", nargs="?", help="a name, number or path")
    add = command("puzzle", "[NAME | FILE]", "List the levels and your stars, or play one.", report)
    add("level", metavar="NAME | FILE", nargs="?", help="a name, number or path")
    add = command("daily", "", "Play the day's level, which is the same for everyone.")
    add("--date", metavar="YYYY-MM-DD", help="another day's (default: today)")
    command("worlds", "", "List the worlds and their options.")
    return commands.choices
