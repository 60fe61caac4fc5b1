"""Tables whose labels say where each number belongs."""

import io
import pickle
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.checking.interpreting import interpret
from bellcab.files.reading import as_submission, read_submission
from bellcab.game.lessons import load_lesson

LAKE = bellcab.load("lake")
V, Q, POLICY = (getattr(bellcab.solve(LAKE), name) for name in ("values", "q", "policy"))
ROW, COLUMN = np.divmod(np.arange(16), 4)


@pytest.fixture
def read(tmp_path):
    def read(content, world=LAKE):
        if not isinstance(content, str | bytes):
            return interpret(as_submission(content), world)
        (tmp_path / "t").write_bytes(content.encode() if isinstance(content, str) else content)
        return interpret(read_submission(tmp_path / "t"), world)

    return read


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


@pytest.mark.parametrize("name", ["lake-values-by-coordinates.csv", "lake-q-initials.csv"])
def test_the_samples(inputs, name):
    report = bellcab.check(inputs / name, "lake")
    assert report.optimal and report.values_right


@pytest.mark.parametrize("names", [("row", "col"), ("Row", "Column"), ("r", "c"), ("i", "j")])
@pytest.mark.parametrize("base", [0, 1])
def test_coordinates(read, names, base):
    frame = shuffled(pd.DataFrame({names[1]: COLUMN + base, "value": V, names[0]: ROW + base}))
    for text in (frame.to_csv(index=False), frame.reset_index(drop=True).to_csv(sep=";")):
        assert read(text).numbers == approx(V)
    assert read(frame[frame["value"] > 0].to_csv(index=False)).numbers == approx(V)
    assert read(frame.set_index(list(names))["value"]).numbers == approx(V)


def test_taxis_coordinates(read, taxi):
    places = np.unravel_index(np.arange(500), (5, 5, 5, 4))
    frame = pd.DataFrame(
        dict(zip(("taxi_row", "taxi_col", "pass_loc", "dest"), places, strict=True))
    )
    frame["V"] = values = bellcab.solve(taxi).values
    assert read(shuffled(frame).to_csv(index=False), taxi).numbers == approx(values)
    with pytest.raises(InputError, match="needs a column passenger"):
        read(frame.drop(columns="pass_loc").to_csv(index=False), taxi)


@pytest.mark.parametrize(
    "names",
    [
        "L D R U",
        "W S E N",
        "← ↓ → ↑",
        "< v > ^",
        "west south east north",
        "a0 a1 a2 a3",
        "1 2 3 4",
        "Q_L Q_D Q_R Q_U",
        "Q(s,left) Q(s,down) Q(s,right) Q(s,up)",
    ],
)
def test_action_headings_in_any_order(read, names):
    frame = shuffled(pd.DataFrame(Q, columns=names.split()).iloc[:, [3, 1, 0, 2]])
    assert read(frame.to_csv()).numbers == approx(Q) == read(frame).numbers
    if not names[0].isdigit():
        assert read(frame.sort_index().to_csv(index=False)).numbers == approx(Q)


@pytest.mark.parametrize("units", ["-,-,-,-,-", ",m,m,m,m", "(n),(a),(b),(c),(d)"])
def test_a_row_of_units_and_an_index_at_the_end(read, units):
    frame = pd.DataFrame(Q, columns=list("LDRU"))[list("UDLR")]
    assert read(frame.to_csv().replace("\n", f"\n{units}\n", 1)).numbers == approx(Q)
    assert read(shuffled(frame.assign(**{"": range(16)})).to_csv(index=False)).numbers == approx(Q)


def test_taxis_initials(read, taxi):
    q = bellcab.solve(taxi).q
    assert read(pd.DataFrame(q, columns=list("SNEWPD"))[list("NSWEDP")], taxi).numbers == approx(q)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame(Q, columns=list("LURO")), "cannot tell the actions"),
        (pd.DataFrame({"x": COLUMN, "y": ROW, "value": V}), "head them col and row"),
        (pd.DataFrame({"row": ROW, "col": 0, "value": V}), "state 0 has 4 rows"),
        (pd.DataFrame({"row": ROW * 2, "col": COLUMN, "value": V}), "no row 6"),
    ],
)
def test_what_is_ambiguous_is_refused(read, frame, message):
    with pytest.raises(InputError, match=message):
        read(frame.to_csv(index=False))


def test_pandas_labels(read):
    grid = pd.DataFrame(V.reshape(4, 4))
    named = pd.DataFrame(Q, columns=["left", "down", "right", "up"]).iloc[:, ::-1]
    for table, expected in (
        (shuffled(pd.Series(V)), V),
        (pd.Series(V)[V > 0], V),
        (shuffled(grid.stack()), V),
        (grid.iloc[::-1, ::-1], V),
        ({"values": shuffled(pd.Series(V))}, V),
        (shuffled(pd.Series(list(Q))), Q),
        (named.T, Q),
        (
            pd.DataFrame({"row": ROW, "col": COLUMN, "v": V}).pivot(index="col", columns="row")[
                "v"
            ],
            V,
        ),
        (shuffled(pd.DataFrame(Q).stack()), Q),
        (shuffled(pd.DataFrame({"Zustand": range(16), "value": V})).to_csv(index=False), V),
    ):
        assert read(table).numbers == approx(expected)


@pytest.mark.parametrize("best", [POLICY, V, np.array(list("LDRU"))[POLICY]])
def test_a_column_for_the_best(read, best):
    frame = pd.DataFrame(Q).assign(best=best)
    for text in (frame.to_csv(), frame.to_csv(index=False), frame.to_string()):
        table = read(text)
        assert table.numbers == approx(Q, abs=1e-6)
        assert np.array_equal(table.policy, POLICY) == (best is POLICY)


def test_matlab(read):
    def block(rows):
        return "".join("".join(f"{x:10.4f}" for x in row) + "\n" for row in rows)

    assert read("V =\n\n   1.0e+02 *\n\n" + block(V.reshape(4, 4))).numbers == approx(
        100 * V, abs=0.01
    )
    wide = f"V =\r\n\r\n  1.0e-03 *\n\n  Columns 1 through 9\n\n{block([V[:9]])}\n"
    wide += "  Columns 10 through 16\n\n"
    assert read(wide + block([V[9:]])).numbers == approx(V / 1000, abs=1e-7)


@pytest.mark.parametrize("order", "CF")
def test_an_object_array_keeps_its_shape(read, order):
    for table, expected in ((Q, Q), (Q.T, Q), (V.reshape(4, 4), V)):
        array = table.astype(object, order=order)
        assert read(pickle.dumps(array)).numbers == approx(expected) == read(array).numbers


@pytest.mark.parametrize("wall", ["None", "#", "nan", "", "x", "WALL"])
def test_a_wall_holds_no_number(tmp_path, wall):
    (tmp_path / "t").write_text(
        f"0.812,0.868,0.918,1\n0.762,{wall},0.660,-1\n0.705,0.655,0.611,0.388"
    )
    assert bellcab.check(tmp_path / "t", "grid-4x3").optimal


@pytest.mark.parametrize("text", [None, "0 0 0\n1 1 0\n0 0 0\n", "S -1 -1\n-1 -1 10\n"])
def test_digits_are_not_a_maze(inputs, text):
    with pytest.raises(InputError, match=r"write \. for floor, # for a wall"):
        bellcab.load(text or inputs / "maze-digits.txt")


def packed_int8():
    data = io.BytesIO()
    with (
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("q.npy", "w") as file,
    ):
        np.lib.format.write_array_header_1_0(
            file, {"descr": "|i1", "fortran_order": False, "shape": (10**8,)}
        )
        for _ in range(100):
            file.write(bytes(10**6))
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "reader", "message"),
    [
        (lambda: b"1,2\n" * 5000 + b"1," + b"7" * 60_000 + b"x\n", bellcab.check, "digits"),
        (lambda: b"1,2\n" * 5000 + b"1," + b"z" * 60_000 + b"\n1,2", bellcab.check, "not a number"),
        (
            lambda: b'{"v": [' + b'"1",' * 5000 + b'"' + b"7" * 60_000 + b'x"]}',
            bellcab.check,
            "numbers",
        ),
        (packed_int8, bellcab.check, "limit is 32,000,000"),
        (lambda: b"[" + b"[]," * 6_000_000 + b"[]]", bellcab.check, "too many lists"),
        (lambda: b'{"q": [' + b"[]," * 6_000_000 + b"[]]}", bellcab.check, "too many lists"),
        (lambda: b"[[[" + b"[]," * 9_000_000 + b"[]]]]", bellcab.load, "empty list"),
        (lambda: b'[[stop]]\ncaption = "a"\n' * 20_000, load_lesson, "limit is 200"),
        (lambda: b'[[stop]]\ncaption = "a"\nseed = ' + b"9" * 5000, load_lesson, "digits"),
        (lambda: b'[[stop]]\ncaption = "a"\nseed = 0x' + b"f" * 5000, load_lesson, "digits"),
    ],
    ids=range(10),
)
def test_bulk_is_refused_in_little_memory(tmp_path, content, reader, message):
    size = (tmp_path / "bulk").write_bytes(content())
    tracemalloc.start()
    with pytest.raises(InputError, match=message):
        reader(str(tmp_path / "bulk"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * size + 20_000_000
