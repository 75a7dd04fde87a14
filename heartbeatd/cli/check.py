"""`heartbeatd check`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import groupby
from pathlib import Path

import click

from heartbeatd.api.check import CheckedFile, agents_at, as_data, check_agent, read_options
from heartbeatd.cli.options import current_settings, given_config, json_option
from heartbeatd.cli.output import one_line, print_json, print_table, printable
from heartbeatd.errors import UsageError
from heartbeatd.model import DEFAULT_TIMEOUT, Context, Role, Severity, Task, TaskKind, TaskState
from heartbeatd.schedule import resolve_zone, zone_name
from heartbeatd.settings import settings_path

_STATE_MARKS = {TaskState.ACTIVE: ("●", "green"), TaskState.MANUAL: ("◆", "cyan"), TaskState.ERROR: ("✗", "red")}
_SEVERITY_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.HINT: "cyan"}
_ROLE_COLOURS = {Role.TASK: "green", Role.DEFAULT: "cyan", Role.CONTEXT: "blue", Role.INACTIVE: "yellow"}
_LABEL_WIDTH = len("catch-up")
_ROUNDED_FROM = 10
_YEARS = range(1971, 2200)


@click.command()
@click.argument("path", required=False, type=click.Path(path_type=Path))
@click.option("--lines", "by_line", is_flag=True, help="Show the role of every line.")
@click.option("--strict", is_flag=True, help="Count an assumed time as an error.")
@click.option("--tz", metavar="ZONE", help="Read in this zone. Default: that of the settings, else the system's.")
@click.option("--from", "start", metavar="TIME", help="Take this ISO 8601 time for the present.")
@click.option("--until", metavar="TIME", help="List every run before this time, not just the next few.")
@json_option
def check(
    path: Path | None, by_line: bool, strict: bool, tz: str | None, start: str | None, until: str | None, as_json: bool
) -> None:
    """Say how HEARTBEAT.md is read, and when each task runs.

    PATH is a file of any name, a workspace or a team folder. The default is the configured workspaces, else this
    folder. The exit status is 1 if there are errors.
    """
    settings = current_settings()
    zone = _zone(tz, settings.timezone) if tz else settings.zone
    now = _moment("--from", start, zone) if start else datetime.now(UTC)
    end = _moment("--until", until, zone) if until else None
    if end and end <= now:
        raise UsageError(f"--until {until} is not after {start or 'the present'}.", "Give a later time.")
    configured = settings if settings_path(given_config()).exists() else None
    files = [
        check_agent(
            agent,
            read_options(settings.for_agent(agent.name), now, zone if tz else None),
            until=end,
            strict=strict,
            settings=configured,
        )
        for agent in agents_at(path, settings)
    ]
    if as_json:
        print_json(as_data(files))
    else:
        for file in files:
            _print_file(file, by_line=by_line, is_one_of_many=len(files) > 1)
        click.echo(_totals(files))
    if any(file.has_errors for file in files):
        click.get_current_context().exit(1)


def _zone(name: str, configured: str | None) -> tzinfo:
    try:
        return resolve_zone(name, resolve_zone(configured) if configured else None)
    except ValueError as error:
        raise UsageError(f"--tz: {error}") from error


def _moment(option: str, text: str, zone: tzinfo) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        remedy = f"Write it as 2027-03-01 or 2027-03-01T09:00+08:00, from {_YEARS[0]} to {_YEARS[-1]}."
        raise UsageError(f"{option} {text} is not a time.", remedy)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def short_path(path: Path) -> str:
    return printable(str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path))


def _print_file(file: CheckedFile, *, by_line: bool, is_one_of_many: bool) -> None:
    reading, path = file.reading, short_path(file.agent.heartbeat_file)
    facts = [f"agent {one_line(file.agent.name)}"] if is_one_of_many else []
    facts.append(f"times in {zone_name(reading.zone)}")
    if quiet := reading.quiet_hours:
        facts.append(f"quiet {quiet.start:%H:%M}–{quiet.end:%H:%M}")
    click.echo(f"{click.style(path, bold=True)}  {click.style(' · '.join(facts), dim=True)}\n")
    if by_line:
        _print_lines(file)
    else:
        _print_tasks(file)
    for problem in reading.problems:
        severity = click.style(f"{problem.severity}:", fg=_SEVERITY_COLOURS[problem.severity], bold=True)
        click.echo(f"{path}:{problem.line}: {severity} {one_line(problem.message)}")
    if reading.problems:
        click.echo()


def _print_tasks(file: CheckedFile) -> None:
    tasks = file.reading.tasks
    for task in tasks:
        if task.state in _STATE_MARKS:
            mark, colour = _STATE_MARKS[task.state]
            where = click.style(f"{task.id} · {_line_span(task.lines)}", dim=True)
            click.echo(f"{click.style(mark, fg=colour)} {click.style(one_line(task.title), bold=True)}  {where}")
            print_details(_details(task, file.runs[task.id], file.reading.zone))
            click.echo()
    if inactive := [task for task in tasks if task.state is TaskState.INACTIVE]:
        click.secho("Listed, but not run", bold=True)
        rows = ((f"○ {one_line(task.title, 44)}", _line_span(task.lines), one_line(task.reason)) for task in inactive)
        print_table([title, click.style(lines, dim=True), reason] for title, lines, reason in rows)
        click.echo()
    if not tasks and not file.has_errors:
        click.echo('Nothing here asks for a run. Try: heartbeatd add "weekdays at 9am" "Summarise my inbox"\n')


def print_details(details: Iterable[tuple[str, str]]) -> None:
    for label, value in details:
        if value:
            text = click.style(one_line(value), fg="yellow") if label == "assumed" else one_line(value)
            click.echo(f"  {click.style(label.ljust(_LABEL_WIDTH), dim=True)}  {text}")


def _details(task: Task, runs: list[datetime], file_zone: tzinfo) -> Iterator[tuple[str, str]]:
    if task.state is TaskState.ERROR:
        yield "held", f"until the error in {task.reason.partition(':')[0]} is mended"
        return
    yield "when", task.schedule_words or task.reason
    zone = zone_name(task.zone)
    yield "zone", "" if zone == zone_name(file_zone) or zone in task.schedule_words else zone
    yield "start it", f"heartbeatd run {task.id}" if task.state is TaskState.MANUAL else ""
    yield from (("assumed", assumption) for assumption in task.assumptions)
    yield "next", run_list(runs)
    label = {TaskKind.REMIND: "reminds", TaskKind.COMMAND: "command"}.get(task.kind, "prompt")
    yield label, one_line(task.text, 84) if task.text != task.title or task.kind is not TaskKind.PROMPT else ""
    yield "only if", task.condition
    yield "gate", task.gate or ""
    yield "with", " · ".join(_options(task))


def _options(task: Task) -> Iterator[str]:
    named = {"executor": task.executor, "role": task.role, "host": task.host, "notify": task.notify}
    yield from (f"{name} {value}" for name, value in named.items() if value)
    if task.deliver is not None:
        yield f"delivery to {', '.join(task.deliver)}" if task.deliver else "no delivery"
    if task.catch_up is not None:
        yield f"catch-up within {_span(task.catch_up)}" if task.catch_up else "no catch-up"
    if task.timeout != DEFAULT_TIMEOUT:
        yield f"timeout {_span(task.timeout)}"
    if task.context != Context():
        yield f"{_counted(task.context.days, 'day')} of logs" if task.context.days else f"context {task.context.level}"


def _span(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    size, unit = next(
        (size, unit) for size, unit in ((86400, "d"), (3600, "h"), (60, "m"), (1, "s")) if not seconds % size
    )
    return f"{seconds // size}{unit}"


def run_list(runs: list[datetime]) -> str:
    """Each day is named once, and its year only where that changes."""
    days, year = [], None
    for day, times in groupby(runs, key=datetime.date):
        name = f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if day.year != year else "")
        days.append(f"{name} {', '.join(f'{run:%H:%M}' for run in times)}")
        year = day.year
    return " · ".join(days)


def _line_span(lines: tuple[int, ...]) -> str:
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]}–{lines[-1]}"


def _print_lines(file: CheckedFile) -> None:
    lines = file.reading.lines
    digits = len(str(lines[-1].number)) if lines else 0
    print_table(
        [
            click.style(str(line.number).rjust(digits), dim=True),
            click.style(line.role, fg=_ROLE_COLOURS.get(line.role), dim=line.role is Role.COMMENT),
            click.style(one_line(line.note, 32), dim=True),
            " " * (len(line.text) - len(line.text.lstrip())) + one_line(line.text, 72),
        ]
        for line in lines
    )
    click.echo()


def _totals(files: list[CheckedFile]) -> str:
    states = Counter(task.state for file in files for task in file.reading.tasks)
    severities = Counter(problem.severity for file in files for problem in file.reading.problems)
    parts = [_counted(states[TaskState.ACTIVE], "active task")]
    others = {"manual": TaskState.MANUAL, "held": TaskState.ERROR, "not run": TaskState.INACTIVE}
    parts += [f"{states[state]} {name}" for name, state in others.items() if states[state]]
    faults = [_counted(severities[kind], kind) for kind in (Severity.ERROR, Severity.WARNING) if severities[kind]]
    cost = _model_runs(sum(file.model_runs_per_day for file in files))
    return " · ".join(filter(None, (", ".join(parts), ", ".join(faults), click.style(cost, bold=True))))


def _model_runs(per_day: float) -> str:
    shown = round(per_day) if per_day >= _ROUNDED_FROM else round(per_day, 1) or round(per_day, 2)
    return f"{'' if shown == per_day else 'about '}{_counted(shown, 'model run')} a day"


def _counted(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"
