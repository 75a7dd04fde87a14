"""What is put aside is no work, and where that is a guess, the user is told."""

import pytest

from tests.reading.support import BEAT, problems, read, running, timetable

CHECK = "- Check the kiln\n\n"


def heartbeat_text(text):
    return next(task.text for task in read(text).tasks if task.id == "heartbeat")


@pytest.mark.parametrize(
    "text",
    [
        "# Heartbeat\n# Studio | Updated: 2027-01-04\n\n## Shelves\n- Sieve the slip",
        "On each scheduled check:\n1. Sieve the slip",
        "When woken with no new request:\n1. Sieve the slip",
        "## Slip\n- Trigger: the heartbeat poll\n- Sieve the slip",
        "## 3. Sieve the slip (before any other work)\nUse the fine mesh.",
        "## 1. Look\n- At the shelves\n\n## 2. Log\n- Sieve the slip, in the book",
        "Check a few of these, for example:\n- Sieve the slip",
        "## Periodic chores\n- [x] Check and Sieve the slip",
        "- [ ] Pick a bucket → Sieve the slip → done",
        "- Look in the book, then draft 《Sieve the slip（草稿）》 for me",
        "1. Look at the shelves\n2. Archive: Sieve the slip and jar it",
        "> **Note**\n> Keep it cheap.\n\n- Sieve the slip",
        "# Heartbeat\n# rev 7\n# (the wheel is not our job)\n\n- Sieve the slip",
        "Make sure that:\n- ✅ Sieve the slip completed",
        "## Rules\n### Lumps\n- Trigger: over 3 lumps\n- Action: Sieve the slip\n"
        "### Dust\n- Trigger: over 1 mm\n- Action: Mop",
    ],
)
def test_work_that_looks_like_something_else_runs(text):
    assert "Sieve the slip" in heartbeat_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "## Orders\n- ✅ Vase order completed - two boxes\n- Pack the bowls",
        "## Orders\n- [status: done] Vase order\n- Pack the bowls",
        "## Equipment\n| Unit | State |\n|---|---|\n| Vase wheel | ✅ fine |\n| Pug mill | 🟢 |",
        "## Places\n- Vase photos: `/srv/photos`\n- Price list: shop/prices.csv",
        "| Job | Last run | Next run |\n|---|---|---|\n| Vase count | - | soon |",
        "## :zap: Quick commands\n| Word | Effect |\n|---|---|\n| Vase | Show the stock |",
        "## Shelves\n- Dust them\n### Notes\n- ~~Vase shelf first~~\n- Be gentle",
        "## Hooks in\nWhen you receive a shop hook, pass on the Vase order.",
        "## Jobs\nExamples:\n\n| Job | Schedule |\n|---|---|\n| Vase count | daily |",
        "Later on you can add:\n- Vase prices",
        "## 每次对话结束时的清单\n- 记录 Vase 数量",
    ],
)
def test_records_and_reference_stay_out_of_the_heartbeat(text):
    assert "Vase" not in heartbeat_text(CHECK + text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 08:00 - kiln, ask Jo which shelf she loaded", ["Mon 08:00 +24h"]),
        ("## Shelves\n- Dust them\n\n#  - name: vents\n#    interval: 5m", [BEAT]),
        ("## 倒计时 ❌ 已关闭\n每天早上报还剩几天。", []),
    ],
)
def test_what_runs_beside_words_of_stopping(text, expected):
    assert list(running(text).values()) == expected


def test_a_script_beside_its_label_is_work():
    assert running("## Kiln\n- Probe: `tools/probe.sh`") == {"Heartbeat": BEAT}


@pytest.mark.parametrize(
    "text",
    [
        "No heartbeat. Run only when the potter calls.",
        "- Stay idle until you get a job.\n- Reply HEARTBEAT_OK.",
        "This is a sample. Copy it to your studio.\n\n- Ask it for prices",
        "## Tasks\n- (none yet - add some as you go)",
        "**Retired 2027-01-04.** The controller does this now.\n\n- Check the kiln",
        "This file is no longer used.\n\n- Check the kiln",
        "- All kiln monitoring stopped.\n- Awaiting the new element.",
        "Default: reply HEARTBEAT_OK.\n\nOnly act when a firing is under way.",
        "Schedule: on demand\n\n- Check the kiln",
        "Owner: the potter\nHeartbeat: disabled\n\n- Check the kiln",
        "Schedule: none\n\n- Check the kiln",
        "Just so you know. The jobs below are run by Airflow.\n\n- Hourly: check the kiln",
        "Do nothing. The controller minds the kiln.",
        "_(Optional - add a checklist of your own.)_",
        "# Heartbeat (template)\n\n- Day and name: one line",
        "## To do\n- [ ] `[No to-dos]`",
        "## Done\n- [x] Glazing\n\n## Mood\nCalm and ready.",
        "The host reads this on a timer.\nWrite each job as a bullet.\n\n## Tasks",
        "# Heartbeat manners\n- Lead with the point.\n- Call her Jo.",
        "- Thing to watch: ________",
        "People often add things like:\n- Tell me the kiln's heat",
        "## Checks\n- Nothing configured yet. Add your own!",
        "被动响应，由主助手分派。\n\n- 等待分派",
        "> 本文件已废弃\n\n- 检查窑温",
    ],
)
def test_a_file_that_disowns_periodic_work_makes_no_run(text):
    assert running(text) == {}


def test_a_heartbeat_with_no_schedule_leaves_timed_tasks_running():
    text = "Interval: none\n\n- Check the kiln\n\n## Sweep (hourly)\nThe floor."
    assert timetable(text) == {"Heartbeat": "manual", "Sweep": "Mon 00:00 +1h"}


def test_a_plain_check_outweighs_such_an_opening():
    assert running("No scheduled jobs.\n\n- Check the kiln") == {"Heartbeat": BEAT}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("## On session start\n- Load the recipes", 3, "taken as an event"),
        ("You do not have a recurring heartbeat. Answer the potter.", 3, "Enabled: no"),
        ("- Mondays 10:00: sweep\n- 16:00 kiln door closed", 4, "like a record of what happened"),
        ("## 春季班（已结课）\n- 每天 08:00 发作业", 4, "should not run here"),
        ("## Batch 7 (nothing left to do)\n- Wax the feet", 3, "should not run here"),
        ("## Cron health (daily)\nThe export runs from cron; check its log.", 3, "hand this to something else"),
        ("## Backlog\n- Check the old wheel", 3, "taken as put aside"),
        ("## Wedge\n- Schedule: whenever the clay feels right\n- Task: Wedge it.", 3, "taken as an event"),
        ("## 1. Cones\nRead them.\n\n## 2. Daily loss check\nCount the cracks.", 6, "If it is a step"),
        ("## Results (2027-01-04 14:00)\n- Shop\n  - Photos: nightly", 5, "like a record of what happened"),
        ("- Cron job: daily at 03:00, the export", 3, "hand this to something else"),
        ("| Job | Schedule | Last status |\n|---|---|---|\n| exporter | hourly | ok |", 5, "may only describe"),
        ("## Vents\n- Trigger: the heartbeat that follows 9am on Mondays\n- Open them", 4, "not read as a schedule"),
        ("## Lessons\n- 03-11 too much cobalt", 3, "reads like a record"),
        ("Every day at 8:00:\n- Sweep\n\nWhen a pupil signs up:\n- Add a shelf", 6, "taken as an event"),
        ("## Session-end routine\n- Save the recipes", 3, "sounds like an event"),
        ("## Glazes\nWhen mixing a batch:\n- Weigh the cobalt", 3, "sounds like an event"),
        ("## Count (daily)\nWhen: once the pupils have left\n- Count the pots", 4, "not read as a schedule"),
        ("## First run\n- Register the kiln", 3, "sounds like an event"),
        ("## Reactions\n| Event | Action |\n|---|---|\n| Crack | Tell me |", 3, "sounds like an event"),
        ("## Extras (uncomment as you like)\n- Count the pots", 3, "should not run here"),
        ("## Goals\n- ✅ Teapots\n- Jugs", 3, "reads like a record"),
        ("## Studio status\n- Dryer: on (hourly)\n- Count the pots", 4, "may only describe"),
        ("## Plan (2027-01-04)\n### Clay\n- Check the bags\n- Check the bins", 3, "reads as an order"),
        ("## Daily (cron)\n### Shelves (8am)\n- Count the pots", 4, "hand this to something else"),
    ],
)
def test_a_guess_gets_one_warning(text, line, words):
    assert [(problem.line, words in problem.message) for problem in read(CHECK + text).problems] == [(line, True)]


@pytest.mark.parametrize(
    "text", ["Sum up the orders in three bullets.", "Add a glaze name to names.txt, one per line."]
)
def test_prose_about_writing_something_else_is_work(text):
    assert running(text) == {"Heartbeat": BEAT}


def test_an_exception_to_silence_in_an_idle_file_is_pointed_out():
    assert problems(read("Answer HEARTBEAT_OK unless the kiln is cold, in which case message Jo.")) == [(1, "warning")]


def test_a_command_among_the_rules_of_an_idle_file_is_pointed_out():
    assert problems(read("# Studio policy\n- Run `probe.sh` when idle")) == [(2, "warning")]


@pytest.mark.parametrize("title", ["Before every release", "On demand"])
def test_a_plain_event_gets_none(title):
    assert read(f"{CHECK}## {title}\n- Count the pots").problems == ()


@pytest.mark.parametrize(
    "text",
    [
        "## Cost guard\n- Skip any task if it has just run.\n- Keep each answer under 5 lines.",
        "1) Hourly\n- Read the cones\n2) Safety rules\n- Ask Jo before opening the door",
        "## The glazer has no timer\nThe glazer is event-driven. It answers the potter.",
        "## Setup\n- Mode: manual only\n- Room: the shed",
        "Things that I mind.\n\n## Current state: stage 1 - disabled\nIt starts in May.\n\n## Later\nAsk Jo.",
        "## 定时配置\n```\n0 * * * *  # 看窑\n```\n\n## 其他任务\n（无）",
        "心跳说明：\n- 系统会自动读取这份清单",
        "## How to update this file\n1. Change the date\n2. Add a row",
    ],
)
def test_text_about_the_work_makes_no_heartbeat(text):
    assert "Heartbeat" not in running(text)


def test_checks_that_a_policy_lists_run():
    assert "Cold kilns" in heartbeat_text("## Policy\nBe brief.\n\nSuggested checks:\n- Cold kilns\n- Wet clay")


def test_modes_under_a_title_of_intervals_are_no_jobs():
    text = f"{CHECK}## Polling intervals\n- Idle: hourly\n- Critical: every minute\n- Vents: every 2 hours"
    assert list(running(text)) == ["Heartbeat", "Vents"]


@pytest.mark.parametrize("setting", ["Studio hours start: 8:00", "Daily digest enabled: `no`", "Weekly digest: off"])
def test_a_setting_is_no_task(setting):
    assert running(f"- Check the kiln\n- {setting}") == {"Heartbeat": BEAT}


def test_a_lead_in_on_when_to_speak_is_context_for_every_task():
    assert "At night" in read("## Kiln\n- Check it\n\n**When not to message:**\n- At night").shared_context


@pytest.mark.parametrize("title", ["Studio status log", "Heartbeat - session startup"])
def test_a_title_that_suggests_another_kind_of_file_is_pointed_out_until_a_cadence_confirms_it(title):
    assert problems(read(f"# {title}\n\n- Load the recipes")) == [(3, "warning")]
    assert problems(read(f"# {title}\nInterval: 1h\n\n- Load the recipes")) == []


@pytest.mark.parametrize(
    "text",
    [
        "- Hourly: read the cones - paused (no clay)",
        "Daily at 9 (paused):\n- Read the cones",
        "## Cones\n- Schedule: hourly (paused)\n- Task: Read the cones",
        "| Task | When |\n|---|---|\n| Read the cones | 每小时（已暂停） |",
        "- 每小时：看窑温 **⏸️ 已暂停（等新泥）**",
        "- Cones: cron `read-cones` (every 5 min)",
        "- 07:00 Print the forecast - cron",
        "## Sweep (every 6 hours)\n- Automated by a cron job",
    ],
)
def test_a_mark_at_the_end_of_a_job_stops_it(text):
    assert [task.state for task in read(text).tasks] == ["inactive"]


@pytest.mark.parametrize("text", ["- Builds - Jenkins (hourly)", "- Hourly: check the schedulers - cron"])
def test_a_scheduler_at_the_end_of_a_job_may_be_its_subject(text):
    assert [task.state for task in read(text).tasks] == ["active"]


@pytest.mark.parametrize(
    "line", ["Hourly: read the cones - paused (at night)", "22:00: lamps - off (studio)", "22:00: heating: off"]
)
def test_a_part_time_pause_or_a_thing_to_switch_off_stops_nothing(line):
    reading = read(f"- {line}")
    assert ([task.state for task in reading.tasks], reading.problems) == (["active"], ())


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("## Manual restart procedure\n1. Stop the fan", 1),
        ("- Hourly: read the cones ⏸️", 1),
        ("- Hourly: read the cones\n  - paused", 1),
        ("## Cones\n- Schedule: hourly\n- Task: List the orders (paused)", 1),
        ("## 手动重启流程\n1. 关掉风扇", 1),
        ("## Session bootstrap checklist\n- Read the notes", 1),
        ("## Hours\nWhen to check: Friday after 3pm\nCheck the hours.", 2),
        ("| 任务 | 频率 | 说明 |\n|---|---|---|\n| 索引 | 每周一 | 自动更新（已禁用） |", 3),
    ],
)
def test_work_that_may_be_stopped_or_meant_for_another_time_runs_with_a_warning(text, line):
    reading = read(text)
    assert (reading.tasks[0].state, problems(reading)) == ("active", [(line, "warning")])
