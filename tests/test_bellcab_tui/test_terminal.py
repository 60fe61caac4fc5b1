"""The real program, on a real pseudo-terminal."""

import sys

import pytest

if sys.platform == "win32":
    pytest.skip("pexpect needs a POSIX pseudo-terminal", allow_module_level=True)

import signal
import termios

from support.terminal import Terminal


def test_from_launch_through_convergence_and_two_fares_to_quit():
    with Terminal("--state", "328") as user:
        user.wait_for("Paused at sweep 0")
        user.press("+", "+", "space")
        user.wait_for("Converged: sweep 492")
        user.press("2", "v")
        user.wait_for("Your fare")
        user.wait_for("Policy")
        panels = [(5, 5), (35, 5), (70, 5), (5, 18), (60, 18)]
        for step, key in enumerate(["up", "left", "down", "down", "p", *["up"] * 4], 1):
            user.click(*panels[step % len(panels)])
            user.press(key)
            user.wait_for(f"step {step} of 200")
        user.press("d")
        user.wait_for("Delivered in 10 steps: 11 against")
        user.press("3", "+")
        user.wait_for("Delivered in 10 steps: return 11")
        user.press("q")
        assert user.wait_for_exit() == 0


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
def test_quitting_in_a_run_of_hours_exits_and_restores_the_terminal(key):
    with Terminal("city:40x40", "--gamma", "1", "--theta", "1e-9") as user:
        user.wait_for("Paused")
        user.press("end")
        user.wait_for("Evaluating")
        user.press(key)
        user.wait_for_raw(b"\x1b[?1049l")
        modes = termios.tcgetattr(user.child.child_fd)[3]
        assert user.wait_for_exit() == 0 and b"Traceback" not in user.raw
        assert b"\x1b[?25h" in user.raw and modes & termios.ECHO and modes & termios.ICANON


def test_keys_typed_ahead_of_a_dialog_go_into_it():
    with Terminal() as user:
        user.wait_for("Paused")
        user.press("g", "4", "1", "2", "enter")
        user.wait_for("State 412")
        user.wait_for("Values · B to R")


def test_ascii_on_sixteen_colours():
    with Terminal("--ascii", "--at", "end", env={"COLORTERM": "", "TERM": "xterm"}) as user:
        user.wait_for("Converged")
        user.press("\x10")
        user.wait_for("Search for commands")
        assert user.raw.isascii() and b"38;2;" not in user.raw


def is_restored(user):
    modes = termios.tcgetattr(user.child.child_fd)[3]
    return modes & termios.ECHO and modes & termios.ICANON


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal(number):
    with Terminal() as user:
        user.wait_for("Paused")
        user.child.kill(number)
        user.wait_for_raw(b"\x1b[?1049l")
        user.wait_until(lambda: is_restored(user))
        assert user.wait_for_exit() == 128 + number and b"Traceback" not in user.raw


def test_ctrl_z_suspends_and_fg_resumes():
    with Terminal(shell=True) as user:
        user.wait_for("Paused")
        user.press("\x1a")
        user.wait_for_raw(b"Stopped")
        assert b"\x1b[?1049l" in user.raw
        user.press("fg", "enter")
        user.wait_until(lambda: user.raw.count(b"\x1b[?1049h") == 2)
        user.press(".")
        user.wait_for("sweep 1")


@pytest.mark.parametrize("key", ["\x1b[6~", "\x1b[5~", "\x1b[B", "\x1b[A", "\x1b[1;5F"])
def test_a_key_sent_together_with_the_palettes(key):
    with Terminal() as user:
        user.wait_for("Paused")
        user.press("\x10", key)
        user.wait_for("Search for commands")
        user.press("ctrl+c")
        assert user.wait_for_exit() == 0


def test_control_characters_in_a_name_never_reach_the_terminal(tmp_path):
    (tmp_path / "a\x1b]0;owned\x07.txt").write_text("SF\nFG\n")
    with Terminal("a\x1b]0;owned\x07.txt", cwd=tmp_path) as user:
        user.wait_for("Paused")
        user.press("w")
        user.wait_for("name, id or file")
        assert b"\x1b]0;owned" not in user.raw and b"owned\x07" not in user.raw


@pytest.mark.parametrize(("keys", "shown"), [(["2", "up"], "step 1 of 200"), (["."], "sweep 1:")])
def test_keys_typed_before_the_first_paint(keys, shown):
    with Terminal() as user:
        user.press(*keys)
        user.wait_for(shown)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_does_not_lose_an_edited_map(name, tmp_path):
    with Terminal("lake", cwd=tmp_path) as user:
        user.wait_for("Paused")
        user.press("m", "right", "w")
        user.wait_for("(edited)")
        user.child.kill(getattr(signal, name))
        user.wait_for_exit()
        assert b"bellcab lake-edited.toml" in user.raw
    assert "S # F F" in (tmp_path / "lake-edited.toml").read_text()
