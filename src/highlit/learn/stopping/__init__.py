"""When screening may stop. docs/stopping.md gives the rule and its proof."""

from highlit.learn.stopping.review import Offer, Review
from highlit.learn.stopping.target import Target
from highlit.learn.stopping.verdict import Verdict

__all__ = ["Offer", "Review", "Target", "Verdict"]
