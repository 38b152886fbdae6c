"""The state of a review, and what the stopping rule makes of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from highlit.learn.lots import Mask, Rank
from highlit.learn.protocol import Floats, Rows
from highlit.learn.stopping.estimate import estimate_left
from highlit.learn.stopping.target import Target
from highlit.learn.stopping.verdict import Verdict, in_words

# While finds come often, nearly every record passed over would be called back, so none is passed over.
DRY_SHARE = 0.02
DRY_LEAST = 12
DRY_MARGIN = 2  # finds, as some of the relevant records to come will be passed over too


class Offer(NamedTuple):
    """The `rows` to read next. The caller appends `reached` to the review's order, for good."""

    rows: Rows
    reached: Rows


@dataclass(frozen=True)
class Review:
    """A review at one moment. Arrays have a cell for each row; a row in no mask is not part of the review.

    `reached` lists rows in the order in which they were first offered or passed over. `pending` marks
    unread records that must be settled before any stop, such as a skip or a conflict.
    """

    lots: Floats
    unread: Mask
    irrelevant: Mask
    relevant: Mask
    reached: Rows
    pending: Mask | None = None

    def offer(self, rank: Rank, candidates: Rows, count: int, target: Target) -> Offer:
        """The best candidates, passing over those that the rule may spare once finds have dried up.

        A batch that could end the review is not filled up with spared records, unless all were asked for.
        """
        rows = seen = candidates[:0]
        if self._has_dried_up(target):
            rows, seen = self._best_needed(rank, candidates, count, self.needed(target))
        if not len(rows) or len(rows) < len(candidates) <= count:
            others = rank(candidates[~np.isin(candidates, rows)], count - len(rows))
            rows = np.concatenate([rows, others])
            seen = np.concatenate([seen, others[~np.isin(others, seen)]])
        return Offer(rows, np.concatenate([self._order[len(self.reached) :], seen[~self._in_order[seen]]]))

    def verdict(self, target: Target) -> Verdict:
        found, unread, order = len(self._finds), _count(self.unread), self._order
        read, to_read = found + _count(self.irrelevant), _count(self.needed(target))
        safe = read > 0 and to_read == 0
        left = estimate_left(self.relevant[order], self.irrelevant[order], self.unread[order], unread)
        verdict = Verdict(
            safe=safe,
            recall=float(target.recall),
            confidence=float(target.confidence),
            records=read + unread,
            read=read,
            found=found,
            unread=unread,
            to_read=to_read,
            to_settle=0 if self.pending is None else _count(self.pending & self.unread),
            estimated_left=left,
            at_most_left=min(target.may_miss(found), unread) if safe else None,
        )
        return in_words(verdict)

    def needed(self, target: Target) -> Mask:
        """The unread records that stand between this review and a safe stop."""
        shares = target.spared_shares(len(self._finds))
        finds_after = len(self._finds) - np.cumsum(self.relevant[self._order])
        needed: Mask = self.lots >= shares[0]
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

    def _has_dried_up(self, target: Target) -> bool:
        """Whether the finds that call every record back, and a margin, have cost much reading."""
        finds = len(target.spared_shares(len(self._finds))) + DRY_MARGIN
        since = self._finds[-finds] if len(self._finds) >= finds else 0
        in_vain = _count(self.irrelevant[self._order[since:]])
        size = _count(self.unread | self.irrelevant | self.relevant)
        return in_vain >= max(DRY_LEAST, DRY_SHARE * size)

    def _best_needed(self, rank: Rank, candidates: Rows, count: int, needed: Mask) -> tuple[Rows, Rows]:
        """The best needed rows, and the stretch of the ranking that ends with the last of them."""
        # A record's lot must not move it in the order, so those not yet reached are all ranked together.
        pool = candidates[(needed | ~self._in_order)[candidates]]
        count, depth = min(count, _count(needed[pool])), 8 * count + 24
        if not count:
            return pool[:0], pool[:0]
        while _count(needed[seen := rank(pool, min(depth, len(pool)))]) < count:
            depth *= 4
        places = np.flatnonzero(needed[seen])[:count]
        return seen[places], seen[: places[-1] + 1]


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))
