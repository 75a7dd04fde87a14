"""One line that gives its days in one place and its time in another."""

import pytest

from tests.reading.support import only, problems, read, when

LAYOUTS = [
    "{time}: {work} ({days})",
    "{days}: {work} ({time})",
    "{days}: {time} {work}",
    "{work} ({days}): {time}",
    "{work} ({time}): {days}",
    "{work} ({days}) {time}",
    "{work} ({days}) ({time})",
    "{work} - {time} ({days})",
    "{work} - {days} ({time})",
    "{time} - {work} - {days}",
    "{days} | {work} | {time}",
    "[{time}] {work} ({days})",
]


@pytest.mark.parametrize("block", ["- {}", "## {}\nUse the long brush."])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("days", "time", "work"), [("Fridays", "5pm", "Sweep the flue"), ("每周五", "下午5点", "清理烟道")]
)
def test_both_halves_count_wherever_they_stand(block, layout, days, time, work):
    reading = read(block.format(layout.format(days=days, time=time, work=work)))
    assert ([when(task) for task in reading.tasks], reading.problems) == (["Fri 17:00 +168h"], ())


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("Every 2 hours: read the cones (weekends)", "Sat 00:00 +2h"),
        ("Hourly: read the cones (09:00-12:00)", "Mon 09:00 +1h"),
        ("Daily at 7: open up (except Mondays)", "Tue 07:00 +24h"),
        ("每小时，除夜间（23:00-07:00）：看窑温", "Mon 07:00 +1h"),
        ("每小时，夜间（23:00-07:00）除外：看窑温", "Mon 07:00 +1h"),
        ("Daily: open up (7:30)", "Mon 07:30 +24h"),
        ("03:00: copy the books (weekly)", "Mon 03:00 +168h"),
        ("Friday afternoon: sweep (4:30)", "Fri 16:30 +168h"),
        ("Read the cones: every 2 hours (09:00-18:00)", "Mon 09:00 +2h"),
        ("清理烟道：每周五（17:00）", "Fri 17:00 +168h"),
    ],
)
def test_closing_brackets_give_what_the_schedule_leaves_open(line, runs):
    assert when(only(f"- {line}")) == runs


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("Mondays at 8: prepare the class (Friday)", "Mon 08:00 +168h"),
        ("Mondays at 8: prepare the class (18:00)", "Mon 08:00 +168h"),
        ("08:00: read the night's log (00:00-06:00)", "Mon 08:00 +24h"),
        ("08:00: chase the invoice (2027-01-04)", "Mon 08:00 +24h"),
        ("Hourly: read the cones, but not at night (23:00-07:00)", "Mon 00:00 +1h"),
        ("每 2 小时：看窑温，午休除外（12:00-14:00）", "Mon 00:00 +2h"),
        ("Daily at 8: open up, but skip the days off (weekends)", "Mon 08:00 +24h"),
        ("Read the cones, except at night (23:00-07:00)", "Mon 00:00 +0.5h"),
        ("Every 4 hours: read the log (overnight)", "Mon 00:00 +4h"),
        ("Mondays: Midnight Blue glaze, mix a batch", "Mon 09:00 +168h"),
        ("08:00: sweep (20 min)", "Mon 08:00 +24h"),
        ("Hourly: see if the courier came (14:00)", "Mon 00:00 +1h"),
    ],
)
def test_other_times_in_brackets_belong_to_the_work(line, runs):
    assert when(only(f"- {line}")) == runs


def test_a_time_after_the_work_is_an_assumption():
    assert only("- Mondays: see that the kiln fired (02:00)").assumptions == (
        "“02:00” after the work is taken as its time.",
    )


def test_the_other_half_stays_in_the_id():
    assert only("- 17:00: lock up (weekdays)").id == "lock-up-weekdays"


@pytest.mark.parametrize(
    ("line", "runs", "words"),
    [
        ("Fridays: sweep the flue at 5pm", "Fri 09:00 +168h", "at 5pm"),
        ("Fridays: say that the shop closes: 17:00", "Fri 09:00 +168h", "17:00"),
        ("17:00: sweep the flue on Fridays", "Mon 17:00 +24h", "Fridays"),
        ("Daily at 8: prepare the class (Friday)", "Mon 08:00 +24h", "Friday"),
        ("08:00: sum up the market (UTC)", "Mon 08:00 +24h", "UTC"),
        ("Weekdays: 8:00 open up, 17:00 lock up", "Mon 08:00 +24h", "17:00"),
        ("Call home - Sunday evening", "Mon 00:00 +0.5h", "Sunday evening"),
        ("17:00: Weekly sweep", "Mon 17:00 +24h", "Weekly"),
        ("Friday sweep (17:00)", "Mon 17:00 +24h", "Friday"),
        ("Sweep the flue Fridays 17:00", "Mon 00:00 +0.5h", "Fridays 17:00"),
    ],
)
def test_a_half_inside_the_sentence_gets_a_warning(line, runs, words):
    reading = read(f"- {line}")
    assert (when(reading.tasks[0]), problems(reading)) == (runs, [(1, "warning")])
    assert f"“{words}”" in reading.problems[0].message


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- 17:00: lock up\n  - Weekdays only", 2),
        ("## Lock up\n- Schedule: Fridays\n  - 17:00\n- Task: Lock the shed", 3),
        ("## Lock up\n- Schedule: 17:00\n- Task: Lock the shed (weekends)", 3),
        ("| Task | When | Notes |\n|---|---|---|\n| Lock up | 17:00 | weekends |", 3),
        ("## 工作日\n- 每天 17:00：锁门", 2),
    ],
)
def test_a_half_on_another_line_or_in_another_cell_gets_a_warning(text, line):
    assert problems(read(text)) == [(line, "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "- 08:00: sum up Friday's firing",
        "- 08:00: Daily sweep",
        "- Daily at 8: open up (not weekends)",
        "- Fridays: remind me that orders are due by 5pm",
        "- 每天早上：确认凌晨 2 点的备份成功",
        "- Hourly: read the cones, but not at night (23:00-07:00)",
        "- Hourly: list what came since Monday at 9:00",
        "## Fridays\n- 17:00: Weekly sweep",
    ],
)
def test_a_day_or_time_that_changes_nothing_gets_no_warning(text):
    assert read(text).problems == ()
