import signal
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest

from heartbeatd.presence import Presence, Pulse
from heartbeatd.settings import Settings
from heartbeatd.setup import plugin_checks
from heartbeatd.setup.settings_checks import check_calendars
from tests.setup.machine import script
from tests.support.markdown import task
from tests.support.site import COMMAND


def api(url, **more):
    return {"type": "agent", "model": "m", "base_url": f"{url}/v1", "api_key_env": "MY_KEY", **more}


def test_a_sound_set_up_passes_and_nothing_is_changed_sent_or_spent(site, machine, hook, provider):
    site.use_script("echo Done")
    site.configure(executors=site.settings["executors"] | {"api": api(provider.url)})
    machine.secrets("MY_KEY=abc\n")
    before = sorted([*site.workspace.rglob("*"), *machine.home.rglob("*")])
    found = machine.doctor(expect=0)
    assert {topic for topic, text in found.items() if not text.startswith("ok")} == {"Daemon", "Service"}
    assert found.keys() >= {"Settings", "Zone", "Executor main", "Executor api", "Channel me", "Tasks", "Ledger"}
    assert sorted([*site.workspace.rglob("*"), *machine.home.rglob("*")]) == before
    assert (site.state.exists(), site.prompts, hook.requests, provider.requests) == (False, [], [], [])
    assert site.run("doctor", "--for", "systemd").stdout.endswith("\n1 warning, 1 hint.\n")


@pytest.mark.parametrize(("settings", "words"), [({"timezon": "UTC"}, "“timezone”"), ({"workspaces": []}, "init")])
def test_broken_settings_are_a_finding(site, machine, settings, words):
    site.configure(**settings)
    assert words in machine.doctor(expect=2)["Settings"]


def test_a_bad_table_is_bad_settings_and_hides_no_other_finding(site, machine):
    site.configure(executors={"typo": {"type": "comand"}})
    found = machine.doctor(expect=2)
    assert "Did you mean “command”?" in found["Executor typo"]
    assert (found["Channel me"][:2], "Approval" in found) == ("ok", False)


def test_a_key_has_to_be_in_a_private_env_file(site, machine, provider):
    site.configure(executors={"api": api(provider.url)})
    site.env["MY_KEY"] = "sk-terminal"
    assert "error: MY_KEY is set in this terminal only" in machine.doctor(expect=1)["Executor api"]
    machine.secrets("MY_KEY=sk-file\n", mode=0o644)
    site.config.chmod(0o644)
    found = machine.doctor(expect=0)
    assert f"chmod 600 {site.folder / 'env'}" in found["Secrets"]
    assert f"chmod 600 {site.config}" in found["Secrets"]


def test_each_executor_and_channel_has_its_own_finding(site, machine, provider):
    tools = site.folder / "tools"
    script(tools / "needs-node", "", first_line="#!/usr/bin/env no-such-node")
    script(tools / "codex", "")
    script(site.workspace / "own.sh", "")
    (tools / "plain").touch()
    machine.put_on_path(tools)
    site.env |= {"CODEX_HOME": "/logins/codex", "MAIL_USER": "ann"}
    cases = {
        "moved": ({"type": "codex", "command": "/old/codex"}, f"There is one at {tools}/codex"),
        "login": ({"type": "codex"}, "warning: CODEX_HOME is set in this terminal only"),
        "node": ({"type": "command", "command": ["needs-node"]}, "needs no-such-node"),
        "plain": ({"type": "command", "command": [tools / "plain"]}, "chmod +x"),
        "own": ({"type": "command", "command": ["./own.sh"]}, "ok: command"),
        "passed": ({"type": "command", "command": ["sh"], "pass_env": ["MAIL_USER"]}, "warning: MAIL_USER"),
        "pasted": (api(provider.url, api_key_env="sk_1x"), "`api_key_env` names no variable"),
    }
    site.configure(
        executors={name: table for name, (table, _) in cases.items()},
        channels=site.settings["channels"] | {"say": {"type": "command", "command": ["no-such-say"]}},
    )
    found = machine.doctor(expect=1)
    for name, (_, words) in cases.items():
        assert words in found[f"Executor {name}"]
    assert "no-such-say is not on the service's PATH" in found["Channel say"]
    assert found["Channel me"].startswith("ok")
    assert "sk_1x" not in str(found)


@pytest.mark.parametrize(
    ("table", "remedy"),
    [({"type": "apprise", "url": "json://127.0.0.1"}, "`apprise` extra"), ({"type": "desktop"}, "libnotify")],
)
def test_a_channel_that_lacks_its_library_or_program(monkeypatch, tmp_path, table, remedy):
    monkeypatch.setitem(plugin_checks.sys.modules, "apprise", None)
    monkeypatch.setattr(plugin_checks.sys, "platform", "linux")
    monkeypatch.setenv("PATH", str(tmp_path))
    (finding,) = plugin_checks.PluginChecks(Settings(channels={"me": table}), {}, []).all()
    assert (finding.severity, remedy in finding.remedy) == ("error", True)


def test_the_probe_sends_one_prompt_without_memory_and_shows_no_key(site, machine, provider):
    site.write("MEMORY.md", "The cat is called Miso.")
    leaky = {"type": "command", "command": ["sh", "-c", "echo bad key $MY_KEY >&2; exit 1"], "pass_env": ["MY_KEY"]}
    site.configure(executors={"api": api(provider.url), "leaky": leaky})
    machine.secrets("MY_KEY=sk-0123456789\n")
    found = machine.doctor("--probe", expect=1)
    assert "It answered the probe" in found["Executor api"]
    assert "bad key [redacted]" in found["Executor leaky"]
    (request,) = provider.requests
    assert (request.headers["authorization"], b"Miso" in request.body) == ("Bearer sk-0123456789", False)


def test_tasks_approvals_and_memory(site, machine):
    site.tasks(
        task("Bad", "daily at 25:00")
        + task("Disk", "hourly", work="Run: df -h")
        + task("Mail", "every minute", work="Task: Read the mail.\n- Deliver: mee")
    )
    site.write("MEMORY.md", "- [ ] Renew the domain\n")
    site.write("memory/2026-01-05.md", "x" * 30_000)
    site.configure(workspaces=[site.workspace, site.folder / "gone"], deliver=[])
    found = machine.doctor(expect=1)
    for words in ("HEARTBEAT.md:2", "[channels.mee]", "No executor is set", "runs_per_day", "reaches nobody"):
        assert words in found["Tasks"]
    assert "“Disk”" in found["Approval"]
    assert "TODO.md" in found["Memory"]
    assert "memory/2026-01-05.md is 30,000 bytes" in found["Memory"]
    assert "gone does not exist" in found["Workspace"]


def test_a_running_a_stopped_and_a_stalled_daemon(site, machine):
    machine.install()
    daemon = site.serve()
    assert f"ok: Running as process {daemon.pid}" in machine.doctor(expect=0)["Daemon"]
    daemon.send_signal(signal.SIGKILL)
    daemon.wait()
    assert "error: It is stopped" in machine.doctor(expect=1)["Daemon"]
    with Presence(site.state).as_daemon() as seat:
        seat.beat(Pulse(77, time.monotonic() - 600, 5, ready=True))
        assert "error: It is stalled" in machine.doctor(expect=1)["Daemon"]


def test_a_damaged_ledger(site, machine):
    site.run("run", "tea")
    assert "is sound" in machine.doctor(expect=0)["Ledger"]
    with closing(sqlite3.connect(site.state / "ledger.db")) as ledger:
        ledger.executescript(
            "CREATE TABLE t (n CHECK (n > 0)); PRAGMA ignore_check_constraints = ON; INSERT INTO t VALUES (0)"
        )
    assert "is corrupt" in machine.doctor(expect=1)["Ledger"]
    (site.state / "ledger.db").write_bytes(b"not a database" * 100)
    assert "is corrupt" in machine.doctor(expect=1)["Ledger"]


def test_the_installed_service_supplies_the_settings_and_is_compared_with_the_terminal(site, machine):
    machine.install()
    machine.unit.write_text(machine.unit.read_text().replace(COMMAND, "/moved/heartbeatd"))
    del site.env["HEARTBEATD_CONFIG"]
    site.env |= {"HTTPS_PROXY": "http://127.0.0.1:9", "HEARTBEATD_TIMEZONE": "UTC"}
    found = machine.doctor(expect=1)
    assert str(site.config) in found["Settings"]
    assert "HEARTBEATD_TIMEZONE in this terminal" in found["Settings"]
    assert "Asia/Shanghai" in found["Zone"]
    assert "This terminal has HTTPS_PROXY" in found["Proxy"]
    assert "/moved/heartbeatd is not there" in found["Service"]
    other = site.folder / "other.toml"
    other.write_bytes(site.config.read_bytes())
    assert "uses other settings" in machine.doctor("--config", other, expect=0)["Service"]


@pytest.mark.parametrize(("year", "severity"), [(2025, "ok"), (2090, "warning")])
def test_calendar_data(year, severity):
    (finding,) = check_calendars(Settings(calendar={"country": "CN"}), [], datetime(year, 6, 1, tzinfo=UTC))
    assert (finding.severity, str(year) in finding.message) == (severity, True)


def test_alerts_that_only_groups_would_get_are_pointed_out(site, machine, hook):
    site.tasks(task("Stretch", "hourly", work="Remind: Stand up."))
    site.configure(channels={"me": {"type": "webhook", "url": hook.url, "audience": "group"}})
    assert 'audience = "private"' in machine.doctor(expect=0)["Tasks"]
