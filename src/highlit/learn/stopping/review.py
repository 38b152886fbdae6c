"""The state of a review, and what the stopping rule makes of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from highlit.learn.lots import Rank
from highlit.learn.protocol import Floats, Rows
from highlit.learn.stopping.target import Target
from highlit.learn.stopping.verdict import Verdict, word_verdict

Mask = NDArray[np.bool_]

# While finds come often, nearly every record passed over would be called back, so none is passed over.
DRY_SHARE = 0.02
DRY_LEAST = 25
DRY_FINDS = 0


class Offer(NamedTuple):
    """The `rows` to read next. The caller appends `reached` to the review's order, and never takes it back."""

    rows: Rows
    reached: Rows


@dataclass(frozen=True)
class Review:
    """A review at one moment. Arrays have a cell for each row; a row in no mask is not part of the review.

    `reached` lists rows in the order in which they were first offered or passed over. `pending` marks
    unread records that must be settled before any stop, such as a conflict.
    """

    lots: Floats
    unread: Mask
    irrelevant: Mask
    relevant: Mask
    reached: Rows
    pending: Mask | None = None

    def offer(self, rank: Rank, candidates: Rows, count: int, target: Target) -> Offer:
        """The best candidates, passing over those that the rule may spare once finds have dried up."""
        if self._has_dried_up():
            rows, seen = self._best_needed(rank, candidates, count, self.needed(target))
        else:
            rows = seen = rank(candidates, count)
        return Offer(rows, np.concatenate([self._order[len(self.reached) :], seen[~self._in_order[seen]]]))

    def verdict(self, target: Target) -> Verdict:
        found, unread = len(self._finds), int(np.count_nonzero(self.unread))
        return word_verdict(
            target,
            found=found,
            read=found + int(np.count_nonzero(self.irrelevant)),
            unread=unread,
            to_read=int(np.count_nonzero(self.needed(target))),
            estimated_left=self._estimate_left(),
        )

    def needed(self, target: Target) -> Mask:
        """The unread records that stand between this review and a safe stop."""
        shares = target.spared_shares(len(self._finds))
        finds_after = len(self._finds) - np.cumsum(self.relevant[self._order])
        needed = self.lots >= shares[0]
        needed[self._order] = self.lots[self._order] >= shares[np.minimum(finds_after, len(shares) - 1)]
        return self.unread & (needed if self.pending is None else needed | self.pending)

    @cached_property
    def _in_order(self) -> Mask:
        mask = self.relevant.copy()
        mask[self.reached] = True
        return mask

    @cached_property
    def _order(self) -> Rows:
        """`reached`, then the relevant records that came another way, such as by search or import."""
        outside = self.relevant.copy()
        outside[self.reached] = False
        return np.concatenate([np.asarray(self.reached, np.intp), np.flatnonzero(outside)])

    @cached_property
    def _finds(self) -> Rows:
        """The places of the relevant records in the order."""
        return np.flatnonzero(self.relevant[self._order])

    def _has_dried_up(self) -> bool:
        since = self._finds[-1 - DRY_FINDS] if len(self._finds) > DRY_FINDS else 0
        in_vain = np.count_nonzero(self.irrelevant[self._order[since:]])
        return bool(in_vain >= max(DRY_LEAST, DRY_SHARE * len(self.lots)))

    def _best_needed(self, rank: Rank, candidates: Rows, count: int, needed: Mask) -> tuple[Rows, Rows]:
        """The best needed rows, topped up with others, and the stretch of the ranking that they end."""
        pool = candidates[(needed | ~self._in_order)[candidates]]
        if np.count_nonzero(needed[pool]) < count:
            seen = rank(candidates, len(candidates))
            return seen[np.argsort(~needed[seen], kind="stable")[:count]], seen
        depth = 8 * count + 24
        while np.count_nonzero(needed[seen := rank(pool, min(depth, len(pool)))]) < count:
            depth *= 4
        places = np.flatnonzero(needed[seen])[:count]
        return seen[places], seen[: places.max(initial=-1) + 1]

    def _estimate_left(self) -> float:
        return 0.0
