"""Dates, times and scheduler names that stand where a schedule could, and say something else."""

import pytest

from tests.reading.support import BEAT, only, problems, read, running, timetable, when

HOURLY = "Mon 00:00 +1h"
DAILY = "Mon 09:00 +24h"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# HEARTBEAT\n# Updated: 2027-01-04\n\n## Locks\n- Check the gates", BEAT),
        ("## Sluice (updated 2027-01-04)\n- Check the level", BEAT),
        ("## 水闸\n每小时检查一次（2027-01-04更新）。\n\n- 看水位", HOURLY),
        ("## Daily\n- [x] Grease the paddles - 2027-01-04 10:12", DAILY),
        ("# Heartbeat\nNext heartbeat: 2027-06-11 (Friday 18:00)\n\n- Check the gates", BEAT),
        ("## Towpath (do this first, every heartbeat)\n- Look for fallen trees", BEAT),
        ("## Rounds (pick two, mind the quiet hours 23:00-06:00)\n- Check the weir", BEAT),
        ("- Check the weir\n- Quiet hours: 10 PM - 6 AM (floods excepted)", BEAT),
        ("- 看水位\n- 20:00 之后 — 休息，不打扰", BEAT),
        ("- Check the weir\n- Daily report: logs/weir.md", BEAT),
        ("- Check the weir\n- nightly_job: moved", BEAT),
        ("- Warn me of a low balance (~15,000 pence)", BEAT),
        ("- Restart the pump\n- After restart, wait a moment", BEAT),
        ("- Find the boats marked [done] in the book", BEAT),
        ("- Suggest what to do (answer, ignore, forward)", BEAT),
        ("- Last good reading: how long ago?", BEAT),
        ("## 每次心跳（只做 1-3 项）\n- 看水位", BEAT),
        ("## Schedule (manual)\n1. Check the weir", BEAT),
        ("## Locking\n- Open the gate\n\nWhen leaving:\n- Close it", BEAT),
        ("Quick look: any boats waiting? Keep replies short.", BEAT),
    ],
)
def test_a_remark_neither_times_nor_stops_the_work(text, expected):
    reading = read(text)
    assert [when(task) for task in reading.tasks] == [expected]
    assert "error" not in dict(problems(reading)).values()


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("The runner reads this file every 2 hours.", "Mon 00:00 +2h"),
        ("Go through this checklist every Friday at 16:00.", "Fri 16:00 +168h"),
        ("Scheduled via the lock-house box cron at 7am and 7pm daily.", "Mon 07:00 +12h"),
        ("## Schedule\nEvery 20 minutes via a systemd timer.\n\n## Checks", "Mon 00:00 +0.333333h"),
        ("## Schedule\nDaily (every evening). The report is due on Mondays.\n\n## Checks", "Mon 18:00 +24h"),
        ("## 設定\n- 巡檢間隔：2 小時\n\n## 步驟", "Mon 00:00 +2h"),
        ("On each return:", BEAT),
        ("Run every hour. This is the lock's round.", HOURLY),
    ],
)
def test_what_wakes_the_file_is_its_cadence(opening, expected):
    task = only(f"# Heartbeat\n{opening}\n\n- Check the gates")
    assert (task.id, when(task)) == ("heartbeat", expected)


def test_a_scheduler_that_wakes_the_heartbeat_takes_no_task_from_it():
    text = "This file lists the heartbeat's work. Called via cron.\n\n## Dredging (daily)\n- Sound the channel"
    assert running(text) == {"Dredging": DAILY}


def test_the_last_line_may_give_the_heartbeat_its_interval():
    task = only("## Step 1\nCheck the weir.\n\n## Step 2\nReport.\n\nHeartbeat interval: daily")
    assert (task.id, when(task)) == ("heartbeat", DAILY)


def test_a_line_at_the_top_pauses_the_file():
    reading = read("> Status: heartbeat checks are paused until spring.\n\n## Checks\n- Check the weir")
    assert ([task.state for task in reading.tasks], problems(reading)) == (["inactive"], [(1, "warning")])


@pytest.mark.parametrize(
    "disclaimer",
    ["This file is kept for reference only.", "> 本文件仅作为说明文档。", "## 当前状态\n定时任务暂未启用。"],
)
def test_a_file_that_calls_itself_a_record_makes_no_run_and_says_so(disclaimer):
    reading = read(f"## Weir (hourly)\n- Check it\n\n## Gates\n- Check them\n\n{disclaimer}")
    assert {task.state for task in reading.tasks} == {"inactive"}
    assert problems(reading) == [(6 + len(disclaimer.splitlines()), "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "| Time | Event |\n|---|---|\n| 06:13 | barge through |\n| 07:48 | gate stuck |\n| 09:02 | engineer |",
        "## Last scan\nTime: 14:30\nBoats found: 2",
        "## Repair history\n| Part | Cause |\n|---|---|\n| Paddle | Rust |",
        "## Resolved faults\n- The lower gate is fixed",
        "## ✅ 闸门更换完成\n- 供应商：老周",
        "- last_nightly_run: 2027-01-04T05:00:00",
        "## Dredging (daily 10:00) - switched off, barge is away\nSound the channel.",
        "## 备份（每天 3:00，由 NAS 的计划任务执行）\n打包照片。",
        "## Tolls\nCron job ID: 41\nSchedule: hourly\n\nAdd them up.",
        "## Tasks\n_(Add recurring tasks for the keeper.)_\n1. {任务一}",
        "## Weir\nTemplate for new ones:\n\n```\n- Every day at 13:00: something\n```",
        "## Round 412\n- timestamp: 2027-01-04 10:12\n- gates: shut",
        "| Field | Value |\n|---|---|\n| Level | 2.4 m |\n| Pump | idle |",
        "- **Boats waiting:** 0\n- **Pump:** none",
        'Settings for the runner.\n\n```json\n{"enabled": false}\n```',
        "```yaml\njobs: []\n# - name: weir\n```",
        "A stand-in for the lock's digest.",
        "No background checks are configured.",
        "- Keep the context small.\n- Prefer silence.\n- If unsure, do not act.",
        "# Heartbeat Tasks\nLifecycle:\n- Delete stale entries\n\n## Active Tasks\n",
        "## 换闸门\n触发词：开闸\n执行：`gate open`",
        "## 收尾\n每次维修完成后必须检查：\n- [ ] 工具已归位",
    ],
)
def test_records_samples_and_events_make_no_run(text):
    assert running(text) == {}


@pytest.mark.parametrize(
    "line", ["- Ignore: canoes and swans", "Send it in this format, like so:\n- level, flow", "**If flooded, stop**"]
)
def test_an_order_that_looks_like_a_mark_or_title_stays_in_the_prompt(line):
    assert line in only(f"## Traffic\n- Count the boats\n\n{line}").text


def test_the_same_word_stops_a_timed_line():
    assert list(timetable("- Ignore: hourly, count the swans").values()) == ["inactive"]


def test_rules_on_when_to_speak_hold_for_every_task_at_any_depth():
    reading = read("## Checks\n- Check the weir\n\n### When to stay quiet\n- At night")
    assert "At night" in reading.shared_context


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Task | Every | Hours |\n|---|---|---|\n| Sum the tolls | 24 hours | 22:00 |", "Mon 22:00 +24h"),
        ("- Read the gauge, if the last check was more than 3 hours ago.", "Mon 00:00 +3h"),
        ("## 水位\n时间：每天 7:00\n任务：看水位\n条件：只在周末查", "Sat 07:00 +24h"),
        ("## Boats\nWhen to check: twice a day during heartbeats\n\n- Count them", "Mon 09:00 +12h"),
        ("- 每天早上7:00(当日水位)", "Mon 07:00 +24h"),
        ("## Gates (08:00+)\n- Open them", "Mon 08:00 +24h"),
        ("## Pump\nSchedule: every 3 hours while it rains\nTask: Check it.", "Mon 00:00 +3h"),
        ("## 每天 9:30 和 21:30 心跳时\n- 看水位", "Mon 09:30 +12h"),
        ("## 规则\n### 喝水（10:30 / 14:30 附近）\n不要多说。", "Mon 10:30 +4h"),
    ],
)
def test_the_whole_schedule_is_found(text, expected):
    assert list(running(text).values()) == [expected]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## Weir (every spring tide)\n- Check it", "not read as a schedule"),
        ("## Daily at 3am XQT\n- Check the weir", "Only “Daily at 3am”"),
        ("## Barges\nWhen a barge arrives, record its name.", "sounds like an event"),
        ("## Rules\n### Weekly report\n- Tolls\n\n## Checks\n- Check the weir", "stands among rules"),
        ("## Weir\n- Check it\n\nAfter each flood:\n- Clear the grate", "taken as an event"),
        ("## Daily report\nIf it is between 5 and 6pm, send the tolls.", "not read as a schedule"),
        ("On each landing:\n- Note the name", "Nothing in this file runs by itself"),
        ("## Checks\n- Check the weir\n\n## Cron\n```\n0 3 * * * dredge\n```", "should not run here"),
        ("## Rounds (run by cron)\n- [ ] Check the weir", "hand this to something else"),
        ("## Weir\nSchedule: daily\nTask: Check it.\nCondition: on wet Sundays", "The days in"),
    ],
)
def test_a_doubtful_reading_is_pointed_out(text, words):
    assert [words in problem.message for problem in read(text).problems if problem.severity == "warning"] == [True]


def test_a_cap_is_no_cause_for_a_warning():
    assert problems(read("- Post the level, but no more than once every 2 hours")) == [(1, "hint")]
