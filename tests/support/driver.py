"""Driving the app by keys, with a clock that moves only when told to."""

import asyncio
from collections import namedtuple
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key, key_to_character

from bellcab.game.lessons import load_lesson
from bellcab.game.puzzles.level import load_level
from bellcab.game.puzzles.puzzle import puzzle_of
from bellcab.runs.scenario import Scenario
from bellcab_tui.session.setup import Setup
from bellcab_tui.ui.app import BellcabApp

PATIENCE = 30  # seconds, after which a wait fails


Cell = namedtuple("Cell", "sign colour ground style")


class Alarm:
    def __init__(self, alarms, seconds, callback):
        self.alarms, self.seconds, self.callback = alarms, seconds, callback
        alarms.append(self)

    def cancel(self):
        if self in self.alarms:
            self.alarms.remove(self)


class StoppedClockApp(BellcabApp):
    CSS = BellcabApp.CSS

    def __init__(self, *arguments):
        self.alarms = []
        super().__init__(*arguments)

    def later(self, seconds, callback):
        return Alarm(self.alarms, seconds, callback)


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.clock = 0.0

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def status(self):
        return self.lines[-2].strip()

    @property
    def snapshot(self):
        return self.app.session.solving.frame.snapshot

    def widget(self, title):
        """The panel on the screen whose title starts so."""
        lines = self.lines
        for panel in self.app.main.query("Panel"):
            x, y, width, _ = panel.region
            if panel.size and lines[y][x : x + width].startswith(f"╭─ {title}"):
                return panel
        raise AssertionError(f"no panel {title!r} in\n{self.text}")

    def panel(self, title):
        """Its lines, border and all."""
        x, y, width, height = self.widget(title).region
        return [line[x : x + width] for line in self.lines[y : y + height]]

    def find(self, text, title=None):
        """Where the text first stands, on the screen or in a panel."""
        left, top, _, _ = self.widget(title).region if title else (0, 0, 0, 0)
        lines = self.panel(title) if title else self.lines
        y = next((y for y, line in enumerate(lines) if text in line), None)
        assert y is not None, f"no {text!r} in\n{self.text}"
        return left + lines[y].index(text), top + y

    def cells(self):
        """The screen as rows of (character, colour, ground, style), as a terminal shows them."""
        rows = []
        for strip in self.app.screen._compositor.render_strips():
            rows.append([])
            for text, style, _ in strip:
                colours = [c and c.get_truecolor().hex for c in (style.color, style.bgcolor)]
                colours = colours[::-1] if style.reverse else colours
                rows[-1] += [Cell(sign, *colours, style) for sign in text]
        return rows

    def at(self, text, title=None):
        x, y = self.find(text, title)
        return self.cells()[y][x]

    def send(self, key):
        name = _character_to_key(key) if len(key) == 1 else key
        event = events.Key(name, key if len(key) == 1 else key_to_character(key))
        event.set_sender(self.app)
        self.app.post_message(event)

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    async def click(self, text, title=None):
        await self.pilot.click(offset=self.find(text, title))
        await self.settle()

    async def drag(self, *points):
        kinds = [events.MouseDown, *[events.MouseMove] * (len(points) - 1), events.MouseUp]
        for kind, (x, y) in zip(kinds, [*points, points[-1]], strict=True):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
            await self.settle()

    async def beat(self, times=1):
        for _ in range(times):
            alarm = self.app.alarms.pop(0)
            self.clock += alarm.seconds
            self.app.call_next(alarm.callback)
            await self.settle()

    async def drain(self):
        """Until every message that has been posted is handled."""
        app = self.app
        for _ in range(2):  # the footer follows a refresh behind
            if app._exception:
                raise app._exception
            await self.pilot._wait_for_screen()
            await self.pilot._wait_for_screen()
            app.screen._on_timer_update()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await self.drain()
                await asyncio.sleep(0.005)  # leaves the interpreter to the workers

    def _footer_is_behind(self):
        main = self.app.main
        wanted = [active.binding.description for active in main.active_bindings.values()]
        keys = main.query("FooterKey")
        laid_out = all(key.size for key in keys) or main.size.width < 40 or main.size.height < 12
        return wanted != [key.description for key in keys] or not laid_out

    async def settle(self):
        async with asyncio.timeout(PATIENCE):
            await self._settle()

    async def _settle(self):
        """Until no work is under way and the screen shows the result."""
        app = self.app
        while True:
            await self.drain()
            session = app.session
            parts = (
                session.solving,
                session.playing,
                session.watching,
                session.racing,
                session.forecaster,
            )
            workers = [w for w in (app.loader, app.saver, *(p.worker for p in parts)) if w.pending]
            behind = app.screen is app.main and (app.main.stale or self._footer_is_behind())
            if not workers and not behind:
                return
            await asyncio.sleep(0.001)  # leaves the interpreter to the workers


@asynccontextmanager
async def opened(
    world="taxi", size=(80, 24), setup=None, lesson=None, ascii_only=False, puzzle=None, **given
):
    puzzle = puzzle_of(load_level(puzzle)) if isinstance(puzzle, str) else puzzle
    lesson = lesson and load_lesson(lesson)
    scenario = lesson.stops[0].scenario if lesson else Scenario.parse({"world": world, **given})
    app = StoppedClockApp(setup or Setup.of(scenario, may_import=True), lesson, ascii_only, puzzle)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.until(lambda: app.session.solving.frame.optimum)
        await driver.settle()
        yield driver
