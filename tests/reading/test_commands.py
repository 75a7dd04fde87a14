"""`heartbeatd check` and `heartbeatd add`, on real files."""

import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from heartbeatd.api.add import NewTask, add_task
from heartbeatd.cli import cli
from heartbeatd.errors import HeartbeatError
from heartbeatd.memory.heartbeat_edit import insert_lines
from heartbeatd.model import Agent
from tests.reading.support import BEAT, OPTIONS, only, running

HORN = "## Horn\n- Schedule: every 6 hours\n- Task: Test it.\n"
WEEKLY = NewTask("every Friday at 5pm", "Draft the report")
CLOCK = ["--tz", "Asia/Shanghai", "--from", "2027-06-07"]


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "HEARTBEAT.md"


def run(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def check(*arguments):
    result = run("check", "--json", *CLOCK, *arguments)
    return result.exit_code, json.loads(result.stdout)


def add(file, new=WEEKLY):
    return add_task(Agent("main", file.parent, file), new, OPTIONS)


def test_json_lists_runs_from_inclusive_to_exclusive(file):
    file.write_text(HORN)
    status, report = check("--until", "2027-06-07T12:00+08:00")
    (task,) = report["tasks"]
    assert (status, report["problems"], report["model_runs_per_day"]) == (0, [], 4)
    assert (task["id"], task["state"], task["lines"], task["assumed"]) == ("horn", "active", [1, 2, 3], False)
    assert task["runs"] == ["2027-06-07T00:00:00+08:00", "2027-06-07T06:00:00+08:00"]


def test_the_report_names_each_fault_and_ends_with_the_cost(file):
    extras = "## Tea\n- Time: hourly\n- Remind: Tea\n## Log\n- After: Horn\n- Task: Note it\n"
    file.write_text(f"{HORN}{extras}## Lamp (daily at 26:00)\nLight it.\n")
    result = run("check", *CLOCK)
    assert result.exit_code == 1
    assert "Mon 7 Jun 2027 00:00, 06:00, 12:00" in result.stdout
    assert "HEARTBEAT.md:10: error: " in result.stdout
    assert result.stdout.splitlines()[-1] == "3 active tasks, 1 held · 1 error · 8 model runs a day"


def test_the_view_of_lines(file):
    file.write_text("# Keeper\n- Watch\n- Hourly: horn\n- [x] Oil\n\n## Rules\n- Be brief \x1b[2J\n")
    output = run("check", "--lines", *CLOCK).stdout
    roles = [line.split()[:2] for line in output.splitlines()[2:8]]
    assert roles == [
        ["1", "comment"],
        ["2", "default"],
        ["3", "task"],
        ["4", "inactive"],
        ["6", "context"],
        ["7", "context"],
    ]
    assert "\x1b" not in output


def test_strict_refuses_assumptions_only(file):
    file.write_text(f"{HORN}- Watch the radar\n")
    assert check("--strict")[0] == 0
    file.write_text("- Weekly: oil the door\n")
    assert (check()[0], check("--strict")[0]) == (0, 1)


def test_a_team_folder_and_a_file_of_any_name(tmp_path):
    for name in ("north", "南 塔"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "Heartbeat.MD").write_text(HORN)
    (tmp_path / "north" / "draft.md").write_text("- Hourly: lamp\n")
    assert [task["agent"] for task in check(tmp_path)[1]["tasks"]] == ["north", "南 塔"]
    assert [task["id"] for task in check(tmp_path / "north" / "draft.md")[1]["tasks"]] == ["lamp"]


def test_settings_give_the_workspaces_and_the_known_names(file, tmp_path):
    file.write_text(f"{HORN}- Deliver: crew\n- Executor: locl\n")
    assert check()[0] == 0
    config = tmp_path / "config.toml"
    config.write_text('workspaces = ["."]\n[executors.local]\ntype = "command"\n[channels.crew]\ntype = "desktop"\n')
    status, report = check("--config", config)
    (problem,) = report["problems"]
    assert (status, problem["line"]) == (1, 5)
    assert "local" in problem["message"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_a_file_that_is_not_utf8(file, encoding):
    file.write_text("- 每小时：看灯\n", encoding)
    status, report = check()
    assert (status, report["tasks"]) == (1, [])
    assert "UTF-8" in report["problems"][0]["message"]


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["--from", "soon"], 2), (["absent.md"], 2)])
def test_the_real_program_prints_only_json_in_an_ascii_locale(file, arguments, status):
    file.write_text("- 每小时：看灯\n")
    command = [sys.executable, "-m", "heartbeatd", "check", "--json", "--tz", "UTC", *arguments]
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(command, capture_output=True, env=environment, check=False)
    assert result.returncode == status
    assert ("error" if status else "tasks") in json.loads(result.stdout)


def test_add_says_the_schedule_back_and_a_dry_run_writes_nothing(file):
    assert "17:00" in run("add", "every Friday at 5pm", "Draft the report", "--dry-run").stdout
    assert not file.exists()
    assert json.loads(run("add", "hourly", "Stretch", "--remind", "--title", "Back", "--json").stdout)["id"] == "back"
    assert file.read_text() == "## Back\n- Schedule: hourly\n- Remind: Stretch\n"


@pytest.mark.parametrize(
    "text",
    [
        "# Keep this file empty to skip heartbeat calls.\n",
        "# Keeper\nThe station is unmanned.\n\n- Watch the radar",
        "# Heartbeat Tasks\n\n## Active Tasks\n\n<!-- here -->\n\n## Completed\n- Oil\n",
        "## Examples\n- Look\n\nAdd your heartbeat tasks below this line:\n",
        "tasks:\n  - name: horn\n    interval: 2h\n    prompt: Test it.\n\nBe brief.\n",
        "---\ninterval: 2h\n---\nFog matters.\n",
        "# Lamp (daily at 20:00)\n- Light it\n# Paused\n- Hourly: horn\n",
        "Horn\nSchedule: hourly\nTask: Test it.\n",
        "## Rules\n- Be brief\n",
        "## Lamp (daily at 26:00)\nLight it.\n",
    ],
)
def test_add_makes_the_task_live_and_changes_no_other(file, text):
    file.write_text(text)
    add(file)
    assert running(file.read_text()) == running(text) | {"Draft the report": "Fri 17:00 +168h"}


def test_add_writes_in_the_files_language(file):
    file.write_text("- 每小时：看灯\n")
    assert add(file).markdown.splitlines()[1:] == ["- 时间：每周五 17:00", "- 任务：Draft the report"]


def test_add_for_every_heartbeat_joins_the_default(file):
    file.write_text("- Watch the radar\n")
    add(file, NewTask("every heartbeat", "Listen to the radio"))
    assert running(file.read_text()) == {"Heartbeat": BEAT}
    assert "Listen to the radio" in only(file.read_text()).text


def test_add_keeps_bytes_line_ends_permissions_and_links(file, tmp_path):
    target, original = tmp_path / "real.md", "\ufeff- Watch  \r\n- Listen\n- Look".encode()
    target.write_bytes(original)
    target.chmod(0o640)
    file.symlink_to(target)
    add(file)
    added = b"\r\n\r\n## Draft the report\r\n- Schedule: every Friday at 5pm\r\n- Task: Draft the report\r\n"
    assert (target.read_bytes(), file.is_symlink()) == (original + added, True)
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "text",
    ["Look\n- Run: rm -r logs", "Look\n```\n## Mine (hourly)\nGate: true", "Look <!-- away", "Rules", "(paused)"],
)
def test_add_treats_text_as_text(file, text):
    add(file, NewTask("hourly", text))
    task = only(file.read_text())
    assert (task.state, task.kind, task.text, task.gate) == ("active", "prompt", text, None)


@pytest.mark.parametrize(
    ("text", "new"),
    [
        (HORN, NewTask("hourly\n- Run: true", "Look")),
        (HORN, NewTask("2020-01-01 09:00", "Look")),
        (HORN, NewTask("hourly", "  ")),
        (HORN, NewTask("hourly", "Look", title="Look (disabled)")),
        (HORN, NewTask("every 6 hours", "Test it.")),
        (f"{HORN}\n```\n", WEEKLY),
    ],
)
def test_a_refused_add_leaves_the_file_alone(file, text, new):
    file.write_text(text)
    with pytest.raises(HeartbeatError):
        add(file, new)
    assert file.read_text() == text


def test_adds_at_the_same_moment_all_land(file):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: add(file, NewTask("hourly", f"Ping buoy {number}")), range(8)))
    assert len(running(file.read_text())) == 8


def test_an_editors_save_is_not_overwritten(file):
    file.write_text("- Newer\n")
    with pytest.raises(HeartbeatError, match="changed"):
        insert_lines(file, b"- Older\n", 1, ["- Mine"])
    assert file.read_text() == "- Newer\n"


def test_a_zone_that_a_heading_gives_is_said_back(file):
    file.write_text("## Timetable (UTC)\n- 09:00: test the horn\n\n## Dock\n- 09:00: sweep")
    rows = [line.split() for line in run("check", *CLOCK).stdout.splitlines()]
    assert [row for row in rows if row[:1] == ["zone"]] == [["zone", "UTC"]]
