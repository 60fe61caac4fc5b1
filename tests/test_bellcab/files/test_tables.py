"""Table files as people really save them, and as bellcab does."""

import json
import os
import pickle
import sys
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bellcab
from bellcab import InputError
from bellcab.checking.interpreting import interpret
from bellcab.files import reading, saving, writing
from bellcab.runs.scenario import problem_for
from bellcab.solving.settings import SolverSettings

LAKE = bellcab.load("lake")
SOLVED = bellcab.solve(LAKE, gamma=0.95)
TABLES = {"values": SOLVED.values.round(6), "q": SOLVED.q.round(6), "policy": SOLVED.policy}


def read(content, tmp_path, name="table.txt"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return interpret(reading.read_submission(path), LAKE)


def test_the_spreadsheet(inputs):
    report = bellcab.check(inputs / "lake-q-spreadsheet.csv", "lake")
    assert (report.kind, report.gamma, report.optimal, report.findings) == ("q", 0.95, True, ())


def test_the_printed_policy(inputs):
    report = bellcab.check(inputs / "lake-policy-printed.txt", "lake", gamma=0.95)
    assert (report.kind, report.optimal) == ("policy", True)


def test_the_values_shaped_like_the_map(inputs):
    report = bellcab.check(inputs / "lake-values-last-reward.txt", "lake")
    assert (report.gamma, [finding.code for finding in report.findings]) == (
        0.95,
        ["last-reward", "unweighted-reward"],
    )


def test_the_elided_policy(inputs):
    with pytest.raises(InputError, match=r"left out.*np\.save"):
        bellcab.check(inputs / "taxi-policy-elided.txt")


def frame(table):
    return pd.DataFrame(table)


WRITERS = {
    "print": str,
    "repr": repr,
    "assignment": lambda t: f"table = np.{t!r}",
    "list": lambda t: str(t.tolist()),
    "dictionary": lambda t: str(dict(enumerate(t))),
    "json by state": lambda t: json.dumps(dict(enumerate(t.tolist()))),
    "pandas json": lambda t: (frame(t) if t.ndim == 2 else pd.Series(t)).to_json(),
    "a line a state": lambda t: "".join(f"State {s}: {row}\n" for s, row in enumerate(t)),
    "pandas": lambda t: frame(t).to_csv(),
    "pandas, no index": lambda t: frame(t).to_csv(index=False),
    "pandas, no header": lambda t: frame(t).to_csv(header=False),
    "pandas, bare": lambda t: frame(t).to_csv(index=False, header=False),
    "pandas, named index": lambda t: frame(t).to_csv(index_label="state"),
    "pandas, shuffled": lambda t: frame(t).sample(frac=1, random_state=1).to_csv(),
    "pandas, printed": lambda t: frame(t).to_string(),
    "labelled states": lambda t: frame(t).rename("s{}".format).to_csv(),
    "semicolons": lambda t: frame(t).to_csv(sep=";", decimal=","),
    "semicolons, bare": lambda t: frame(t).to_csv(sep=";", decimal=",", index=False, header=False),
    "tabs": lambda t: frame(t).to_csv(sep="\t"),
    "quoted": lambda t: frame(t).to_csv(quoting=1),
    "spaces": lambda t: frame(t).to_csv(sep=" ", index=False, header=False, float_format="%.8e"),
    "transposed": lambda t: frame(t).T.to_csv(index=False, header=False),
}
RESAVED = {
    "as it is": str,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Homework 3, gamma = 0.95\n\n" + text,
    "loose": lambda text: "\n" + text.replace("\n", "  \n\n"),
}


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("writer", WRITERS)
def test_text_forms(tmp_path, kind, writer):
    for resave in RESAVED.values():
        table = read(resave(WRITERS[writer](TABLES[kind])), tmp_path)
        assert table.kind == kind and table.numbers == approx(TABLES[kind])


def test_columns_named_for_actions_may_come_in_any_order(tmp_path):
    named = pd.DataFrame(TABLES["q"], columns=["Left", "Down", "Right", "Up"])
    table = read(named[["Up", "Right", "Down", "Left"]].to_csv(), tmp_path)
    assert table.numbers == approx(TABLES["q"])


def test_named_columns_may_come_in_any_order_and_with_remarks(tmp_path):
    columns = {
        "remark": "fine",
        "action": TABLES["policy"],
        "value": TABLES["values"],
        "state": range(16),
    }
    (tmp_path / "t.csv").write_text(pd.DataFrame(columns)[::-1].to_csv(index=False))
    for kind in ("values", "policy"):
        table = interpret(reading.read_submission(tmp_path / "t.csv"), LAKE, kind)
        assert table.numbers == approx(TABLES[kind])


def test_tables_by_row_and_column(tmp_path):
    row, column = np.divmod(range(16), 4)
    columns = {"state": range(16), "row": row, "col": column, "value": TABLES["values"]}
    by_cell = dict(
        zip(zip(row.tolist(), column.tolist(), strict=True), TABLES["values"], strict=True)
    )
    for text in (pd.DataFrame(columns).to_csv(), str(by_cell)):
        assert read(text, tmp_path).numbers == approx(TABLES["values"])


def test_a_row_for_each_state_and_action(tmp_path):
    rows = [f"{s},{a},{q}\n" for (s, a), q in np.ndenumerate(TABLES["q"])]
    assert read("state,action,q\n" + "".join(rows), tmp_path).numbers == approx(TABLES["q"])


def test_numbered_columns_in_another_order(tmp_path):
    text = frame(TABLES["q"])[[3, 2, 1, 0]].to_csv(index_label="state")
    assert read(text, tmp_path).numbers == approx(TABLES["q"])


def test_a_saved_city_keeps_its_seed_when_saved_again_with_spaces(tmp_path):
    bellcab.save(bellcab.solve("city:4x4", seed=5), path := tmp_path / "city.csv")
    path.write_text(path.read_text().replace(",", " "))
    assert bellcab.check(path).optimal


def test_an_index_column_never_stands_in_for_a_missing_one(tmp_path):
    with pytest.raises(InputError, match="16x3"):
        read(frame(TABLES["q"][:, :3]).to_csv(), tmp_path)


@pytest.mark.parametrize("protocol", [0, 2, 4, 5])
@pytest.mark.parametrize("kind", TABLES)
def test_pickles(tmp_path, kind, protocol):
    table = TABLES[kind]
    by_state = {np.int64(s): row for s, row in enumerate(table) if np.any(row)}
    for content in (
        table,
        np.asfortranarray(table),
        table.tolist(),
        by_state,
        defaultdict(float, by_state),
    ):
        assert read(pickle.dumps(content, protocol), tmp_path, "t.pkl").numbers == approx(table)


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", TABLES["q"].astype(">f4"))
    np.save(tmp_path / "b.npy", dict(enumerate(TABLES["q"])))
    np.savez(tmp_path / "c.npz", TABLES["q"])
    np.savez_compressed(tmp_path / "d.npz", Q=TABLES["q"], episodes=100)
    for path in tmp_path.iterdir():
        assert bellcab.check(path, "lake").optimal


def course_pickle(env_id, **more):
    solved = bellcab.solve(bellcab.load("lake8", is_slippery=False), gamma=0.9)
    model = {"env_id": env_id, "gamma": 0.9, "qtable": solved.q, "eval_seed": [1, 2], **more}
    return pickle.dumps(model, 2).replace(b"numpy._core", b"numpy.core")


def test_the_hugging_face_course_pickle_supplies_the_world(tmp_path):
    path = tmp_path / "q-learning.pkl"
    path.write_bytes(course_pickle("FrozenLake-v1", slippery=False, map_name="8x8"))
    report = bellcab.check(path)
    assert (report.optimal, report.gamma, report.success_rate) == (True, 0.9, 1)


def test_a_file_cannot_ask_for_an_import(tmp_path):
    (tmp_path / "q.pkl").write_bytes(course_pickle("this:Env-v0"))
    with pytest.raises(InputError, match="would import code"):
        bellcab.check(tmp_path / "q.pkl")
    assert "this" not in sys.modules


def test_a_pickle_that_names_a_callable_is_refused_without_running_it(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    (tmp_path / "a.pkl").write_bytes(pickle.dumps({"qtable": MakesAFolder()}))
    np.save(tmp_path / "b.npy", np.array([MakesAFolder()]))
    for name in ("a.pkl", "b.npy"):
        with pytest.raises(InputError, match=r"mkdir.*not run"):
            bellcab.check(tmp_path / name)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1\n", "Git LFS pointer"),
        ("", "no numbers"),
        ("1,2,3,4\n1,2,ten,4\n", "row 2 of the numbers, column 3: 'ten'"),
        ("1,2,3,4\n" * 3 + "1,,3,4\n", "state 13 holds NaN or no number"),
        ("[0. 1. 2.", "cut short"),
        ("1 2".encode("utf-16"), "not UTF-8"),
        (b"\x93NUMPY\x01\x00", "damaged"),
        (pickle.dumps([[[[0] * 99] * 99] * 99] * 99), "repeats itself"),
    ],
    ids=range(8),
)
def test_refusals(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(content, tmp_path)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.npy").open("wb") as file:
        file.truncate(reading.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="too large"):
        bellcab.check(tmp_path / "big.npy")


SAMPLES = [WRITERS[name](TABLES["q"]).encode() for name in ("print", "pandas", "json by state")]


@given(
    st.sampled_from([*SAMPLES, pickle.dumps(TABLES), pickle.dumps(dict(enumerate(TABLES["q"])))]),
    st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 9), st.binary(max_size=2)), max_size=3),
)
def test_a_mutated_file_gives_a_table_or_one_line(tmp_path, data, edits):
    for place, length, new in edits:
        place %= len(data) + 1
        data = data[:place] + new + data[place + length :]
    try:
        assert len(read(data, tmp_path).numbers) == 16
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".json"])
@pytest.mark.parametrize(
    ("name", "options", "gamma"),
    [
        ("city:4x3", {"is_rainy": True}, 0.9),
        ("lake", {"reward_schedule": "2,-1,0"}, 0.8),
        ("S . 0\n# # #\n. . #\n", {"step_reward": -1}, 1),
    ],
)
def test_what_is_saved_is_read_back_with_its_world(
    tmp_path, tmp_path_factory, suffix, name, options, gamma
):
    if "\n" in name:
        (path := tmp_path_factory.mktemp("maps") / "map.txt").write_text(name)
        name = path
    solved = bellcab.solve(bellcab.load(name, seed=5, **options), gamma=gamma)
    bellcab.save(solved, tmp_path / f"out{suffix}")
    for kind in (None, "values", "q", "policy"):
        report = bellcab.check(tmp_path / f"out{suffix}", kind=kind)
        assert (report.optimal, report.gamma, report.findings) == (True, gamma, ())
    assert [path.name for path in tmp_path.iterdir()] == [f"out{suffix}"]


@pytest.mark.parametrize("suffix", [".npz", ".csv", ".json"])
def test_files_of_format_1_stay_readable(inputs, suffix):
    report = bellcab.check(inputs / f"saved-format-1{suffix}")
    assert (report.optimal, report.gamma, report.world.title) == (True, 0.9, "FrozenLake-v1")
    assert report.values[0] == approx(0.9**5)


def test_numpy_and_pandas_read_what_is_saved(tmp_path):
    for suffix in (".npz", ".csv"):
        bellcab.save(SOLVED, tmp_path / f"out{suffix}")
    with np.load(tmp_path / "out.npz") as saved:
        assert np.array_equal(saved["q"], SOLVED.q) and saved["world"] == "lake"
    table = pd.read_csv(tmp_path / "out.csv")
    assert table["q_down"].tolist() == approx(SOLVED.q[:, 1]) and set(table["gamma"]) == {0.95}
    assert np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)["value"] == approx(
        SOLVED.values
    )
    table.to_csv(tmp_path / "again.csv", sep=";", decimal=",", index=False)
    assert bellcab.check(tmp_path / "again.csv").optimal


def test_a_name_is_never_a_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=1+1.txt").write_text("SF\nFG\n")
    bellcab.save(bellcab.solve("=1+1.txt"), "out.csv")
    assert pd.read_csv("out.csv")["world"][0][0] != "=" and bellcab.check("out.csv").optimal


def test_a_failed_save_leaves_the_old_file(tmp_path):
    def write(file):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(InputError, match="No space"):
        writing.write_atomically(tmp_path / "out.csv", write)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_saving_as_new_never_overwrites(tmp_path):
    problem = problem_for(LAKE, SolverSettings())
    paths = {saving.save_as_new(tmp_path, LAKE, problem, next(problem.run())) for _ in range(3)}
    assert len(paths) == 3 and paths == set(tmp_path.iterdir())
