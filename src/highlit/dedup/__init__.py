"""Find the records that describe the same published work.

A false merge hides a study from the review, while a missed duplicate costs one more reading. So only
certain duplicates are grouped, and the rest of the likely pairs are left to a person.
"""

from highlit.dedup.groups import Matches, contradict, find, fullest
from highlit.dedup.partition import Partition

__all__ = ["Matches", "Partition", "contradict", "find", "fullest"]
