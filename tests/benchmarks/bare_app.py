"""The least that a Textual app can be, to hold the launch time against."""

from textual.app import App
from textual.widgets import Static


class Bare(App):
    def compose(self):
        yield Static("Paused")


Bare().run()
