"""Turn a draft into a task: its options, its work and its schedule."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from heartbeatd.model import Severity, Task, TaskKind, TaskState
from heartbeatd.reading.dialects.cue import Cue
from heartbeatd.reading.dialects.mood import starts_with_verb
from heartbeatd.reading.document.fields import WORK_KEYS, Key, nearest_label, split_label
from heartbeatd.reading.document.markup import plain, unquoted
from heartbeatd.reading.document.node import Node
from heartbeatd.reading.draft import Draft
from heartbeatd.reading.phrases import BadSchedule, Phrase, ScheduleOptions, parse_condition
from heartbeatd.reading.prompt_text import joined
from heartbeatd.reading.scheduling import build
from heartbeatd.reading.task_fields import OPTIONS, bare_value, fenced_value, is_switch
from heartbeatd.reading.vocabulary import terms
from heartbeatd.reading.zoning import zone_in

PAST = "its date has passed"
_KINDS = {Key.REMIND: TaskKind.REMIND, Key.RUN: TaskKind.COMMAND}
_INSTANT = timedelta(microseconds=1)


class Builder:
    """Builds one task. What it has to say goes to the draft's problems."""

    def __init__(self, draft: Draft, options: ScheduleOptions) -> None:
        self._draft = draft
        self._options = options
        self._values: dict[str, Any] = {}
        self._used: set[Node] = set()
        self._conditions: list[str] = [draft.cue.condition] if draft.cue and draft.cue.condition else []
        self._calendar: list[Phrase] = []

    def build(self) -> Task:
        draft = self._draft
        for node in draft.fields:
            self._read_field(node)
        self._look_for_misspelt_labels()
        kind, text = self._work()
        task = Task(
            **{"id": "", **self._values},
            explicit_id="id" in self._values,
            title=draft.title,
            kind=kind,
            text=text,
            zone=draft.zone or self._options.zone,
            lines=draft.lines,
            condition="; ".join(self._conditions),
        )
        if draft.shelved:
            return replace(task, state=TaskState.INACTIVE, reason=draft.shelved)
        if task.condition and kind is not TaskKind.PROMPT:
            message = f"No model runs for this task, so nothing judges “{task.condition}”. Use a Gate command instead."
            draft.report(Severity.WARNING, message)
        return self._timed(task, draft.cue or Cue())

    def _read_field(self, node: Node) -> None:
        value = bare_value(node)
        if node.key in OPTIONS:
            self._read_option(node, value)
        elif node.key is Key.CONDITION and (text := self._whole_value(node)):
            self._use(node)
            phrase = parse_condition(value) if self._draft.cue and self._draft.cue.phrase else None
            if phrase:
                self._calendar.append(phrase)
            else:
                self._conditions.append(text)
                self._look_for_days(node, value)
        elif node.key is Key.GATE:
            self._read_gate(node)
        elif node.key is Key.TIMEZONE:
            self._read_zone(node, value)
        elif node.key is Key.AFTER and value and self._draft.after is None:
            self._use(node)
            self._draft.after = node
        elif is_switch(node) or (node.key in (Key.ENABLED, Key.STATUS) and self._draft.shelved):
            self._use(node)
        elif node.key is Key.ENABLED:
            self._misfit(node, "“yes” or “no”")

    def _look_for_days(self, node: Node, condition: str) -> None:
        if self._draft.cue and self._draft.cue.phrase and terms("day_name").found_in(condition):
            message = (
                f"The days in “{condition}” are not read, so the task starts on every scheduled day and the model "
                "judges them. To save those runs, put the days alone in a Condition."
            )
            self._draft.report(Severity.WARNING, message, node.line)

    def _read_option(self, node: Node, value: str) -> None:
        assert node.key
        option = OPTIONS[node.key]
        try:
            self._set(node, option.attribute, option.read(value))
        except ValueError:
            self._misfit(node, option.expects)

    def _read_gate(self, node: Node) -> None:
        command = self._command(node)
        if command and command[0].isascii():
            self._set(node, "gate", command)
        else:
            self._misfit(node, "a shell command")

    def _read_zone(self, node: Node, value: str) -> None:
        try:
            zone_in(value, self._options.zone)
        except ValueError as error:
            if len(value.split()) > 1:
                self._misfit(node, "a zone such as “Europe/Berlin”")
                return
            self._draft.report(Severity.ERROR, str(error), node.line)
        self._use(node)

    def _set(self, node: Node, attribute: str, value: object) -> None:
        self._use(node)
        if self._values.setdefault(attribute, value) != value:
            message = f"“{_label(node)}” is given twice, with different values. Keep one."
            self._draft.report(Severity.ERROR, message, node.line)

    def _use(self, node: Node) -> None:
        is_whole = node.key in (Key.CONDITION, Key.GATE, Key.RUN, Key.REMIND)
        self._used.update(node.walk() if is_whole else [node])

    def _misfit(self, node: Node, expects: str) -> None:
        message = f"“{_label(node)}” takes {expects}, so this line is read as part of the prompt."
        self._draft.report(Severity.WARNING, message, node.line)

    def _look_for_misspelt_labels(self) -> None:
        if not self._draft.has_schedule_field:
            return
        for node in self._draft.heads[0].children:
            labelled = None if node.field or node.literal else split_label(node.content)
            if labelled and (known := nearest_label(labelled[0])):
                message = f"“{labelled[0]}” is not a field, so this line is part of the prompt. Did you mean “{known}”?"
                self._draft.report(Severity.WARNING, message, node.line)

    def _work(self) -> tuple[TaskKind, str]:
        direct = [node for node in self._draft.fields if node.key in _KINDS and self._whole_value(node)]
        prose = self._prose(without={block for node in direct for block in node.walk()})
        if len(direct) > 1 and self._draft.has_schedule_field:
            message = "A task takes one Remind or one Run. Make a task for each, or join the commands with &&."
            self._draft.report(Severity.ERROR, message, direct[1].line)
            return TaskKind.PROMPT, prose
        if len(direct) == 1 and self._is_the_work(direct[0], prose):
            node = direct[0]
            if prose:
                message = f"This task only does what “{_label(node)}” says. No model reads its other text."
                has_prompt = any(field.key is Key.TASK for field in self._draft.fields)
                self._draft.report(Severity.WARNING if has_prompt else Severity.HINT, message, node.line)
            assert node.key
            return _KINDS[node.key], self._command(node) if node.key is Key.RUN else self._whole_value(node)
        for node in direct:
            message = f"“{_label(node)}” stands among other instructions, so it is read as part of the prompt."
            self._draft.report(Severity.WARNING, f"{message} To use no model, give it a task of its own.", node.line)
        return TaskKind.PROMPT, self._prose(without=set()) or self._title_as_work()

    def _is_the_work(self, node: Node, prose: str) -> bool:
        """`Run:` and 提醒： also introduce one step of a playbook, which must not swallow the others."""
        if node.key is Key.REMIND and any(field.key is Key.TASK for field in self._draft.fields):
            return False
        return not prose or self._draft.has_schedule_field

    def _prose(self, without: set[Node]) -> str:
        instead: dict[Node, str] = {}
        prompts = [node for node in self._draft.fields if node.key is Key.TASK]
        # Where there are several, such as Purpose and Message, their labels tell them apart.
        for node in prompts if len(prompts) == 1 else ():
            if node.field:
                fenced = fenced_value(node)
                instead |= {node: node.field.value} if fenced is None else {node: "", node.children[0]: fenced}
        nodes = (node for node in self._draft.body if node not in self._used and node not in without)
        return "\n".join(filter(None, (self._draft.opening, joined(nodes, instead))))

    def _title_as_work(self) -> str:
        draft = self._draft
        is_faulty = draft.cue is not None and bool(draft.cue.error)
        if blank := next((node for node in draft.fields if node.key in WORK_KEYS), None):
            draft.report(Severity.ERROR, f"“{_label(blank)}” is empty. Write what to do after it.", blank.line)
        elif not (draft.has_schedule_field or starts_with_verb(draft.title) or draft.shelved or is_faulty):
            draft.shelved = "it has no instructions"
            draft.report(Severity.WARNING, f"“{draft.title}” has a schedule but nothing to do. Write that under it.")
        return draft.title

    def _whole_value(self, node: Node) -> str:
        if (fenced := fenced_value(node)) is not None:
            return fenced
        below = joined(block for child in node.children for block in child.walk())
        return "\n".join(filter(None, (node.field.value if node.field else "", below)))

    def _command(self, node: Node) -> str:
        value = self._whole_value(node)
        return value if fenced_value(node) is not None else unquoted(value)

    def _timed(self, task: Task, cue: Cue) -> Task:
        draft = self._draft
        if cue.warning:
            draft.report(Severity.WARNING, cue.warning, cue.line)
        if cue.error:
            draft.report(Severity.ERROR, cue.error, cue.line)
        if cue.event and draft.after is None:
            return replace(task, state=TaskState.MANUAL, reason=f"it waits for an event: {plain(cue.event)}")
        if cue.phrase is None:
            return task
        try:
            return self._scheduled(task, cue, cue.phrase)
        except BadSchedule as error:
            draft.report(Severity.ERROR, error.message, cue.line)
            return task

    def _scheduled(self, task: Task, cue: Cue, phrase: Phrase) -> Task:
        for condition in self._calendar:
            phrase = phrase.narrowed(condition)
        built = build(phrase, self._options, self._draft.zone)
        task = replace(
            task,
            schedule=built.schedule,
            at_startup=built.at_startup,
            zone=built.zone,
            schedule_words=built.words,
            assumptions=(*filter(None, [cue.assumption]), *built.assumptions),
        )
        if built.schedule and not built.at_startup and built.schedule.after(self._options.now - _INSTANT) is None:
            return replace(task, state=TaskState.INACTIVE, reason=PAST)
        for warning in built.warnings:
            self._draft.report(Severity.WARNING, warning, cue.line)
        return task


def _label(node: Node) -> str:
    return node.field.label if node.field else ""
