"""The command line. Nothing heavy is imported until the arguments have been understood."""

import gc
import io
import os
import sys
from contextlib import redirect_stdout
from pkgutil import resolve_name

from bellcab_tui.cli.arguments import UsageError, parse_arguments
from bellcab_tui.cli.output import Output, OutputError

COMMANDS = {
    "open": "opening:open_app",
    "lesson": "opening:lesson",
    "puzzle": "puzzles:puzzle",
    "daily": "puzzles:daily",
    **{name: f"commands:{name}" for name in ("solve", "compare", "check", "grade", "worlds")},
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    sys.stderr = sys.stderr or io.StringIO()  # numpy 2.0 cannot be imported if it is closed
    output = Output(ascii_only="--ascii" in argv)
    try:
        return _run(argv, output)
    except OutputError as error:
        return output.refuse(str(error))
    except KeyboardInterrupt:
        return 130
    finally:
        output.clear_progress()


def _run(argv: list[str], output: Output) -> int:
    try:
        with redirect_stdout(printed := io.StringIO()):
            arguments = parse_arguments(argv)
    except UsageError as error:
        return output.refuse(str(error))
    except SystemExit:  # argparse has printed the help or the version
        output.say(*printed.getvalue().splitlines())
        return 0

    # Nothing here multiplies dense matrices, and starting BLAS's threads slows every launch.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bellcab.errors import InputError

    gc.disable()  # imports leave no garbage, and looking for it takes a twentieth of the launch
    command = resolve_name(f"bellcab_tui.cli.{COMMANDS[arguments['command']]}")
    gc.freeze()
    gc.enable()
    try:
        return int(command(arguments, output))
    except InputError as error:
        return output.refuse(str(error))
    except MemoryError:
        return output.refuse("out of memory: try a smaller world")
