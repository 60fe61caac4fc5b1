"""The settings dialog."""

from textual.app import ComposeResult

from bellcab.parsing import Count, Positive, Share, Whole
from bellcab.runs.scenario import Scenario
from bellcab.solving.registry import METHODS
from bellcab.solving.settings import LEARNING_OPTIONS, Episodes
from bellcab_tui.session.session import Session
from bellcab_tui.ui.dialogs.form import Choice, Form, Opener, row, text_field


class SettingsDialog(Form):
    HEADING = "Settings"

    def __init__(self, session: Session, open_with: Opener) -> None:
        super().__init__()
        self.scenario, self.world, self.open_with = session.scenario, session.world, open_with

    def fields(self) -> ComposeResult:
        now = self.scenario.settings
        methods = {name: method.title for name, method in METHODS.items()}
        sweeps = {"in-place": "in place", "synchronous": "synchronous"}
        inits = {"zeros": "zeros", "random": "random"}
        dones = {"false": "respected", "true": "ignored (a common bug)"}
        yield row(
            "discount γ",
            text_field("gamma", now.gamma, f"{self.world.gamma:g}, the world's", Share),
        )
        yield row("threshold θ", text_field("theta", now.theta, "1e-5", Positive))
        yield row("method", Choice(methods, now.method, "method"))
        yield row("sweep", Choice(sweeps, now.sweep, "sweep"))
        yield row(
            "sweeps a round", text_field("eval_sweeps", now.eval_sweeps, "until Δ < θ", Count)
        )
        yield row("rounds", text_field("rounds", now.rounds, "until converged", Count))
        yield row("first values", Choice(inits, now.init, "init"))
        yield row("done flag", Choice(dones, str(now.ignore_done).lower(), "ignore_done"))
        yield row(
            "episodes", text_field("episodes", now.episodes, "a learner's own default", Episodes)
        )
        yield row("step size α", text_field("alpha", now.alpha, "a learner's own default", Share))
        yield row("exploration ε", text_field("epsilon", now.epsilon, "0.1, or 1:0.05 to decay"))
        yield row("seed", text_field("seed", now.seed, "any", Whole))

    def apply(self, values: dict[str, str]) -> None:
        world, state = self.scenario.world, self.scenario.moment.state
        given = {"world": world.name, "options": world.options, "state": state}
        # What is only for the other kind of method is left out.
        learns, values["runs"] = (
            METHODS[values["method"]].learns,
            str(self.scenario.settings.runs or ""),
        )
        idle = (
            ("eval_sweeps", "rounds", "ignore_done") if learns else (*LEARNING_OPTIONS, "epsilon")
        )
        scenario = Scenario.parse(
            given | {k: text for k, text in values.items() if text and k not in idle}
        )
        # The world is the one that is open, so whatever it imports has been imported.
        self.open_with(scenario, True, self.action_close, self.complain)
