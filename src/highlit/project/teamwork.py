"""Conflicts, agreement, and the second round on full texts."""

from highlit.errors import InputError, one_of
from highlit.project import checks
from highlit.project.answers import STAGES, Agreement, Document, Stage
from highlit.project.base import Base
from highlit.project.rules import agreement, voting
from highlit.project.stored import attachments
from highlit.project.stored.setup import store_settings

MAX_PDF_BYTES = 100 * 10**6


class Teamwork(Base):
    def conflicts(self, *, reviewer: str | None = None, stage: Stage | None = None) -> list[Document]:
        """The documents whose votes differ. A reviewer gets those that they voted on."""
        seen = self._seen(reviewer, stage)
        with seen.settled() as view:
            voters = {
                work: voting.voters(seen.pile.live(work, seen.stage)) for work in view.works["conflict"]
            }
        return seen.documents(work for work in sorted(voters) if seen.viewer in {None, *voters[work]})

    def voters(self, *, stage: Stage | None = None) -> set[str]:
        """The people who have a vote that stands, at either stage unless one is named."""
        stages = STAGES if stage is None else [one_of(STAGES, stage, "stage")]
        return {name for at in stages for live in self._pile().all_live(at) for name in voting.voters(live)}

    def agreement(self, *, stage: Stage | None = None) -> Agreement | None:
        """Over the documents that have all their votes. None if there are none."""
        seen = self._seen(stage=stage)
        if not seen.blind:
            return None
        with seen.settled() as view:
            histories = [seen.pile.history(work, seen.stage) for work in view.outcomes]
            votes = [agreement.blind_votes(history, seen.votes) for history in histories]
        return agreement.measure([own for own in votes if own])

    def start_full_text(self) -> None:
        """End the screening of titles and abstracts. The included records go on to a second round."""
        self._needs("screen", "A full-text stage")
        with self._db.writing():
            with self._pile().view("abstract", None) as view:
                states = {"maybe": "a maybe", "conflict": "in conflict", "waiting": "short of votes"}
                open_ = [
                    f"{n:,} {words}" for state, n in view.states.items() if n and (words := states.get(state))
                ]
            if open_:
                raise InputError(f"Some records must be settled first: {', '.join(open_)}.")
            store_settings(self._db, stage="full_text")

    def reopen_abstracts(self) -> None:
        """Go back to titles and abstracts. Decisions on full texts are kept."""
        with self._db.writing():
            store_settings(self._db, stage="abstract")

    def attach(self, id: str, *, pdf: bytes | None = None, name: str = "", url: str = "") -> None:
        """Keep a work's full text in the project, or a link to it, in place of any earlier one."""
        name, url = checks.prose(name, "file name", 1000), checks.prose(url, "link", 10_000).strip()
        if pdf is None and not url:
            raise InputError("Give a PDF or a link to attach.")
        if pdf is not None:
            _check_pdf(pdf)
        if url and not checks.is_web_link(url):
            raise InputError(f"A link starts with https:// or http:// and has no spaces, unlike {url!r:.80}.")
        with self._db.writing():
            attachments.store(self._db, self._pile().shelf.find(id), name, url, pdf)

    def detach(self, id: str) -> None:
        with self._db.writing():
            attachments.store(self._db, self._pile().shelf.find(id))

    def pdf(self, id: str) -> bytes:
        with self._db.reading():
            pile = self._pile()
            content = attachments.pdf(self._db, pile.members(pile.find(id)))
        if content is None:
            raise InputError(f"No PDF is attached to the record {id}.")
        return content


def _check_pdf(pdf: bytes) -> None:
    # Readers allow up to 1,024 bytes before the header.
    if not isinstance(pdf, bytes) or b"%PDF-" not in pdf[:1029]:
        raise InputError("That file is not a PDF.")
    if len(pdf) > MAX_PDF_BYTES:
        raise InputError(f"That PDF is larger than the limit of {MAX_PDF_BYTES // 10**6} MB.")
