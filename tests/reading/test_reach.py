"""How far a schedule reaches: one line, its section or the whole file."""

import pytest

from tests.reading.support import BEAT, only, read, running, timetable, when

TWO_HOURLY = "Mon 00:00 +2h"
STEPS = "\n\n## Steps\n- Check the kiln"


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("## When\nEvery 2 hours.", TWO_HOURLY),
        ("## Trigger\n- Fires every 2 hours\n- Or by hand", TWO_HOURLY),
        ("## Agent info\n- Studio: north\n- Schedule: every 2 hours", TWO_HOURLY),
        ("## Loop settings\n- Interval: 2h\n- Retries: 3", TWO_HOURLY),
        ("## Rhythm\nI wake every 2 hours.", TWO_HOURLY),
        ("## Notes\n- Runs every 2 hours\n- Be brief", TWO_HOURLY),
        ("## The studio\n- The heartbeat runs every 2 hours", TWO_HOURLY),
        ("## The studio\nYou are woken at: every 2 hours", TWO_HOURLY),
        ("Every 2 hours, 24/7. The studio is yours.", TWO_HOURLY),
        ("You run once a day, at 07:00.", "Mon 07:00 +24h"),
        ("**Studio:** north · **Frequency:** every 2 hours", TWO_HOURLY),
        ("The host hands this file to you every 2 hours.", TWO_HOURLY),
        ("管窑的助手。巡检间隔为 2 小时。", TWO_HOURLY),
        ("## How often?\nRun this whole routine every 2 hours.", TWO_HOURLY),
        ("*Your agent should go through this every 2 hours.*", TWO_HOURLY),
        ("You mind the studio. This checklist runs every\n2 hours.", TWO_HOURLY),
        ("This runs daily.", "Mon 09:00 +24h"),
        ("## 触发方式\n- 每 2 小时触发一次", TWO_HOURLY),
        ("## 运行时机\n- 每天 07:00 自动触发", "Mon 07:00 +24h"),
        ("> 每周三执行（和盘点一起），急事也可以手动跑", "Wed 09:00 +168h"),
    ],
)
def test_a_schedule_that_names_no_work_times_the_heartbeat(frame, expected):
    task = only(f"# Heartbeat\n\n{frame}{STEPS}")
    assert (task.id, when(task)) == ("heartbeat", expected)
    assert "Check the kiln" in task.text


@pytest.mark.parametrize(
    "job",
    [
        "## Glaze schedule\n- Interval: 2h\n- Stir the buckets",
        "## Trigger\n- Interval: 2h\n- Task: Stir the buckets",
        "## Pulse\nEvery 2 hours.\n- Count the pots",
    ],
)
def test_a_schedule_with_work_of_its_own_leaves_the_heartbeat_alone(job):
    assert list(running(f"# Heartbeat\n\n{job}{STEPS}").values()) == [TWO_HOURLY, BEAT]


def test_the_steps_under_a_line_about_waking_stay_in_the_heartbeat():
    task = only(f"## Drill\nWhen the heartbeat fires (every 2 hours):\n1. Read the cones{STEPS}")
    assert when(task) == TWO_HOURLY
    assert "Read the cones" in task.text


def test_settings_under_an_unknown_title_are_pointed_out_at_the_heartbeat():
    reading = read(f"## Engine\n- Interval: 2h\n- Model: small{STEPS}")
    assert [(problem.line, "whole file" in problem.message) for problem in reading.problems] == [(5, True)]


@pytest.mark.parametrize(
    "text",
    [
        f"> Suggested interval: 10 minutes{STEPS}\n\n## Sweep (daily)\nThe floor.",
        f"| | |\n|---|---|\n| Boss | Jo |\n| Heartbeat | every 10 minutes |{STEPS}\n\n## Sweep (daily)\nThe floor.",
        "Look at the cones.\nFrequency: hourly\n\nLook at the shelves.\nFrequency: Mondays 10:00",
        "config:\n  interval: 5m\n  retries: 3\n\nsteps:\n- Check the kiln",
        "- Check the kiln\n- Sweep\n- Mondays at 19:00",
        "- If it is past 18:00 and the summary was not sent today, send it",
    ],
)
def test_a_pace_that_the_heartbeat_does_not_follow_gets_a_warning_on_its_lines(text):
    reading = read(text)
    heartbeat = next(task for task in reading.tasks if task.id == "heartbeat")
    assert [(problem.severity, problem.line in heartbeat.lines) for problem in reading.problems] == [("warning", True)]


def test_another_mode_of_the_cadence_is_listed_but_not_run():
    text = f"## Frequency\n- Normal: every 2 hours\n- While firing: every 5 minutes{STEPS}"
    assert timetable(text) == {"While firing": "inactive", "Heartbeat": TWO_HOURLY}


def test_a_later_line_that_only_says_how_often_times_its_section():
    text = f"## Damper\nRead the gauge.\n- Check every 2 hours. Note the time of the last check.{STEPS}"
    assert running(text) == {"Damper": TWO_HOURLY, "Heartbeat": BEAT}


def test_a_timed_name_takes_the_lines_that_follow_it_closely():
    round_, heartbeat = read("05:30 - Dawn round\nOpen the vents.\nTell me the heat.\n\nCheck the kiln.").tasks
    assert (when(round_), round_.lines, heartbeat.lines) == ("Mon 05:30 +24h", (1, 2, 3), (5,))


def test_a_timed_order_does_not():
    assert list(running("05:30 - Open the vents\nCheck the kiln").values()) == ["Mon 05:30 +24h", BEAT]


@pytest.mark.parametrize(
    "again", ["Every morning:", "Every day at 7:30, do this:", "If the hour is 7 (7 AM):", "If 7-8am:"]
)
def test_a_line_that_gives_its_headings_time_again_makes_no_second_task(again):
    reading = read(f"## Firing log (daily 07:30)\n{again}\n- Count the pots")
    assert [(task.title, when(task)) for task in reading.tasks] == [("Firing log", "Mon 07:30 +24h")]
    assert "Count the pots" in reading.tasks[0].text
    assert reading.problems == ()


def test_a_part_of_the_day_keeps_its_own_time_under_a_time_outside_it():
    assert running("## Daily 07:30\n- Every evening: sweep the floor") == {"sweep the floor": "Mon 18:00 +24h"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Daily rounds (two of these per heartbeat)\n- Check the kiln", BEAT),
        ("Get the time (hour, weekday), then:\n- Check the kiln", BEAT),
        ("## Every 6th cycle (~3 hours)\n- Check the kiln", "Mon 00:00 +3h"),
        ("## Every cycle (hourly)\n- Check the kiln", "Mon 00:00 +1h"),
        ("## Dawn (06:00-09:00)\nTrigger: the heartbeat fires at 07:00\n- Check the kiln", "Mon 07:00 +24h"),
        ("## Count (daily)\nWhen: end of business day\n- Count the pots", "Mon 18:00 +24h"),
        ("## 窑温\n检查频率：每 12 小时（用状态文件记下上次检查时间）\n- 看温度", "Mon 00:00 +12h"),
        ("- 配方：每周通读一遍", "Mon 09:00 +168h"),
    ],
)
def test_the_words_around_a_period_decide_whether_it_is_a_schedule(text, expected):
    assert when(only(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Every Friday 15:00\n### Weekly review\n- Count the pots", "Fri 15:00 +168h"),
        ("## First Monday of the month, 10:00\n### Monthly review\n- Count the pots", "Mon 10:00 +672h"),
        ("## Stock count, Fridays\n### 15:00\n- Count the pots", "Fri 15:00 +168h"),
        ("## Weekdays\n- Weekly: count the pots", "Mon 09:00 +168h"),
        ("## EVERY FRIDAY — 3:00 PM (studio clock)\n- Count the pots", "Fri 15:00 +168h"),
        ("## Weekly\n| Day | Task |\n|---|---|\n| Friday | Count the pots |", "Fri 09:00 +168h"),
    ],
)
def test_a_period_takes_the_day_and_time_that_stand_with_it(text, expected):
    assert when(only(text)) == expected


def test_a_time_that_a_heading_leaves_unread_gets_a_warning_in_the_tasks_under_it():
    reading = read("## Fridays: before the 15:00 post\n### Weekly review\n- Count the pots")
    assert [(problem.line, "Only “Fridays”" in problem.message) for problem in reading.problems] == [(2, True)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Job | Which days | At", "Sweep | Friday | 15:00"),
        ("Job | Cadence | Local time", "Sweep | Weekly (Fri) | 15:00"),
        ("Slot | Chore for the day", "Fri @ 15:00 (after class) | Sweep"),
        ("Slot | Output | Status", "Fri 15:00 | Sweep | enabled"),
        ("Job | Schedule | Last time", "Sweep | Fridays 15:00 | 09:12"),
    ],
)
def test_a_tables_columns_of_days_and_times_are_known_by_their_values(header, row):
    rule = "|---" * len(header.split("|"))
    assert running(f"| {header} |\n{rule}|\n| {row} |") == {"Sweep": "Fri 15:00 +168h"}


def test_a_row_times_the_section_that_it_names():
    text = "| Section | Cadence |\n|---|---|\n| Cones | every 2 hours |\n\n## Cones\nRead them."
    task = only(text)
    assert (task.id, when(task), task.text) == ("cones", TWO_HOURLY, "Read them.")


def test_a_tables_window_may_be_one_time():
    table = "| Task | Cadence | Window |\n|---|---|---|\n| Sweep | daily | 04:00 only |"
    assert running(table) == {"Sweep": "Mon 04:00 +24h"}


@pytest.mark.parametrize(
    "line",
    [
        "Timezone: Asia/Tokyo. Shut on Mondays.",
        "We moved! Timezone: Asia/Tokyo (since May).",
        "人在大阪，时区：Asia/Tokyo",
    ],
)
def test_the_files_zone_may_share_its_line(line):
    assert running(f"{line}\n\n- Daily at 09:00: open up") == {"open up": "Mon 08:00 +24h"}


def test_active_hours_may_stand_among_the_notes():
    assert when(only("- Check the kiln\n\n## Notes\n- Active hours: 10am - 6pm")) == "Mon 10:00 +0.5h"
