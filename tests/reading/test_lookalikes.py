"""Real work that resembles a log, a blank, a title or the file's cadence, and must run as it is written."""

import pytest

from heartbeatd.reading.composing import NewTask, plan_insertion
from tests.reading.support import BEAT, OPTIONS, only, read, running, timetable, when

HOURLY = "Mon 00:00 +1h"
CHECK = "- Check the kiln"


@pytest.mark.parametrize("header", ["Run", "Reminder", "Prompt", "提醒"])
def test_a_column_of_work_makes_a_timetable_of_odd_times(header):
    table = f"| Time | {header} |\n|---|---|\n| 02:17 | one |\n| 03:23 | two |\n| 04:41 | three |"
    assert running(table) == {"one": "Mon 02:17 +24h", "two": "Mon 03:23 +24h", "three": "Mon 04:41 +24h"}


@pytest.mark.parametrize(
    "text",
    [
        f"I wake up at 7am every day.\n\n{CHECK}",
        f"## About me\nI wake up at 7am every day.\n\n## Checks\n{CHECK}",
        f"## Checks\n{CHECK}\n\n## Notes\nThe fan has a timer.\nIt runs daily at 2am.",
        f"## Fan\n{CHECK}\n\nIt runs daily at 2am.",
    ],
)
def test_the_hours_of_the_user_or_of_a_thing_are_not_the_heartbeats(text):
    assert running(text) == {"Heartbeat": BEAT}


@pytest.mark.parametrize(
    "alarm", ["Wake up: daily at 7am", "Wake up (daily at 7am)", "Daily at 7am: wake up", "每天 7:00 唤醒"]
)
def test_an_alarm_is_a_task_of_its_own(alarm):
    reading = read(f"- {alarm}\n{CHECK}")
    assert ([when(task) for task in reading.tasks], reading.problems) == (["Mon 07:00 +24h", BEAT], ())


@pytest.mark.parametrize("item", ["Daily at 9: sweep (paused)", "[x] Buy clay", "~~Buy clay~~", "Mondays: sweep"])
def test_a_list_that_follows_a_numbered_one_takes_nothing_from_it(item):
    times = timetable(f"1. {item}\n{CHECK}\n- 18:00: lock up")
    assert (times["Heartbeat"], times["lock up"]) == (BEAT, "Mon 18:00 +24h")


def test_bullets_between_numbers_belong_to_them():
    text = "1. Hourly: read the cones\n- Front and back\n2. Mondays: sweep\n- Under the wheel too"
    assert [task.lines for task in read(text).tasks] == [(1, 2), (3, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "## Heat\nSchedule: hourly\nRemind: Heat: ____",
        "## Heat\nSchedule: hourly\nTask: Have me fill in Heat: ____ °C",
        "## Heat (hourly)\nSend this form.\n- Heat: ____",
        '- Hourly: send the form "Heat: ____"',
    ],
)
def test_a_task_may_hold_a_blank_to_fill_in(text):
    task = only(text)
    assert (when(task), "Heat: ____" in task.text) == (HOURLY, True)


def test_a_job_beside_the_default_cadence_runs():
    text = f"## Schedule\n- Default: every 2 hours\n- Cones: hourly\n\n## Checks\n{CHECK}"
    assert running(text) == {"Cones": HOURLY, "Heartbeat": "Mon 00:00 +2h"}


@pytest.mark.parametrize("opening", ["**Report (hourly)**\nSend it so.", "Report\nSchedule: hourly\nTask: Send it so."])
@pytest.mark.parametrize("frame", ["--- {} ---", "【{}】"])
def test_framed_lines_inside_a_task_are_its_text(opening, frame):
    layout = f"{frame.format('Heat')}\nThe top shelf\n{frame.format('Stock')}\nThe clay"
    assert only(f"{opening}\n{layout}").text == f"Send it so.\n{layout}"


@pytest.mark.parametrize("words", ["【早安】\n记得关窑", "① 关窑\n② 锁门", "1、关窑\n2、锁门", "• 关窑\n• 锁门"])
def test_a_reminder_is_delivered_as_it_was_typed(words):
    task = only(f"## 收工\n时间：每小时\n提醒：\n{words}")
    assert (task.kind, task.text) == ("remind", words)


@pytest.mark.parametrize("head", ["## Recipes (daily)\nRead the book.", "## Recipes\nRead glazes.md."])
def test_a_remark_on_another_file_does_not_stop_this_one(head):
    text = f"{head}\nThis file is for reference only.\n\n## Cones (hourly)\nRead them."
    assert running(text)["Cones"] == HOURLY


@pytest.mark.parametrize(
    "text",
    [
        "List the late orders, one item per line.",
        "Write a short note on the firing in this file.",
        "- Unread orders\n- Never message at night\n- Be brief",
        "- Shop: https://shop.example/status\n- Till: https://till.example/health",
        "```sh\n[ -f firing ] && ./probe.sh\n```",
        "## Commands\n- `df -h`",
        "No scheduled jobs.\n- Send me the new orders",
    ],
)
def test_a_plain_heartbeat_runs(text):
    assert running(text) == {"Heartbeat": BEAT}


@pytest.mark.parametrize("text", ["## Fan\nSchedule: after restart\nTask: Start it.", "- After restart: start the fan"])
def test_after_restart_is_a_schedule(text):
    assert only(text).at_startup


@pytest.mark.parametrize(("title", "expected"), [(":sunny: Rounds", "sunny-rounds"), ("（一）巡检", "一-巡检")])
def test_the_mark_before_a_name_is_part_of_its_id(title, expected):
    assert only(f"## {title} (hourly)\nRead the cones.").id == expected


def test_rows_of_one_name_keep_their_own_times():
    table = "| Task | When |\n|---|---|\n| Cones | 09:00 |\n| Cones | 17:00 |"
    first, second, _ = read(f"{table}\n\n## Cones\nRead them.").tasks
    assert (first.id, when(first), when(second)) == ("cones", "Mon 09:00 +24h", "Mon 17:00 +24h")


def test_a_row_keeps_its_order_beside_a_section_that_only_forbids():
    text = "| Task | When |\n|---|---|\n| Send the list | hourly |\n\n## Send the list\nNever include prices."
    assert only(text).text == "Send the list"


def test_minutes_after_a_count_of_heartbeats_may_be_the_effort():
    assert only(f"## Every 4th heartbeat (5 min)\n{CHECK}").state == "error"


def test_a_day_that_only_dates_a_condition_gets_no_warning():
    assert read("## Orders\nSchedule: daily\nCondition: some came since Monday\nTask: List them.").problems == ()


@pytest.mark.parametrize(
    "text",
    [
        f"{CHECK}\n\n## Notes\nRuns every 2 hours.",
        f"{CHECK}\n\n## When to run\nEvery 2 hours",
        f"## Checks\n{CHECK}\n\nHeartbeat interval: 2h",
        f"- Sweep\n\n## Checks\n{CHECK}\n\nHeartbeat interval: 2h",
    ],
)
def test_a_task_can_be_added_after_a_closing_cadence(text):
    added = plan_insertion(text, NewTask("hourly", "Read the cones"), OPTIONS)
    assert list(running("\n".join([text, *added.lines])).values()) == ["Mon 00:00 +2h", HOURLY]


@pytest.mark.parametrize("order", ["Keep watching the kiln for smoke.", "没事就看看窑温，高了告诉我。"])
def test_a_standing_order_above_timed_tasks_is_the_heartbeat(order):
    assert [when(task) for task in read(f"{order}\n\n- Daily at 8: open up").tasks] == [BEAT, "Mon 08:00 +24h"]


@pytest.mark.parametrize(
    ("lead_in", "runs"), [("Once a week:", "Mon 09:00 +168h"), ("每 45 分钟：", "Mon 00:00 +0.75h")]
)
def test_a_timed_lead_in_is_not_the_cadence_of_the_text_above_it(lead_in, runs):
    assert [when(task) for task in read(f"Check the kiln.\n\n{lead_in}\n- Sweep").tasks] == [BEAT, runs]


@pytest.mark.parametrize(("name", "runs", "warnings"), [("Friday", BEAT, 1), ("Fridays", "Fri 09:00 +168h", 0)])
def test_a_day_in_the_title_may_be_the_agents_name(name, runs, warnings):
    reading = read(f"# HEARTBEAT.md — {name} (potter)\n{CHECK}")
    assert ([when(task) for task in reading.tasks], len(reading.problems)) == ([runs], warnings)


@pytest.mark.parametrize("step", ["Done → tell me", "已完成 → 通知我"])
def test_a_step_for_finished_work_is_not_finished_itself(step):
    assert only(f"1. Check the firing\n2. {step}").lines == (1, 2)
