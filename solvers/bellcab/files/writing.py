"""Writing a file so that nothing is lost."""

import itertools
import os
import secrets
import shutil
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from bellcab.errors import InputError, quote


def check_target(path: Path, suffixes: tuple[str, ...], source: Path | None) -> str:
    """The path's suffix. A hopeless path is refused, as is the `source` of the world."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"cannot save as {quote(path.name)}: end it in {' or '.join(suffixes)}")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir can raise)
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    same = False
    with suppress(OSError, ValueError):
        same = source is not None and path.samefile(source)
    if same:
        raise InputError(f"saving would overwrite the world itself, {path}: choose another name")
    return path.suffix.lower()


def write_as_new(wanted: Path, write: Callable[[Path], object]) -> Path:
    """Write to this path, or if it is taken, to the first free one with a number after it."""
    for attempt in itertools.count(1):
        path = wanted.with_stem(wanted.stem + f"-{attempt}" * (attempt > 1))
        try:
            path.touch(exist_ok=False)  # claims the name
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        try:
            write(path)
        except BaseException:
            path.unlink()
            raise
        break
    return path


def write_atomically(path: Path, write: Callable[[IO[bytes]], object]) -> None:
    """The file is either as it was or complete. It keeps its mode, and a symlink stays one."""
    try:
        target = Path(os.path.realpath(path))
        try:
            mode = target.stat().st_mode
        except FileNotFoundError:
            mode = None
        if mode is not None:
            with target.open("ab") as file:  # fails if it may not be written
                if not stat.S_ISREG(mode):  # a pipe or a device, which must not be replaced
                    write(file)
                    return
        draft = target.with_name(f".bellcab-{secrets.token_hex(4)}.part")
        try:
            with draft.open("xb") as file:
                if mode is not None:
                    shutil.copymode(target, draft)
                write(file)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
