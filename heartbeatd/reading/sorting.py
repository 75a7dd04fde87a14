"""Walk the tree and give every block to a task, to the default heartbeat or to the shared context."""

from dataclasses import dataclass, replace
from datetime import tzinfo

from heartbeatd.model import Problem, Severity
from heartbeatd.reading.dialects import handover, logs, marks, mood, sections
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.events import OCCASION
from heartbeatd.reading.document.fields import TIMING_KEYS, WORK_KEYS, Key, read_field, split_label
from heartbeatd.reading.document.markup import has_words, plain, without_asides
from heartbeatd.reading.document.node import Kind, Node
from heartbeatd.reading.draft import Draft, Sorted
from heartbeatd.reading.identity import slug, title_of
from heartbeatd.reading.limits import MAX_TASKS, LimitError
from heartbeatd.reading.phrases import ScheduleOptions, find_schedule_mention
from heartbeatd.reading.scheduling import merged, restates
from heartbeatd.reading.shelving import doubt_about_shelving, shelving_reason
from heartbeatd.reading.task_fields import bare_value, fenced_value, fits
from heartbeatd.reading.timing import Timing, lists_jobs, read_timing
from heartbeatd.reading.vocabulary import terms
from heartbeatd.reading.zoning import block_zone

_RECORDS = (marks.LOG, marks.EXAMPLE, marks.PLACEHOLDER)
_VERBATIM_KEYS = (Key.REMIND, Key.RUN, Key.GATE, Key.CONDITION)


@dataclass(frozen=True, slots=True)
class Scope:
    """What a block takes from the blocks above it."""

    owner: Draft
    cue: Cue | None = None
    zone: tzinfo | None = None
    heading: Node | None = None
    titles: tuple[Node, ...] = ()
    """The headings, lead-ins and items that are no tasks themselves, the nearest last."""
    shelved: str = ""
    is_guess: bool = False
    """Only a hint says that another scheduler runs it, so each task that this stops gets a warning."""
    under_other_scheduler: bool = False


class Sorter:
    def __init__(self, root: Node, options: ScheduleOptions) -> None:
        self._root = root
        self._options = options
        self._today = options.now.astimezone(options.zone).date()
        self._names = _names(root)
        self._found = Sorted()
        self._live = 0

    def sort(self, shelved: str) -> Sorted:
        is_handed_over = handover.section_runs_elsewhere(self._root, is_scheduled=False)
        scope = Scope(self._found.default, shelved=shelved, under_other_scheduler=is_handed_over)
        self._visit_all(self._root.children, scope)
        return self._found

    def _visit_all(self, nodes: list[Node], scope: Scope) -> None:
        are_jobs = scope.cue is None and lists_jobs(nodes)
        for node in nodes:
            self._visit(node, scope, is_among_jobs=are_jobs and (node.kind is Kind.ITEM or node.is_lead_in))

    def _visit(self, node: Node, scope: Scope, *, is_among_jobs: bool = False) -> None:
        if node.kind in (Kind.COMMENT, Kind.RULE):
            return
        if node.kind in (Kind.CODE, Kind.ROW) or node in scope.owner.fields or (node.literal and not node.children):
            self._keep(node, scope)
            return
        marked = marks.read_marks(node)
        timing = read_timing(node, marked.text, scope.cue, self._names, is_among_jobs=is_among_jobs)
        if marked.may_be_order and timing is None and not node.level:
            marked = marks.Marked(node.text)
        title = scope.titles[-1] if scope.titles and scope.owner is self._found.default else None
        reason = (
            node.shelved or marked.reason or shelving_reason(node, marked.text, timing, scope.cue, title, self._today)
        )
        if not scope.shelved and (doubt := doubt_about_shelving(node, reason, is_job=bool(timing and is_among_jobs))):
            self._found.problems.append(Problem(node.line, Severity.WARNING, doubt))
        if not node.children and logs.is_stamp(node.text, self._today) and not _is_appointment(node, timing):
            self._found.unlisted[node] = marks.LOG
        elif reason == marks.STRUCK and not node.children and read_field(marked.text):
            self._found.unlisted[node] = reason
        elif node.kind is Kind.TABLE and handover.is_watch_list(node, scope.heading) and not scope.shelved:
            self._quote(node, Scope(self._found.default))
        elif self._is_quoted(node, marked.text, timing, reason, scope):
            self._quote(node, scope)
        elif timing and reason not in _RECORDS:
            self._schedule(node, marked.text, timing, replace(scope, shelved=reason or scope.shelved))
        elif reason and reason != scope.shelved:
            self._shelve(node, marked.text, replace(scope, shelved=reason))
        elif not scope.shelved and _is_tagged_as_anothers(marked.text):
            self._shelve(node, marked.text, replace(scope, shelved=marks.ELSEWHERE, is_guess=True))
        else:
            self._keep(node, scope)

    def _is_quoted(self, node: Node, text: str, timing: Timing | None, reason: str, scope: Scope) -> bool:
        """Rules, and the samples inside a task, go into the prompt as they are: no time in them is a schedule."""
        is_in_task = scope.owner is not self._found.default and not scope.shelved
        if reason == marks.EXAMPLE and not timing:
            if not node.level and (is_in_task or mood.orders_reply(text)):
                return True
            return scope.heading is not None and not any(map(_shows_task, node.children))
        if reason == marks.PLACEHOLDER:
            return is_in_task and not timing and not node.level
        if reason or (timing and _is_plainly_a_task(node, timing)):
            return False
        is_name = node.is_title or (node.ordered and bool(node.children) and not mood.gives_order(text))
        return node.is_context or (is_name and sections.is_rules_section(node, text))

    def _quote(self, node: Node, scope: Scope) -> None:
        is_top = scope.heading is None or scope.heading.level == 1
        is_general = is_top or (node.is_title and terms("when_to_speak").found_in(node.text) is not None)
        is_shared = is_general and scope.cue is None and scope.owner is self._found.default
        owner = self._found.context if is_shared else scope.owner
        pending = [node]
        while pending:
            block = pending.pop()
            if block is not node and self._is_spelled_out(block):
                self._visit(block, scope)
            elif block is not node and not block.children and marks.read_marks(block).reason == marks.STRUCK:
                self._found.unlisted[block] = marks.STRUCK
            elif block.kind not in (Kind.COMMENT, Kind.RULE):
                block.is_context = True
                owner.body.append(block)
                pending += reversed(block.children)

    def _is_spelled_out(self, node: Node) -> bool:
        """A section with a plain schedule of its own is a task, even among rules. A table there is only a summary."""
        if node.kind is not Kind.SECTION or node.literal:
            return False
        timing = read_timing(node, node.text, None, self._names)
        return timing is not None and _is_plainly_a_task(node, timing)

    def _keep(self, node: Node, scope: Scope) -> None:
        scope.owner.body.append(node)
        if node.key in _VERBATIM_KEYS or (node.field and node.field.value and node in scope.owner.fields):
            scope.owner.body += [block for child in node.children for block in child.walk()]
            return
        if node.children:
            is_others = scope.under_other_scheduler or (node.is_title and handover.lists_others_jobs(node))
            scope = replace(scope, titles=(*scope.titles, node), under_other_scheduler=is_others)
        if node.kind is Kind.SECTION:
            scope = replace(scope, heading=node, zone=self._zone(node, scope))
        self._visit_all(node.children, scope)

    def _shelve(self, node: Node, text: str, scope: Scope) -> None:
        if not node.children and scope.shelved in _RECORDS:
            self._found.unlisted[node] = scope.shelved
            return
        draft = self._open(node, title_of(node, text or _work_of(node)), scope)
        if scope.shelved in _RECORDS:
            draft.body = [block for block in node.walk() if block is not node and block.kind is not Kind.COMMENT]
        else:
            self._visit_all(node.children, replace(scope, owner=draft, heading=node))

    def _schedule(self, node: Node, text: str, timing: Timing, scope: Scope) -> None:
        cue = merged(timing.cues, scope.cue, self._options)
        if cue.phrase and cue.phrase.every_heartbeat and not scope.shelved and not _has_options(node):
            self._found.every_heartbeat.add(node)
            self._keep(node, replace(scope, owner=self._found.default, cue=cue))
            return
        is_direct = node.kind is Kind.PARAGRAPH and [scope.heading] == scope.owner.heads[:1]
        if is_direct and scope.shelved == scope.owner.shelved and restates(cue, scope.cue, self._options):
            scope.owner.restatements.add(node)
            self._keep(node, scope)
            return
        words = timing.words(text)
        if not scope.shelved and _may_be_others(node, words, timing, scope):
            scope = replace(scope, shelved=marks.ELSEWHERE, is_guess=True)
        if not scope.shelved and cue.repeats and self._is_in_old_report(node, words, scope):
            scope = replace(scope, shelved=marks.LOG)
            self._found.problems.append(Problem(node.line, Severity.WARNING, marks.MAYBE_LOG))
        draft = self._open(node, title_of(node, words or _name_for(node, text, cue, scope)), scope)
        draft.cue, draft.zone, draft.groups = cue, self._zone(node, scope, cue.wording), scope.titles
        draft.has_schedule_field = any(source.field for source in timing.sources)
        if node.kind is not Kind.SECTION and not (draft.has_schedule_field and node.fields(WORK_KEYS)):
            if cue.is_weak and cue.assumption and not node.children:
                draft.report(Severity.WARNING, f"{cue.assumption} If that is meant, write “{cue.wording}: …”.")
            draft.opening = words or ("" if node.children or text == cue.wording else text)
        if cue.is_weak and cue.assumption and _is_one_of_the_steps(node, scope):
            draft.report(
                Severity.WARNING,
                f"{cue.assumption} If it is a step, add “(every heartbeat)”; if not, “({cue.wording})”.",
            )
        if cue.event and not (cue.warning or scope.shelved) and _interrupts_playbook(node, scope):
            draft.report(Severity.WARNING, OCCASION)
        self._count(draft, node)
        inner = replace(scope, owner=draft, cue=cue, zone=draft.zone, heading=node)
        self._fill(draft, node, timing, inner)

    def _is_in_old_report(self, node: Node, words: str, scope: Scope) -> bool:
        """Under a heading with a day gone by, `Backups: nightly` tells what was set up then."""
        is_old = scope.heading is not None and logs.is_dated_title(scope.heading.text, self._today)
        return is_old and not (node.children or mood.gives_order(words))

    def _count(self, draft: Draft, node: Node) -> None:
        self._live += not (draft.shelved or logs.is_stamp(node.text, self._today))
        if self._live > MAX_TASKS:
            raise LimitError(draft.line, f"A file may hold {MAX_TASKS} tasks, and this is one more. Split the agent.")

    def _open(self, node: Node, title: str, scope: Scope) -> Draft:
        draft = Draft(title, node.line, shelved=scope.shelved, heads=[node])
        draft.fields = dict.fromkeys(child for child in node.children if child.field)
        if scope.is_guess and scope.shelved == marks.ELSEWHERE:
            draft.report(Severity.WARNING, marks.MAYBE_ELSEWHERE)
        self._found.drafts.append(draft)
        return draft

    def _fill(self, draft: Draft, node: Node, timing: Timing, scope: Scope) -> None:
        for child in node.children:
            if child not in timing.sources:
                self._visit(child, scope)
            elif child.field:
                del draft.fields[child]
                draft.heads += [child] if child.field.value else child.walk()
                self._visit_all(child.children if child.field.value else [], scope)
            else:
                (draft.body if timing.keeps(child) else draft.heads).append(child)
                self._visit_all(child.children, scope)

    def _zone(self, node: Node, scope: Scope, schedule: str = "") -> tzinfo | None:
        return block_zone(node, schedule, self._options.zone) or scope.zone


def _is_plainly_a_task(node: Node, timing: Timing) -> bool:
    """Rules hold times too, as in `Quiet hours` over `Time: 23:00-07:00`, but those do not repeat."""
    is_timed = any(cue.repeats or (cue.phrase and cue.phrase.has_clock_time) for cue in timing.cues)
    return not timing.is_weak and (is_timed or bool(node.fields(WORK_KEYS)))


def _interrupts_playbook(node: Node, scope: Scope) -> bool:
    """A lead-in such as `When you leave:` in the middle of a section may be its next step."""
    has_others = scope.heading is not None and scope.heading.children != [node]
    return node.is_lead_in and has_others and not terms("on_demand").found_in(node.text)


def _is_one_of_the_steps(node: Node, scope: Scope) -> bool:
    """A numbered heading, straight after one that went to the heartbeat."""
    before = next((other for other in reversed(scope.owner.body) if other.level), None)
    return bool(before and before.level == node.level) and all(
        each.content[:1].isdigit() for each in (node, before) if each
    )


def _shows_task(sample: Node) -> bool:
    if sample.kind is Kind.TABLE:
        return any(row.kind is Kind.SECTION for row in sample.children)
    if sample.kind is not Kind.CODE:
        return sample.kind in (Kind.ITEM, Kind.SECTION)
    return sample.content.startswith(("- ", "## ")) and find_schedule_mention(sample.content) is not None


def _is_tagged_as_anothers(text: str) -> bool:
    """`Check the jobs (cron)` is about a scheduler, where `Backup (cron, 03:00)` is run by one."""
    return handover.is_tagged_with_scheduler(text) and not terms("oversight").found_in(text)


def _may_be_others(node: Node, words: str, timing: Timing, scope: Scope) -> bool:
    """A task that is written out with fields is ours, unless one of its own lines names another runner."""
    lines = (words, *(source.text for source in timing.sources))
    is_listed = scope.under_other_scheduler or any(map(handover.is_tagged_with_scheduler, lines))
    is_listed = is_listed or handover.ends_in_cron(words)
    label, _ = split_label(node.text) or ("", "")
    is_listed = is_listed or (node.kind is Kind.ITEM and handover.names_scheduler(label) and not mood.asks(node))
    return (is_listed and (node.literal or not node.fields(WORK_KEYS))) or handover.names_other_runner(node)


def _is_appointment(node: Node, timing: Timing | None) -> bool:
    """A dated task stays a task when its date has passed, since the daemon may have slept through it."""
    own = timing.own if timing and not logs.has_stamp_label(node.text) else None
    return own is not None and node.text.startswith(own.wording) and not logs.reports_outcome(node, own.rest)


def _name_for(node: Node, text: str, cue: Cue, scope: Scope) -> str:
    """For a block whose own line is empty, or nothing but its schedule."""
    is_guard = bool(text and scope.heading and not text.casefold().startswith(cue.wording[:2].casefold()))
    return scope.heading.text if scope.heading and is_guard else text or _work_of(node) or cue.wording


def _work_of(node: Node) -> str:
    values = (fenced_value(child) or child.field.value for child in node.fields(WORK_KEYS) if child.field)
    return title_of(Node(Kind.ITEM), plain(next(values, "")))


def _has_options(node: Node) -> bool:
    """A task that runs every heartbeat joins the default one, unless it asks for something of its own."""
    own_keys = {Key.RUN, Key.REMIND, Key.GATE} if node.fields(TIMING_KEYS) else {Key.GATE}
    return any(fits(child) or child.key in own_keys for child in node.children)


def _names(root: Node) -> frozenset[str]:
    """All that an `After` field could name."""
    titles = (node for node in root.walk() if node.kind is Kind.SECTION or node.fields(TIMING_KEYS))
    names = {slug(title_of(node, without_asides(node.text))) for node in titles if has_words(node.text)}
    return frozenset(names | {slug(bare_value(node)) for node in root.walk() if node.key is Key.ID})
