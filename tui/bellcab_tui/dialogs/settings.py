"""The settings dialog."""

from dataclasses import replace
from typing import Any

from textual.app import ComposeResult

from bellcab_tui.dialogs.form import Choice, Form, Opener, row, text_field
from bellcab_tui.session.session import Session


class SettingsDialog(Form):
    HEADING = "Settings"

    def __init__(self, session: Session, open_with: Opener) -> None:
        super().__init__()
        self.settings, self.world, self.open_with = session.settings, session.world, open_with

    def fields(self) -> ComposeResult:
        now = self.settings
        methods = {"pi": "policy iteration", "vi": "value iteration", "exact": "exact"}
        sweeps = {"in-place": "in place", "synchronous": "synchronous"}
        inits = {"zeros": "zeros", "random": "random"}
        dones = {"false": "respected", "true": "ignored (a common bug)"}
        yield row(
            "discount γ", text_field("gamma", now.gamma, f"{self.world.gamma:g}, the world's")
        )
        yield row("threshold θ", text_field("theta", now.theta, "1e-5"))
        yield row("method", Choice(methods, now.method, "method"))
        yield row("sweep", Choice(sweeps, now.sweep, "sweep"))
        yield row("sweeps a round", text_field("eval_sweeps", now.eval_sweeps, "until Δ < θ"))
        yield row("rounds", text_field("rounds", now.rounds, "until converged"))
        yield row("first values", Choice(inits, now.init, "init"))
        yield row("done flag", Choice(dones, str(now.ignore_done).lower(), "ignore_done"))
        yield row("seed", text_field("seed", now.seed, "any"))

    def apply(self, values: dict[str, str]) -> None:
        changes: dict[str, Any] = {name: text or None for name, text in values.items()}
        changes["theta"] = changes["theta"] or type(self.settings).theta
        # The world is the one that is open, so whatever it imports has been imported.
        self.open_with(
            replace(self.settings, at=None, **changes), True, self.action_close, self.complain
        )
