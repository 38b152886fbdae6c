"""Which works a `decision=` filter means. It takes the name of a class or of a state."""

from collections.abc import Callable, Iterable
from typing import get_args

from highlit.errors import pick
from highlit.project import checks
from highlit.project.answers import State
from highlit.project.setup import Setup
from highlit.project.voting import Outcome

Decision = str | Iterable[str] | None


def matcher(setup: Setup, decision: Decision) -> Callable[[Outcome], bool]:
    if decision is None:
        return lambda outcome: True
    is_class = dict.fromkeys(get_args(State), False) | dict.fromkeys(setup.classes, True)
    wanted = checks.names(decision, "decision")
    classes = {name for name in wanted if pick(is_class, name, "decision")}
    states = {*wanted} - classes
    return lambda outcome: outcome.state in states or not classes.isdisjoint(outcome.labels or ())
