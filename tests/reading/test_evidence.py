"""Blocks that no word list covers, sorted by their grammar and by what stands around them."""

import pytest

from tests.reading.support import BEAT, only, problems, read, running, timetable, when

HOURLY = "Mon 00:00 +1h"


@pytest.mark.parametrize(
    "text",
    [
        "The lamp is lit and the sea is calm. The tender left on Friday.",
        "- Oil: 40 l\n- Wind: 12 kn\n- The relief keeper came early",
        "灯已经点亮，补给船昨天走了。",
        "## Tower diary\n- The lamp is lit\n- The door is shut",
        "## 04:17 round\n- Lamp fine\n- Door closed",
        "## 04:00\n擦了透镜，加了油。",
        "## Keeper's journal\n- 04:00 fog lifted",
        "## Engine\n- 04:00 oil 2.1 bar\n- 05:00 oil 2.0 bar",
        "| Seen | Ships |\n|---|---|\n| 06-01 04:00 | 3 |\n| 06-02 04:00 | 5 |",
    ],
)
def test_a_report_makes_no_run(text):
    assert running(text) == {}


def test_a_file_that_only_reports_says_why_nothing_runs():
    assert problems(read("# Tower\n\nThe lamp is lit.")) == [(3, "warning")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- The lamp is lit\n- The oil is above 20 %", BEAT),
        ("## Tower\n- The door is shut\n- The lens is clean", BEAT),
        ("## Checks\nThe lamp was lit at dusk.", BEAT),
        ("## Tower status\n- The door is shut", BEAT),
        ("## Expired flares\n- Hourly: count them", HOURLY),
        ("Alert me if:\n- The lamp is out", BEAT),
        ("## Log\n- Hourly: wind and swell", HOURLY),
        ("## Tower notes\n- Polish the lens", BEAT),
        ("## 04:17 first light\nWind, swell and visibility.", "Mon 04:17 +24h"),
        ("## 18:00 Lock-up\n- Door bolted\n- Flag lowered", "Mon 18:00 +24h"),
        ("## Harbour updates\n- 06:00 tide times", "Mon 06:00 +24h"),
        ("## Tower\n- Hourly: the wick was trimmed", HOURLY),
    ],
)
def test_a_state_to_make_sure_of_is_work(text, expected):
    assert list(running(text).values()) == [expected]


def test_prose_that_only_describes_is_context():
    reading = read("## The rock\nThe tower is forty metres high.\n\n## Horn (hourly)\nTest it.")
    assert [task.title for task in reading.tasks] == ["Horn"]
    assert "forty metres" in reading.shared_context


@pytest.mark.parametrize(
    "text",
    [
        "## Packed away\n- Hourly: test the horn",
        "## Silent until spring\n### Engine room\n- Hourly: test the horn",
        "## 雾季过了\n- 每小时：试雾笛",
        "- Horn (hourly) (dismantled)",
        "## Horn\nSchedule: hourly\nStatus: in the workshop\nTask: Test it.",
    ],
)
def test_grammar_that_hints_at_a_stop_gets_a_warning(text):
    assert when(only(text)) == HOURLY
    assert [severity for _, severity in problems(read(text))] == ["warning"]


@pytest.mark.parametrize("title", ["Scheduled", "Fixed times", "Stranded boats", "不定期检查", "要做的"])
def test_a_title_that_names_a_subject_gets_no_warning(title):
    assert problems(read(f"## {title}\n- Hourly: test the horn")) == []


def test_a_doubtful_section_of_the_heartbeat_gets_a_warning():
    assert problems(read("- Look at the lamp\n\n## Packed away\n- Test the horn")) == [(3, "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "## Horn\nSuspended until May.\n- Hourly: test it",
        "## Horn ~~(hourly)~~\nTest it.",
        "- Hourly: test the horn ❌",
        "## Samples, do not run\n- Hourly: test the horn",
        "## Horn (hourly)\n- [describe the test]",
        "| Job | When | Enabled? |\n|---|---|---|\n| Horn | hourly | no |",
        "| Job | When | Remarks |\n|---|---|---|\n| Horn | hourly | ⏸ no compressor |",
    ],
)
def test_a_mark_beside_a_task_stops_it(text):
    assert running(text) == {}


@pytest.mark.parametrize(
    "text",
    [
        "## Horn\nSchedule: hourly\nRun by: the harbour office\nTask: Test it.",
        "| Job | When | Who |\n|---|---|---|\n| Horn | hourly | shore cron |",
        "## Buoys\nThese run on the shore server.\n- Hourly: poll the buoy",
        "## Jobs to watch\n- Hourly: buoy upload",
    ],
)
def test_a_job_that_seems_to_be_anothers_is_left_with_a_warning(text):
    assert running(text) == {}
    assert [severity for _, severity in problems(read(text))] == ["warning"]


def test_a_job_that_we_run_ourselves_stays():
    assert when(only("## Horn\nSchedule: hourly\nRun by: the agent\nTask: Test it.")) == HOURLY


def test_a_timetable_to_watch_reaches_the_model_and_makes_no_tasks():
    text = "## Cron health\nSee if each has reported.\n\n| Job | Schedule |\n|---|---|\n| buoy-upload | hourly |"
    assert running(text) == {"Heartbeat": BEAT}
    assert "buoy-upload" in read(text).shared_context


@pytest.mark.parametrize("item", ["When a ship arrives, log it", "After a gale: walk the rock", "补给船靠岸后：点货"])
def test_an_event_among_timed_items_is_manual(item):
    assert list(timetable(f"1. Hourly: test the horn\n2. {item}").values()) == [HOURLY, "manual"]


def test_an_event_among_steps_is_a_step():
    assert timetable("1. Call the pilot\n2. When the answer arrives, log it") == {"Heartbeat": BEAT}


def test_an_item_on_demand_is_manual():
    assert when(only("- Sound the horn (on demand)")) == "manual"


@pytest.mark.parametrize("line", ["All times are UTC.", "# Tower (times in UTC)", "以下时间均为 UTC。"])
def test_a_sentence_gives_the_zone_of_the_file(line):
    assert when(only(f"{line}\n\n- Daily at 1am: test the horn")) == "Mon 09:00 +24h"


def test_times_of_something_else_give_no_zone():
    assert str(read("Look up the tide times in London").zone) == "Asia/Shanghai"


@pytest.mark.parametrize(
    "text",
    [
        "# Heartbeat\n\n# Interval: 2h\n\n## Lamp\n- Look at it",
        "- Interval: 2h\n  - Look at the lamp",
        "## Frequency\n- Every 2 hours (ask the keeper why)\n\n## Lamp\n- Look at it",
    ],
)
def test_what_stands_under_or_after_a_cadence_runs_at_it(text):
    assert running(text) == {"Heartbeat": "Mon 00:00 +2h"}


def test_an_interval_with_an_h_is_no_clock_time():
    assert when(only("## Horn\nInterval: 7h30\nTask: Test it.")).endswith("+7.5h")


def test_a_bare_time_under_a_title_like_a_logs_gets_a_warning():
    assert problems(read("## Keeper's journal\n- 04:00 fog")) == [(2, "warning")]


def test_the_peers_of_a_live_section_get_a_warning():
    text = "## Active\n- Hourly: trim the wick\n\n## Boathouse\n- Hourly: test the horn"
    assert problems(read(text)) == [(5, "warning")]


@pytest.mark.parametrize(
    "text",
    [
        "| Day | Time | Job |\n|---|---|---|\n| Wednesday | 07:00 | Test the horn |",
        "## Horn\n- Day: Wednesday\n- Time: 07:00\n- Test it.",
        "## 雾笛\n请在每周三 7:00 试一下。",
        "1. **Horn** (Wednesdays 07:00) – test it",
    ],
)
def test_a_day_and_a_time_in_any_place_make_one_schedule(text):
    assert when(only(text)) == "Wed 07:00 +168h"


def test_a_column_of_hours_confines_its_row():
    assert when(only("| Job | Every | Window |\n|---|---|---|\n| Horn | 1h | 06:00-20:00 |")) == "Mon 06:00 +1h"


def test_a_word_after_a_time_is_no_day_of_the_month():
    assert when(only("- 05:00 first boat")) == "Mon 05:00 +24h"


@pytest.mark.parametrize(
    "opening",
    [
        "Heartbeat every 2 hours.",
        "You are on a 2-hour heartbeat.",
        "# HEARTBEAT.md\n\n# Tower heartbeat (every 2 hours)",
    ],
)
def test_more_ways_to_give_the_cadence(opening):
    task = only(f"{opening}\n\n- Look at the lamp")
    assert (task.id, when(task)) == ("heartbeat", "Mon 00:00 +2h")


def test_the_interval_of_another_job_is_not_the_cadence():
    assert when(only("The buoys run every 6 hours. This heartbeat is for the tower.\n\n- Look at the lamp")) == BEAT


@pytest.mark.parametrize(
    "text",
    [
        "# Heartbeat - disabled\n- Look at the lamp",
        "- Buoy upload (cron 03:00)",
        "- E.g.: hourly, test the horn",
        "## Horn\nSchedule: hourly\nStatus: no fog, paused\nTask: Test it.",
        "Only wake me for a wreck.\n\nAfter dark, be brief.",
        "- Every Fogday 9:00: test the horn",
    ],
)
def test_other_text_that_makes_no_run(text):
    assert running(text) == {}


def test_a_step_that_is_named_done_still_runs():
    assert "Lock up" in only("## Step 1\nTest the horn.\n\n## Step 2 - Done\nLock up.").text


def test_an_order_beside_the_silence_token_is_work():
    assert running("On waking, read the gauge. Reply HEARTBEAT_OK if it is steady.") == {"Heartbeat": BEAT}


def test_a_default_under_an_interval_heading_is_the_cadence():
    assert when(only("- Look at the lamp\n\n## Heartbeat interval\nDefault: 2 hours")) == "Mon 00:00 +2h"


def test_a_lead_in_may_end_in_a_remark():
    assert when(only("Run hourly (unless it is clear):\n- Test the horn")) == HOURLY


def test_a_period_in_the_title_of_the_file_gets_a_warning():
    assert problems(read("# Heartbeat: the nightly round\n\n- Look at the lamp")) == [(3, "warning")]


def test_a_bold_name_with_its_time_after_a_dash_is_a_title():
    text = "**Clock** (Fridays at 5pm)\nWind it.\n\n**Horn** - hourly\nTest it."
    assert running(text) == {"Clock": "Fri 17:00 +168h", "Horn": HOURLY}


@pytest.mark.parametrize(
    "text",
    [
        "[//]: # (Hourly: test the horn)",
        "<details>\n<summary>Retired</summary>\n\n- Hourly: test the horn\n\n</details>",
        "## Previous heartbeat\n- Time: 04:00\n- Action: sounded the horn",
    ],
)
def test_hidden_and_past_text_makes_no_run(text):
    assert running(text) == {}


@pytest.mark.parametrize("text", ["Every Wednesday\n  at 09:00 test the horn", "- 周三 擦透镜"])
def test_a_day_that_a_space_or_a_line_end_parts_from_the_work(text):
    assert when(only(text)) == "Wed 09:00 +168h"


def test_lines_that_are_only_schedules_each_head_their_text():
    text = "FRIDAYS 17:00\nWind the clock.\n\nEVERY HOUR\nTest the horn."
    assert list(running(text).values()) == ["Fri 17:00 +168h", HOURLY]


def test_two_fields_that_name_different_days_hold_the_task():
    assert only("## Horn\nFrequency: Mondays\nTime: Tuesday 9:00\nTask: Test it.").state == "error"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("### Horn\nSuggested interval:\n- every hour\n\nTest it.", HOURLY),
        ("Check every: 1h\n\n- Look at the lamp", HOURLY),
        ("# Heartbeat\nTriggered by the shore timer at 6am daily.\n\n- Look at the lamp", "Mon 06:00 +24h"),
        ("## Horn (Wednesday 7:00, crew: night shift)\nTest it.", "Wed 07:00 +168h"),
        ("## Horn\nSchedule: every 12 hours at :15 (05:15, 17:15)\nTest it.", "Mon 05:15 +12h"),
        ("| Job | When | Expected action |\n|---|---|---|\n| Horn | hourly | One blast |", HOURLY),
    ],
)
def test_a_schedule_with_other_words_around_it(text, expected):
    assert when(only(text)) == expected


def test_several_timed_lists_are_several_tasks():
    text = "tasks:\n  - every: 1h\n    - Test the horn\n  - every: 2h\n    - Trim the wick"
    assert list(running(text).values()) == [HOURLY, "Mon 00:00 +2h"]


def test_a_sentence_switches_off_a_file_of_prose_but_not_a_list():
    assert running("The heartbeat is currently disabled. Ask the keeper why.") == {}
    assert running("The heartbeat is off on feast days.\n\n- Look at the lamp") == {"Heartbeat": BEAT}


@pytest.mark.parametrize(
    "text", ["## Phrasing\n- Plain words", "## Horn\nTrigger:\n- 04:00\n- a ship in fog\n\nSound the horn."]
)
def test_a_heartbeat_that_may_not_be_meant_gets_a_warning(text):
    assert "warning" in [severity for _, severity in problems(read(text))]
    assert running(text) == {"Heartbeat": BEAT}


def test_fields_may_share_the_line_of_a_heading():
    assert running("# 灯塔\n## 雾笛 时间：每小时 任务：试响一次") == {"雾笛": HOURLY}


def test_sections_of_checks_are_work_under_any_title():
    text = "## Watch rules\n### Lamp\n- Check the bulb\n### Boats\n- For each boat, check its light"
    assert running(text) == {"Heartbeat": BEAT}
    assert running("## Watch rules\n### Tone\n- Be brief\n### Night\n- Never ring after ten") == {}


def test_one_numbered_step_does_not_hand_over_the_others():
    text = "## Rounds (hourly)\n1. It is no use winding the clock, cron handles that.\n2. Look at the lamp."
    assert running(text) == {"Rounds": HOURLY}


@pytest.mark.parametrize(
    "text", ["## Tasks\n(none for now)", "## Skip when\n- Keeper on leave", "## After deploying to staging\n- Ring me"]
)
def test_sections_that_give_the_heartbeat_nothing_to_do(text):
    assert running(text) == {}


@pytest.mark.parametrize("title", ["每周天气", "每周日程", "每周日报汇总", "每周一览", "每日早报", "每天早起打卡"])
def test_a_chinese_name_is_not_cut_inside_a_word_to_make_a_schedule(title):
    assert timetable(f"## {title}\n- 时间：每周五 17:00\n- 任务：写一份") == {title: "Fri 17:00 +168h"}


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("每日晨会（工作日 9:30）", {"每日晨会": "Mon 09:30 +24h"}),
        ("每日晚报", {"每日晚报": "Mon 18:00 +24h"}),
        ("每周天气预报", {"每周天气预报": "Mon 09:00 +168h"}),
        ("每周日复盘", {"复盘": "Sun 09:00 +168h"}),
    ],
)
def test_such_a_name_still_says_how_often(heading, expected):
    assert timetable(f"## {heading}\n汇总一下") == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("- Be brief.\n- Never repeat an alert.\n- Plain words only", 3),
        ("- Keeper: Ines\n- Last beat: 04:12\n- Uptime: 6d\n- Lamp: ok", 1),
        ("# Tower status\n- 运行状态：正常\n- 值班：老周", 3),
        ("| Round | Result |\n|---|---|\n| 71 | calm |", 3),
        ("```toml\n[lamp]\nlit = false\n```", 1),
        ("**Notify** is one of three words.", 1),
    ],
)
def test_an_unclear_line_is_outvoted_and_pointed_at(text, line):
    assert (running(text), problems(read(text))) == ({}, [(line, "warning")])


@pytest.mark.parametrize(
    "text",
    [
        "- Fog\n- Be brief.",
        "- Fog\n- Be brief.\n- Never repeat an alert.\n- Sound the horn if it thickens",
        "## Checks\n- Fog\n- Be brief.\n- Never repeat an alert.",
        "| Check | Limit |\n|---|---|\n| Oil | 20 l |",
        "# Tower status\n- Is the lamp lit?",
    ],
)
def test_an_order_or_a_title_of_work_is_never_outvoted(text):
    assert running(text) == {"Heartbeat": BEAT}
