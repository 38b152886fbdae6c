"""What one field of two records says about their being the same work."""

from enum import IntEnum


class Agreement(IntEnum):
    DIFFERENT = 0
    UNKNOWN = 1  # missing on one side, or written in ways that cannot be compared
    PARTLY = 2
    SAME = 3


DIFFERENT, UNKNOWN, PARTLY, SAME = Agreement


def equality(a: str, b: str) -> Agreement:
    if not a or not b:
        return UNKNOWN
    return SAME if a == b else DIFFERENT
