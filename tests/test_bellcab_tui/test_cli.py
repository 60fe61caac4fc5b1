import csv
import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_solve_json(cli):
    status, out, err = cli("solve", "--json")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert {
        k: result[k] for k in ("world", "gamma", "method", "states", "converged", "optimal")
    } == {
        **{"world": "taxi", "gamma": 0.95, "method": "exact", "states": 500},
        **{"converged": True, "optimal": True},
    }
    assert (result["values"][0], result["policy"][328]) == (18, 1)
    assert [result[k] for k in ("start_value", "expected_return", "success_rate")] == approx(
        [1.72993002, 7.93, 1]
    )
    assert result["seconds"] > 0


def test_a_sweep_option_means_policy_iteration(cli):
    result = json.loads(cli("solve", "--ignore-done", "--init", "random", "Taxi-v3", "--json")[1])
    assert (result["method"], result["sweeps"], result["improvements"]) == ("pi", 491, 13)
    assert "Taxi-v4" in result["notes"][0]


def test_the_summary_has_grids_and_a_verdict(cli):
    out = cli("solve", "taxi-rain", "--method", "vi", "--theta", "5")[1]
    assert "Converged, but not optimal. θ = 5 is too coarse." in out
    out = cli("solve")[1]
    assert "10.95|   3.95    2.75|" in out and "P| ↑  ↑| ↑  ↑" in out and "\x1b" not in out


def test_unbounded_is_exit_1_and_null(cli):
    status, out, _ = cli(
        "solve", "lake", "--gamma", 1, "--set", "reward_schedule=1,0,0.1", "--json"
    )
    assert status == 1 and json.loads(out)["start_value"] is None and "Infinity" not in out


def test_compare(cli, tmp_path):
    runs = json.loads(cli("compare", "--json", "--out", tmp_path / "runs.csv")[1])["runs"]
    counts = {(r["method"], r["sweep"]): (r["sweeps"], r["improvements"]) for r in runs}
    assert counts["pi", "in-place"] == (492, 13) and counts["pi", "synchronous"] == (534, 12)
    assert (counts["vi", "in-place"][0], counts["vi", "synchronous"][0]) == (13, 19)
    assert all(r["optimal"] and r["optimal_from_sweep"] <= r["sweeps"] for r in runs)
    with (tmp_path / "runs.csv").open() as file:
        assert [int(row["backups"]) for row in csv.DictReader(file)] == [
            500 * r["sweeps"] for r in runs
        ]
    assert "truncated PI (3)  in place      36     12" in cli("compare", "--eval-sweeps", 3)[1]


def test_check(cli, inputs, tmp_path):
    assert cli("check", inputs / "lake-q-spreadsheet.csv", "lake")[0] == 0
    status, out, _ = cli("check", inputs / "lake-values-last-reward.txt", "lake", "--json")
    result = json.loads(out)
    assert (status, result["kind"], result["findings"][0]["code"]) == (1, "values", "last-reward")
    assert (result["starts"], result["optimal_starts"], result["max_error"]) == (
        1,
        1,
        approx(1.447, abs=1e-3),
    )
    cli("solve", "cliff", "--gamma", 0.8, "--out", tmp_path / "mine.npz")
    assert "Optimal." in cli("check", tmp_path / "mine.npz")[1]


def test_kind_settles_what_a_table_is(cli, tmp_path):
    np.save(tmp_path / "zeros.npy", np.zeros(16))
    assert "--kind values" in cli("check", tmp_path / "zeros.npy", "lake")[1]
    assert (
        "a table of values" in cli("check", tmp_path / "zeros.npy", "lake", "--kind", "values")[1]
    )


def test_listings(cli):
    assert all(word in cli("worlds")[1] for word in ("grid-4x3", "fickle_passenger", "slip=0.2"))
    assert "The done flag" in cli("lesson")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve --gamma 1.5", "gamma must be a number from 0 to 1"),
        ("solve --gamma nan", "gamma"),
        ("solve --theta 0", "theta must be above 0"),
        ("solve --method dp", "pi, vi, exact, q-learning"),
        ("solve --method vi --eval-sweeps 3", "eval-sweeps"),
        ("solve --rounds -1", "rounds"),
        ("solve --seed 1e3", "whole number"),
        ("solve grid --init random", "init zeros"),
        ("solve --set rain", "KEY=VALUE"),
        ("solve --frobnicate", "--help"),
        ("solve --out nowhere/x.npz", "no folder"),
        ("solve --out x.xlsx", ".npz"),
        ("solve city:2000x2000", "2,000,000"),
        ("solve CartPole-v1", "cannot be solved"),
        ("check", "FILE"),
        ("check nothing.npy", "cannot read"),
        ("lesson nothing", "tour"),
        ("--state 500", "0 to 499"),
        ("", "bellcab solve"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, arguments, cause):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def test_out_never_overwrites_the_world(cli, tmp_path):
    (tmp_path / "lake.csv").write_text("S,G\n")
    assert cli("solve", tmp_path / "lake.csv", "--out", tmp_path / "lake.csv")[0] == 2
    assert (tmp_path / "lake.csv").read_text() == "S,G\n"


def test_a_lesson_cannot_ask_for_an_import(cli, tmp_path):
    (tmp_path / "l.toml").write_text(
        '[[stop]]\ncaption = "a"\n[[stop]]\ncaption = "b"\nworld = "this:E-v0"'
    )
    assert "stop 2 of the lesson: 'this:E-v0' would import" in cli("lesson", tmp_path / "l.toml")[2]


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    done = python("-X", "importtime", "-m", "bellcab_tui", option)
    assert done.returncode == 0 and "bellcab" in done.stdout
    assert "numpy" not in done.stderr and "textual" not in done.stderr


def test_the_library_does_not_import_textual():
    assert python("-c", "import bellcab, sys; sys.exit('textual' in sys.modules)").returncode == 0


@pytest.mark.parametrize("encoding", ["ascii", "cp949"])
def test_other_encodings_get_ascii(encoding):
    done = python("-m", "bellcab_tui", "solve", env=os.environ | {"PYTHONIOENCODING": encoding})
    assert done.returncode == 0 and done.stdout.isascii() and "gamma = 0.95" in done.stdout


@pytest.mark.parametrize(("policy", "status"), [("0", 1), ("2", 0)])
def test_a_closed_pipe_leaves_the_exit_status_as_it_is(tmp_path, policy, status):
    (tmp_path / "pi.txt").write_text(f"{policy} 0")
    (tmp_path / "map.txt").write_text("SG")
    reading, writing = os.pipe()
    os.close(reading)
    command = [
        sys.executable,
        "-m",
        "bellcab_tui",
        "check",
        "pi.txt",
        "map.txt",
        "--set",
        "is_slippery=no",
    ]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=tmp_path, timeout=60)
    os.close(writing)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize("redirect", ["> /dev/full", ">&-"])
@pytest.mark.parametrize("command", ["solve lake", "worlds", "--version", ""])
def test_output_that_cannot_be_written_is_one_line(command, redirect):
    line = f"{shlex.quote(sys.executable)} -m bellcab_tui {command} {redirect}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert subprocess.run(f"{line} 2>&-", shell=True, timeout=60).returncode == 2


def test_vary_prints_the_breakpoints_and_the_policies_between_them(cli):
    status, out, _ = cli("solve", "1 . . 10\n", "--vary", "gamma=0.05:0.9")
    assert status == 0
    assert "changes 1 time: at 0.1000." in out
    assert out.splitlines()[-1].split() == ["+1", "←", "→", "+10", "+1", "→*", "→", "+10"]
    result = json.loads(cli("solve", "1 . . 10\n", "--vary", "gamma=0.05:0.9", "--json")[1])
    assert result["breakpoints"] == approx([0.1], abs=1e-5)
    assert [policy[1] for policy in result["policies"]] == [3, 1]
