"""The command line. Nothing heavy is imported until the arguments have been understood."""

import os
import sys

from bellcab_tui.cli.arguments import UsageError, parse_arguments


def main(argv: list[str] | None = None) -> int:
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again as it exits, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130


def _run(argv: list[str]) -> int:
    from bellcab_tui.cli.output import Output

    output = Output(ascii_only="--ascii" in argv)
    try:
        arguments = parse_arguments(argv)
    except UsageError as error:
        return output.refuse(str(error))

    # Nothing here multiplies dense matrices, and starting BLAS's threads slows every launch.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bellcab.errors import InputError
    from bellcab_tui.cli.commands import COMMANDS

    try:
        return COMMANDS[arguments.pop("command")](arguments, output)
    except InputError as error:
        return output.refuse(str(error))
    except MemoryError:
        return output.refuse("out of memory: try a smaller world")
