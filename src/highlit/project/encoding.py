"""Bring the deep encoder in, at once or in a thread, and say where that stands."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field

from highlit.errors import InputError
from highlit.project import machine
from highlit.project.answers import EncoderStatus
from highlit.project.base import Base
from highlit.project.stored.pile import Pile
from highlit.project.stored.setup import Setup, store_settings
from highlit.project.viewpoint import Viewpoint
from highlit.records import Progress
from highlit.text.choice import resolve
from highlit.text.corpus import Mapper

LIKELIEST = 20_000


class _Cancelled(Exception):
    pass


@dataclass
class _Job:
    """An encoding of one set of records with one encoder."""

    subject: tuple[str, str]
    status: EncoderStatus
    cancelled: threading.Event = field(default_factory=threading.Event)


class Encoding(Base):
    _job: _Job | None = None
    _follows_changes = False

    def prepare(self, progress: Progress | None = None, mapper: Mapper = map) -> None:
        """Encode every record with the deep encoder, likeliest first. Deciding can go on meanwhile.

        `mapper` spreads the work, as over a cluster.
        """
        setup, pile = self._state()
        machine.trust(setup.settings.encoder)
        self._encode(self._new_job(setup, pile), setup, pile, progress, mapper)

    def prepare_in_background(self, *, asked: bool = False) -> None:
        """Prepare in a thread, now and after every change of records or encoder. See `encoder_status`.

        Unless `asked`, an encoder that nobody has chosen on this machine is left alone.
        """
        with self._lock:
            self._follows_changes = True
            setup, pile = self._state()
            if asked:
                machine.trust(setup.settings.encoder)
            job = self._current_job(setup, pile)
            wanted = not job or (asked and job.status.state == "failed")
            if wanted and len(pile.shelf) and machine.trusts(setup.settings.encoder):
                job = self._new_job(setup, pile)
                threading.Thread(target=self._encode_quietly, args=(job, setup, pile), daemon=True).start()

    def encoder_status(self) -> EncoderStatus:
        setup, pile = self._state()
        total, encoder = len(pile.shelf), setup.settings.encoder
        if resolve(encoder, ()) is None:
            return EncoderStatus("off", total=total)
        if (job := self._current_job(setup, pile)) and job.status.state != "ready":
            return job.status
        if name := self._encoder_in_use(setup, pile):
            return EncoderStatus("ready", name, total, total)
        if not machine.trusts(encoder):
            message = f"This project names the encoder {encoder!r}. Prepare the project to fetch and use it."
            return EncoderStatus("unconfirmed", total=total, message=message)
        return EncoderStatus("unprepared", total=total)

    def prepared_with(self) -> str | None:
        """The model that the encoder setting last stood for, on whichever machine that was."""
        setup = self._setup()
        setting, name, _ = setup.stored.get("encoded") or (None, None, None)
        return name if setting == setup.settings.encoder else None

    def _encoder_in_use(self, setup: Setup, pile: Pile) -> str | None:
        if self._loaded_models and (corpus := self._loaded_models.loaded(setup, pile)) is not None:
            return corpus.encoder
        name = self.prepared_with()
        return name if name and machine.knows("encoded", pile.shelf.key, name) else None

    def _keep_prepared(self, progress: Progress | None = None, *, wait: bool) -> None:
        """After a change that is stored already, so a missing model is only reported in the status."""
        if self._db.in_transaction:
            return
        setup, pile = self._state()
        if self._follows_changes:
            self.prepare_in_background()
        elif wait and setup.settings.prepared and machine.trusts(setup.settings.encoder):
            with suppress(InputError):
                self._encode(self._new_job(setup, pile), setup, pile, progress)

    def _stop_encoding(self) -> None:
        if self._job:
            self._job.cancelled.set()

    def _current_job(self, setup: Setup, pile: Pile) -> _Job | None:
        job = self._job
        return job if job and job.subject == (pile.shelf.key, setup.settings.encoder) else None

    def _new_job(self, setup: Setup, pile: Pile) -> _Job:
        self._stop_encoding()
        status = EncoderStatus("encoding", total=len(pile.shelf))
        self._job = job = _Job((pile.shelf.key, setup.settings.encoder), status)
        return job

    def _encode_quietly(self, job: _Job, setup: Setup, pile: Pile) -> None:
        def go_on(done: int, total: int) -> None:
            if job.cancelled.is_set():
                raise _Cancelled

        # Whatever went wrong is in the job's status.
        with suppress(Exception):
            self._encode(job, setup, pile, go_on)

    def _encode(
        self, job: _Job, setup: Setup, pile: Pile, progress: Progress | None, mapper: Mapper = map
    ) -> None:
        def report(done: int, total: int) -> None:
            job.status = EncoderStatus("encoding", None, done, total, f"Encoding with {name}.")
            if progress:
                progress(done, total)

        encoder, total = setup.settings.encoder, len(pile.shelf)
        try:
            corpus = self._models().corpus(setup, pile)
            if (name := resolve(encoder, pile.shelf)) and total:
                if not corpus.attach(encoder):
                    corpus.prepare(encoder, report, self._likeliest(setup, pile), mapper)
                machine.remember("encoded", pile.shelf.key, name)
            if not setup.settings.prepared or setup.stored.get("encoded") != [encoder, name, pile.shelf.key]:
                with self._db.writing():
                    store_settings(self._db, prepared=True, encoded=[encoder, name, pile.shelf.key])
        except BaseException as error:
            job.status = EncoderStatus("failed", None, job.status.done, total, str(error) or "Interrupted.")
            raise
        job.status = EncoderStatus("ready", name, total, total)

    def _likeliest(self, setup: Setup, pile: Pile) -> list[int]:
        """The decided records, then in screening those that would be read first."""
        import numpy as np

        seen = Viewpoint(setup, pile, "abstract", None)
        with seen.view() as view:
            order = [pile.shelf.position(work) for work in view.outcomes]
        if setup.settings.task == "screen" and (order or setup.keywords(None) or setup.settings.criteria):
            with self._models().loop(seen) as loop:
                order += loop.choose(np.arange(len(pile.shelf)), min(len(pile.shelf), LIKELIEST)).tolist()
        return order
