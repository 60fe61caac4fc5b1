"""Grading a folder of submissions, and the spreadsheet that comes of it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bellcab.checking.report import Report
from bellcab.checking.submissions import Grader
from bellcab.errors import InputError
from bellcab.files.reading import read_submission
from bellcab.progress import listening, tick

MOST_FILES = 20_000


class Row(NamedTuple):
    file: str
    optimal: bool = False
    policy_optimal: bool | None = None
    values_right: bool | None = None
    expected_return: float = math.nan
    findings: str = ""
    feedback: str = ""
    error: str = ""


def submissions_in(folder: Path, out: Path | None) -> list[Path]:
    """Its files at any depth, but for hidden ones and the gradebook itself."""
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}: to grade one file, use `bellcab check`")
    found = []
    for path in folder.rglob("*"):
        hidden = any(
            part.startswith((".", "__MACOSX", "__pycache__"))
            for part in path.relative_to(folder).parts
        )
        if hidden or path.is_dir():
            continue
        if out and path.resolve() == out.resolve():
            with path.open("rb") as file:
                if b"file,optimal," not in file.read(30):
                    raise InputError(f"{out} is one of the submissions: choose another name")
            continue
        found.append(path)
        if len(found) > MOST_FILES:
            raise InputError(f"{folder} holds too many files: the limit is {MOST_FILES:,}")
    if not found:
        raise InputError(f"{folder} holds no files to grade")
    return sorted(found)


def grade_files(grader: Grader, folder: Path, paths: list[Path], kind: str | None) -> Iterator[Row]:
    """A row for each, whatever it holds. What it says of its world or γ is passed over."""
    for number, path in enumerate(paths, 1):
        tick(f"grading {number} of {len(paths)}")
        name = path.relative_to(folder).as_posix()
        try:
            if not path.is_file():  # a pipe would be waited on for ever
                raise InputError("this is not a file")
            with listening(lambda _: None):
                report = grader.grade(read_submission(path)._replace(world=None, gamma=None), kind)
        except InputError as error:
            yield Row(name, error=str(error))
        except Exception as error:  # one odd file must not cost a class its grades
            yield Row(name, error=f"it could not be graded ({type(error).__name__})")
        else:
            yield _row(name, report)


def as_csv(rows: list[Row]) -> bytes:
    """With a byte-order mark, without which Excel misreads names."""
    text = io.StringIO()
    csv.writer(text).writerows([Row._fields, *([*map(_cell, row)] for row in rows)])
    return text.getvalue().encode(
        "utf-8-sig" if not text.getvalue().isascii() else "utf-8", "backslashreplace"
    )


def _row(name: str, report: Report) -> Row:
    feedback = [report.verdict, *(finding.message for finding in report.findings), *report.notes]
    names = [action.name for action in report.world.actions]
    for state, _, value, right in report.largest_errors[:1]:
        feedback.append(f"State {state} has {value:.4g} where {right:.4g} is right.")
    for state, action, better, _ in report.costliest[:1]:
        feedback.append(f"In state {state}, {names[better]} is better than {names[action]}.")
    codes = " ".join(finding.code for finding in report.findings)
    verdicts = report.optimal, report.policy_optimal, report.values_right
    return Row(name, *verdicts, report.expected_return, codes, " ".join(feedback))


def _cell(value: object) -> str:
    if isinstance(value, str):  # a spreadsheet would take these for a formula, a number or a date
        return "'" * bool(re.match(r"[\s=+@-]|[\d.,:/eE %-]+$|(?i:true|false)$", value)) + value
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}" if math.isfinite(value) else f"'{value}"
    return "" if value is None else str(value).lower()
