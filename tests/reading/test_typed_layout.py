"""Layouts that people type, and that Markdown does not know."""

import pytest

from tests.reading.support import BEAT, only, read, running, when

HOURLY = "Mon 00:00 +1h"


@pytest.mark.parametrize("bullet", ["• ", "▪ ", "-", "1、", "① "])
def test_any_bullet_makes_an_item(bullet):
    text = f"{bullet}Hourly: read the cones\n{bullet}Check the kiln"
    assert running(text) == {"read the cones": HOURLY, "Heartbeat": BEAT}


def test_a_list_of_days_is_no_numbered_item():
    assert when(only("## 房租\n时间：\n1、15 号 10:00\n任务：交房租")) == "Tue 10:00 +384h"


def test_a_fenced_command_keeps_its_dashes():
    command = "probe \\\n-Verbose yes\n• 1、done"
    assert only(f"## Probe\nSchedule: hourly\nRun:\n```\n{command}\n```").text == command


@pytest.mark.parametrize("title", ["=== {} ===", "--- {} ---", "【{}】"])
def test_a_framed_line_is_a_title(title):
    text = f"{title.format('Cones (hourly)')}\n- Read them\n\n{title.format('Shelves')}\n- Check them"
    assert running(text) == {"Cones": HOURLY, "Heartbeat": BEAT}


@pytest.mark.parametrize("number", ["2.1", "B.", "IV.", "Task 3:"])
def test_a_headings_number_does_not_hide_its_schedule_and_stays_in_its_title(number):
    assert running(f"## {number} Hourly rounds\n- Read the cones") == {f"{number} Hourly rounds": HOURLY}


def test_bullets_straight_under_a_numbered_item_belong_to_it():
    text = "1) Hourly\n- Read the cones\n- Note the heat\n\n- Check the kiln"
    assert list(running(text).values()) == [HOURLY, BEAT]


def test_a_bold_lead_in_takes_the_plain_one_under_it():
    task = only("**Cones (hourly):**\nLook through the spy hole for:\n- Cone 6 bending")
    assert (when(task), task.lines) == (HOURLY, (1, 2, 3))


@pytest.mark.parametrize(
    "job",
    [
        "Cones (hourly)\n- Read them",
        "Cones (hourly)\n\n- Read them",
        "II. Cones (hourly)\na. Read them",
        "- Cones (hourly)\nRead them",
        "* **Hourly**\n* Read them",
        "HOURLY AT :00\n[ ] Read them",
        "cones:\n  interval: 1h\n  task:\n  - Read them",
        "复盘（每小时）\n- Read them",
    ],
)
def test_a_timed_name_heads_the_lines_straight_below_it(job):
    heartbeat, task = read(f"- Check the kiln\n\n{job}").tasks
    assert (heartbeat.text, when(task)) == ("- Check the kiln", HOURLY)
    assert "Read them" in task.text


@pytest.mark.parametrize("line", ["09:12 all fine", "2027-01-04 09:00 notes", "- Cones (hourly)", "Hourly: read cones"])
def test_a_record_a_peer_or_an_order_heads_nothing(line):
    heartbeat = read(f"## Studio\n- Sweep\n\n{line}\n- Check the kiln").tasks[0]
    assert (heartbeat.id, "Check the kiln" in heartbeat.text) == ("heartbeat", True)
