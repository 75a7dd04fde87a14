"""The real daemon through several days, a sleep and a restart, on a wall clock that libfaketime moves."""

import pytest

from tests.support.markdown import task
from tests.support.site import eventually

HEARTBEAT = """
## 晨间摘要
- 时间：每天早上 8:00
- 任务：汇总昨天的日志
- 条件：仅工作日执行

## Price watch
- Schedule: hourly
- Task: Tell me if the price is under 5000.

## 周报
- 时间：每周五下午 5:00
- 提醒：该写周报了
"""


@pytest.fixture
def site(site):
    site.env["TZ"] = "UTC"
    site.write("SOUL.md", "You are brief.")
    site.write("USER.md", "The user is Mei.")
    site.write("MEMORY.md", "- The cat is called Tofu.")
    site.write("memory/2026-07-29.md", "- Shipped the invoices.")
    site.tasks(HEARTBEAT)
    site.use_script('if grep -q "Task: Price" "$0/sent.$$"; then echo HEARTBEAT_OK; else echo 昨天一切顺利; fi')
    return site


def live_through(site, moment, finished):
    """Move the clock, and wait until that many runs of the file's own tasks have finished in all."""
    site.set_clock(f"{moment}+08:00")
    titles = ("晨间摘要", "Price watch", "周报")
    eventually(lambda: sum(len(site.events("run finished", task=title)) for title in titles) >= finished)


def table(site, title):
    return [(run["slot"][5:16], run["outcome"], run["slots"]) for run in site.history(title)]


def test_thursday_to_tuesday(site, hook):
    site.set_clock("2026-07-30T07:10:00+08:00")
    daemon = site.serve()
    live_through(site, "2026-07-30T07:59:59", 2)
    eventually(lambda: site.log("2026-07-30"))

    (digest,) = [prompt for prompt in site.prompts if "汇总昨天的日志" in prompt]
    for fact in ("You are brief.", "The user is Mei.", "Tofu", "Shipped the invoices.", "Thursday 2026-07-30 08:00"):
        assert fact in digest
    assert "5000" not in digest
    assert "该写周报了" not in digest
    assert "### 08:00 晨间摘要 <!-- heartbeatd -->\n> 昨天一切顺利\n" in site.log("2026-07-30")

    live_through(site, "2026-07-31T08:00:00", 4)
    live_through(site, "2026-07-31T17:00:00", 6)
    eventually(lambda: "该写周报了" in hook.texts())
    # The lid stays shut over the weekend.
    live_through(site, "2026-08-03T09:10:00", 8)
    assert site.json("status")["last_sleep"]["end"].startswith("2026-08-03T09:")
    site.stop(daemon)

    site.set_clock("2026-08-04T08:30:00+08:00")
    daemon = site.serve()
    live_through(site, "2026-08-04T08:30:05", 10)
    site.stop(daemon)
    site.stop(site.serve())

    assert table(site, "晨间摘要") == [(f"{day}T08:00", "ok", 1) for day in ("07-30", "07-31", "08-03", "08-04")]
    assert table(site, "周报") == [("07-31T17:00", "ok", 1)]
    watch = table(site, "price-watch")
    assert sum(slots for _, _, slots in watch) == 5 * 24 + 1
    assert [slot for slot, outcome, _ in watch if outcome == "quiet"] == [
        "07-30T08:00",
        "07-31T08:00",
        "07-31T17:00",
        "08-03T09:00",
        "08-04T08:00",
    ]
    assert len(site.prompts) == 9
    assert "This run is late by 1h 10m" in site.json("show", site.history("晨间摘要")[2]["id"])["prompt"]
    assert hook.texts("result").count("昨天一切顺利") == site.log().count("昨天一切顺利") == 4
    assert "该写周报了" in site.log("2026-07-31")


def test_a_timer_fires_a_slot_without_waiting_for_a_tick(site):
    site.configure(tick_seconds=60)
    site.set_clock("2026-07-31T16:59:54+08:00")
    site.serve()
    eventually(lambda: "该写周报了" in site.log("2026-07-31"))


def test_a_shanghai_morning_on_a_utc_host_is_logged_on_the_local_day(site):
    site.set_clock("2026-07-30T07:30:00+08:00")
    site.run("run", "周报")
    assert "### 07:30 周报" in site.log("2026-07-30")


def test_sleep_does_not_count_against_a_timeout(site):
    site.use_script('touch "$0/began"; until [ -e "$0/go" ]; do sleep 0.05; done; echo Finished')
    site.tasks("## Slow\n- Schedule: at startup\n- Task: Take your time.\n- Timeout: 5m\n")
    site.set_clock("2026-07-30T10:00:00+08:00")
    site.serve()
    eventually((site.folder / "began").exists)
    site.set_clock("2026-07-30T18:00:00+08:00")
    eventually(lambda: site.events("woke"))
    (site.folder / "go").touch()
    assert eventually(lambda: site.events("run finished", task="Slow"))[0]["outcome"] == "ok"


def test_a_task_whose_timer_never_fires_still_runs(site):
    site.tasks(task("Stretch", "daily at 10:00", work="Remind: Stand up."))
    site.set_clock("2026-07-30T09:00:00+08:00")
    with (site.folder / "shim" / "sitecustomize.py").open("a") as shim:
        shim.write("from heartbeatd.daemon.timers import Timers\nTimers.set = lambda *_: {}\n")
    site.serve()
    site.set_clock("2026-07-30T09:59:58+08:00")  # Short of the slot, which the wake itself would claim.
    eventually(lambda: site.events("run finished", task="Stretch"))
    assert table(site, "Stretch") == [("07-30T10:00", "ok", 1)]
