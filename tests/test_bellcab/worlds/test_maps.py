"""Map files as people really save them."""

import json

import numpy as np
import pytest
from gymnasium.envs.toy_text.taxi import MAP
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab import InputError

LAKE = ["SFFF", "FHFH", "FFFH", "HFFG"]
GRID = [[".", ".", ".", "+1.5"], [".", "#", ".", "-1"], ["S", ".", ".", "."]]
TABLE = json.dumps({0: {0: [[0.5, 1, 1.0, True], [0.5, 0, -1, False]]}, 1: {0: [[1, 1, 0, True]]}})


def values_of(text, tmp_path):
    path = tmp_path / "map.txt"
    path.write_bytes(text.encode())
    return bellcab.solve(path).values.tolist()


def lines(rows, separator=""):
    return "".join(separator.join(row) + "\n" for row in rows)


RESAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "lower case": str.lower,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "".join(f"   {line}  \n" for line in text.splitlines()),
    "title": lambda text: "My map, week 3\n" + text,
    "short title": lambda text: "Lake\n\n" + text,
    "comment": lambda text: "# exercise 4.1 from the book\n" + text,
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize(
    "clean", [lines(LAKE), lines(GRID, " "), lines(MAP)], ids=["lake", "grid", "taxi"]
)
def test_resaving_changes_nothing(tmp_path, clean, resave):
    assert values_of(RESAVED[resave](clean), tmp_path) == values_of(clean, tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        *(lines(LAKE, separator) for separator in (" ", ",", ";", "\t", ", ")),
        lines([[f'"{cell}"' for cell in row] for row in LAKE], ","),
        "Lake;;;\n" + lines(LAKE, ";") + ";;;\n",
        str(LAKE),
        json.dumps([list(row) for row in LAKE]),
        str(np.asarray(LAKE, dtype="c")),
        "/".join(LAKE),
    ],
)
def test_lakes_in_other_notations(tmp_path, text):
    assert values_of(text, tmp_path) == values_of(lines(LAKE), tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        *(lines(GRID, separator) for separator in (",", ";", "\t", "   ", ", ")),
        lines(GRID, ";").replace("1.5", "1,5"),
        lines(GRID, " ").replace("1.5", "1,5").replace("-", "−"),
    ],
)
def test_grids_in_other_notations(tmp_path, text):
    assert values_of(text, tmp_path) == values_of(lines(GRID, " "), tmp_path)


def test_taxi_pasted_from_python(tmp_path):
    pasted = "MAP = [\n" + "".join(f'    "{row}",\n' for row in MAP) + "]\n"
    assert values_of(pasted, tmp_path) == values_of(lines(MAP), tmp_path)


@pytest.mark.parametrize("name", ["lake-pasted.txt", "lake-windows.txt"])
def test_the_lake_without_its_time_limit(inputs, name):
    solved = bellcab.solve(inputs / name)
    assert solved.values == approx(bellcab.solve("lake").values)
    assert solved.world.time_limit is None and solved.success_rate == approx(0.82352941)


def test_one_column(inputs):
    assert bellcab.solve(inputs / "lake-one-column.txt").success_rate == 1


def test_loose_borders(inputs):
    solved = bellcab.solve(inputs / "taxi-loose-border.txt", gamma=0.95)
    assert solved.values == approx(bellcab.solve("taxi").values)


def test_only_a_goal_that_is_cut_off_is_called_unreachable(inputs):
    assert "cannot be reached" in bellcab.solve(inputs / "lake-cut-off.txt").notes[0]
    unlikely = bellcab.solve(["H" * 900, "S" + "F" * 898 + "G", "H" * 900])
    assert unlikely.start_value < 1e-100 and not unlikely.notes


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("lake-ragged.txt", "row 2 has 2 cells, row 1 has 3"),
        ("lake-unknown-letter.txt", "'X' at row 2, column 2 .* S, F, H or G"),
        ("lake-no-start.txt", "no S"),
        ("taxi-stand-twice.txt", "R is at row 1, column 1 and again at row 2, column 3"),
    ],
)
def test_refused_files(inputs, name, message):
    with pytest.raises(InputError, match=message):
        bellcab.load(inputs / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SXXX\nFFFF\nFFFG\n", "'X' at row 1"),
        ("S . x .\n. . . 1\n", "'x' at row 1, column 3"),
        ("S,,.\n.,.,1\n", "row 1, column 2"),
        ("+-----+\n|R: :G\n| : : |\n+-----+\n", "row 1 .* must start and end"),
        ("S # # ten\n. . . .\n. . . 1\n", "'ten' at row 1"),
        ("0,1,2\nS,.,10\n", "numbers the columns"),
        ("\n \n", "empty"),
        (("F" * 1500 + "\n") * 1500, "limit is 2,000,000"),
    ],
    ids=range(8),
)
def test_a_damaged_row_is_never_taken_for_a_title(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        values_of(text, tmp_path)


@given(
    st.sampled_from([lines(LAKE), lines(GRID, " "), lines(MAP), TABLE, str(LAKE)]),
    st.lists(
        st.tuples(
            st.integers(0, 200),
            st.integers(0, 4),
            st.text('SFHGR.#|:,;-09e[]{}" \n\0é', max_size=3),
        ),
        max_size=4,
    ),
)
def test_a_mutated_file_gives_a_world_or_one_line(tmp_path, text, edits):
    for place, length, new in edits:
        place %= len(text) + 1
        text = text[:place] + new + text[place + length :]
    try:
        assert len(values_of(text, tmp_path)) > 0
    except InputError as error:
        assert str(error).isprintable()
