from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from heartbeatd.model import Window
from heartbeatd.reading.phrases import BadSchedule
from heartbeatd.schedule import Calendar
from tests.phrases.building import NOW, ZONE, build, table
from tests.schedule.runs import walls

GOLDEN_WEEK = datetime(2026, 9, 30, 12, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("every other Friday starting 2026-09-19", ["09-25 09:00", "10-09 09:00", "10-23 09:00"]),
        ("every 10 days from 2026-09-01", ["09-21 09:00", "10-01 09:00", "10-11 09:00"]),
        ("every 2 months starting 2026-10-20", ["10-20 09:00", "12-20 09:00", "02-20 09:00"]),
        ("every 7 hours starting 2026-10-01", ["10-01 00:00", "10-01 07:00", "10-01 14:00"]),
        ("Fridays every 2 hours from 10pm to 2am", ["09-18 22:00", "09-19 00:00", "09-19 02:00"]),
        ("every 12 hours until 2026-09-14", ["09-14 12:00"]),
        ("2026-09-20 10:00", ["09-20 10:00"]),
        ("2025-09-20 10:00", []),
        ("daily until 2020-01-01", []),
    ],
)
def test_runs(phrase, expected):
    assert walls(build(phrase).schedule, NOW, 3, "%m-%d %H:%M") == expected


@pytest.mark.parametrize(
    ("phrase", "options", "expected"),
    [
        ("工作日", {}, ["10-08", "10-09", "10-10"]),
        ("工作日", {"zone": ZoneInfo("UTC")}, ["09-30", "10-08", "10-09"]),
        ("工作日", {"calendar": Calendar("DE")}, ["10-01", "10-02", "10-05"]),
        ("工作日（东京时间）", {}, ["10-01", "10-02", "10-05"]),
        ("工作日", {"calendar": Calendar(days_off=frozenset({date(2026, 10, 9)}))}, ["10-08", "10-10", "10-12"]),
        ("交易日", {}, ["10-08", "10-09", "10-12"]),
        ("weekdays", {"calendar": Calendar("CN")}, ["10-01", "10-02", "10-05"]),
        ("workdays", {}, ["10-01", "10-02", "10-05"]),
        ("workdays", {"calendar": Calendar("CN")}, ["10-08", "10-09", "10-10"]),
        ("Mondays except US holidays", {}, ["10-05", "10-19", "10-26"]),
        ("每月第一个工作日", {}, ["10-08", "11-02", "12-01"]),
    ],
)
def test_which_calendar_is_followed(phrase, options, expected):
    assert walls(build(phrase, **options).schedule, GOLDEN_WEEK, 3, "%m-%d") == expected


ACTIVE_HOURS = """
every 3 hours => every 3 hours from 10:00 to 22:00
every 5 hours => every day at 10:00, 15:00 and 20:00
hourly at :30 => every hour from 10:30 to 22:30
0 * * * * => every hour from 10:00 to 22:00
daily => every day at 10:00
twice a day => every day at 10:00 and 16:30
daily at 06:00 => every day at 06:00
hourly from 1am to 6am => every hour from 01:00 to 06:00
*/30 1-3 * * * => every 30 minutes from 01:00 to 03:30
"""


@pytest.mark.parametrize(("phrase", "meaning"), table(ACTIVE_HOURS))
def test_active_hours_limit_intervals_and_never_a_stated_time(phrase, meaning):
    assert build(phrase, active_hours=Window(time(10), time(23))).words == meaning


@pytest.mark.parametrize(
    ("phrase", "minutes", "meaning"),
    [("every 3rd heartbeat", 10, "every 30 minutes"), ("every 4 heartbeats", 720, "every 2 days at 09:00")],
)
def test_heartbeats_are_counted_at_the_files_cadence(phrase, minutes, meaning):
    assert build(phrase, heartbeat=timedelta(minutes=minutes)).words == meaning


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Fridays at 5pm", []),
        ("every heartbeat", []),
        ("每天 8 点", []),
        ("weekly", ["No day is given, so it runs on Monday.", "No time is given, so it runs at 09:00."]),
        ("every afternoon", ['"afternoon" is taken as 14:00.']),
        ("Sundays, late afternoon", ['"late afternoon" is taken as 16:00.']),
        ("每天早晨（如 07:15）", []),
        ("every 2-3 hours", ["The amount is loose, so it is taken as 3."]),
        ("daily at 8", ["8:00 has no am or pm, and is taken as 08:00."]),
        ("Friday at midnight", ["Midnight is taken as the start of the day named."]),
        ("workdays at 9am", ["No country is set, so workdays are Monday to Friday."]),
        (
            "daily at 9am, Sundays at 10am",
            ['The days named keep the daily time as well. Add "except" if they should not.'],
        ),
        ("FREQ=DAILY;INTERVAL=2;BYHOUR=6", ["The rule has no DTSTART, so it counts from 2024-01-01."]),
        ("FREQ=DAILY", ["No time is given, so it runs at 09:00."]),
    ],
)
def test_assumptions(phrase, expected):
    assert list(build(phrase).assumptions) == expected


def test_assumptions_are_in_the_files_language():
    assert build("daily", language="zh").assumptions == ("没写时刻，按 09:00 运行。",)


@pytest.mark.parametrize(
    ("phrase", "options", "warning"),
    [
        ("工作日 9:00", {"now": datetime(2070, 6, 1, tzinfo=ZONE)}, "CN calendar for 2070"),
        ("daily at 9am except holidays", {"zone": ZoneInfo("UTC")}, "no holiday is known"),
        ("Fridays at 5", {}, "05:00 in the night"),
        ("Fridays at ten to three", {}, "02:50 in the night"),
        ("monthly on the 31st", {}, "no day 31"),
        ("every 30 hours", {"active_hours": Window(time(8), time(22))}, "active hours"),
    ],
)
def test_warnings(phrase, options, warning):
    (only,) = build(phrase, **options).warnings
    assert warning in only


def test_holidays_cannot_be_run_on_without_a_country():
    with pytest.raises(BadSchedule, match="need a country"):
        build("on holidays at 9am", zone=ZoneInfo("UTC"))


def test_a_bare_at_startup_has_no_schedule():
    built = build("at startup")
    assert (built.schedule, built.at_startup) == (None, True)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("hourly", True), ("twice a day", True), ("*/5 * * * *", True), ("daily", False), ("0 8 * * *", False)],
)
def test_is_interval(phrase, expected):
    assert build(phrase).schedule.is_interval == expected


# Keys are stored in users' ledgers. A release that changes one re-times their tasks and drops a pending catch-up.
@pytest.mark.parametrize(
    ("wordings", "key"),
    [
        (
            ["weekdays at 8am", "0 8 * * 1-5", "每周一到五早上八点", "daily at 8:00 except weekends"],
            "53aa1588a83c616e4439",
        ),
        (["hourly", "@hourly", "每 60 分钟", "FREQ=HOURLY"], "897d599fa354deb0403a"),
        (["every 5 hours", "FREQ=MINUTELY;INTERVAL=300"], "26bd69d3f2529fd83b12"),
        (["every other Friday at 9am", "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR"], "6efda416de686d455d2d"),
        (["last Friday of the month at noon", "0 12 * * 5L", "每月最后一个周五中午12点"], "eca307221e5503fbcad3"),
        (["工作日 9:00", "Chinese workdays at 9am"], "3129876ca578b4091e53"),
        (["2026-10-05 9:00", "October 5, 2026 at 9am"], "77129a94dedc3e44e19a"),
        (["every year on June 1 at 9am until 2030-01-01"], "33f4a84c94f4eef7b0f2"),
    ],
)
def test_wordings_of_the_same_times_share_a_key_that_never_changes(wordings, key):
    assert {build(wording).schedule.key for wording in wordings} == {f"Asia/Shanghai {key}"}
