"""The real program on a real pseudo-terminal."""

import os
import re
import shlex
import sys
import time

import pexpect
import pyte

KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "end": "\x1b[F",
    "home": "\x1b[H",
    "enter": "\r",
    "space": " ",
    "tab": "\t",
    "ctrl+c": "\x03",
}


class Terminal:
    def __init__(
        self, *arguments, size=(80, 24), module="bellcab_tui", env=None, cwd=None, shell=False
    ):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        basics = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"}
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.child = pexpect.spawn(
            *(("sh", ["-i"]) if shell else (sys.executable, ["-m", module, *arguments])),
            dimensions=size[::-1],
            env=inherited | basics | (env or {}),
            cwd=cwd,
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.001
        if shell:  # for job control
            self.child.sendline(shlex.join([sys.executable, "-m", module, *arguments]))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, *keys):
        self.child.send("".join(KEYS.get(key, key) for key in keys))

    def click(self, x, y):
        self.child.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def read(self, timeout, emulate=True):
        """Take in what has been written; False if nothing was."""
        try:
            data = self.child.read_nonblocking(1 << 20, timeout)
        except pexpect.TIMEOUT:
            return False
        self.raw += data
        # pyte does not know the sequences that set up the keyboard, and would print their ends.
        self._stream.feed(re.sub(rb"\x1b\[[<>]\d*u", b"", data) if emulate else b"")
        return True

    def wait_until(self, condition, what="it", timeout=30):
        deadline = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain for {what}:\n{self.text}"
            try:
                self.read(0.1)
            except pexpect.EOF:
                assert condition(), f"it ended before {what}:\n{self.text}"

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text, repr(text))

    def wait_for_raw(self, sequence):
        self.wait_until(lambda: sequence in self.raw, repr(sequence))

    def wait_for_exit(self):
        try:
            while self.read(60):
                pass
        except pexpect.EOF:
            pass
        self.child.close()
        return self.child.exitstatus
