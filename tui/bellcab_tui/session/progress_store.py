"""The player's progress, saved as it is made."""

from bellcab.game.saved import FORMAT, NO_PROGRESS, Progress, Record, load_progress, save_progress
from bellcab_tui.session.worker import Host, Worker


class ProgressStore:
    def __init__(self, host: Host, saver: Worker) -> None:
        self.host, self.saver = host, saver
        self.trouble = ""  # why nothing is being saved
        self._saved = self._unsaved = self._tried = NO_PROGRESS
        self._note = ""

    @property
    def progress(self) -> Progress:
        return self._saved.plus(self._unsaved)

    def refresh(self) -> None:
        """Take in what another copy has saved."""
        self._saved, note = load_progress()
        if note and note != self._note:
            self.host.complain(note)
        self._note = note

    def record_of(self, name: str, day: str) -> Record:
        return (self.progress.dailies if day else self.progress.puzzles).get(day or name, Record())

    def keep_record(self, name: str, day: str, record: Record) -> None:
        self._keep(
            Progress(FORMAT, dailies={day: record}) if day else Progress(FORMAT, {name: record})
        )

    def keep_lesson(self, name: str) -> None:
        self._keep(Progress(FORMAT, lessons=(name,)))

    def _keep(self, news: Progress) -> None:
        self._unsaved = self._unsaved.plus(news)
        self.saver.submit(self._save, self._done, self._failed)

    def _save(self) -> tuple[Progress, Progress] | None:
        """On the worker. It takes all the news so far, which leaves the jobs behind it nothing."""
        if (news := self._unsaved) is self._tried or news is NO_PROGRESS:
            return None
        self._tried = news
        return news, save_progress(news)

    def _done(self, result: tuple[Progress, Progress] | None) -> None:
        if result:
            news, self._saved = result
            self._unsaved = NO_PROGRESS if self._unsaved is news else self._unsaved
            self.trouble = ""

    def _failed(self, message: str) -> None:
        if not self.trouble:
            self.host.complain(f"Progress is not being saved: {message}. You can still play.")
        self.trouble = message
