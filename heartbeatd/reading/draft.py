"""A task while its lines are being gathered."""

from dataclasses import dataclass, field
from datetime import tzinfo

from heartbeatd.model import Problem, Severity
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.document.node import Node


@dataclass(eq=False)
class Draft:
    title: str
    line: int
    cue: Cue | None = None
    zone: tzinfo | None = None
    shelved: str = ""
    """Why it does not run."""
    opening: str = ""
    """The work that its first line gives, beside the schedule."""
    heads: list[Node] = field(default_factory=list)
    """Its title and schedule, which stay out of the prompt."""
    body: list[Node] = field(default_factory=list)
    """All else, in order. A node here stands for its own lines only."""
    fields: dict[Node, None] = field(default_factory=dict)
    """The nodes of the body that may set its options, as an ordered set."""
    groups: tuple[Node, ...] = ()
    """The titles above it, the nearest last."""
    has_schedule_field: bool = False
    restatements: set[Node] = field(default_factory=set)
    """The lines of the body that give its schedule again."""
    after: Node | None = None
    """Its `After` field, which can be resolved only when every task has its id."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(sorted({number for node in self.heads + self.body for number in node.lines}))

    def report(self, severity: Severity, message: str, line: int = 0) -> None:
        self.problems.append(Problem(line or self.line, severity, message))


@dataclass
class Sorted:
    """Where each block of the file went."""

    drafts: list[Draft] = field(default_factory=list)
    default: Draft = field(default_factory=lambda: Draft("", 1))
    context: Draft = field(default_factory=lambda: Draft("", 1))
    every_heartbeat: set[Node] = field(default_factory=set)
    """The blocks of the default draft that ask for it in so many words."""
    unused: list[Draft] = field(default_factory=list)
    """Schedules with nothing under them, which make no task."""
    unlisted: dict[Node, str] = field(default_factory=dict)
    """Inactive lines that are too slight to list as tasks, each with its reason."""
    problems: list[Problem] = field(default_factory=list)
