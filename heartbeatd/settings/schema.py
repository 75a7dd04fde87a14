"""Every setting, with its default and its description. The commented sample is generated from these."""

import json
import re
from collections.abc import Collection, Iterable
from contextvars import ContextVar
from datetime import date, time, timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
import tzlocal
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from heartbeatd.errors import UsageError, nearest
from heartbeatd.model import Window
from heartbeatd.schedule import Calendar, resolve_zone

# Relative paths start at the settings file, so that a service and a terminal agree on them.
settings_file: ContextVar[Path | None] = ContextVar("settings_file", default=None)


def _absolute(path: Path) -> Path:
    try:
        return ((file.parent if (file := settings_file.get()) else Path()) / path.expanduser()).absolute()
    except RuntimeError:
        raise ValueError(f"there is no home folder for {path.parts[0]}; write ~/ for your own") from None


def _known_zone(name: str) -> str:
    resolve_zone(name)
    return name


def _window(text: str) -> Window:
    try:
        start, end = (time.fromisoformat(part.strip().zfill(5)) for part in re.split("[-–~]", text))
    except ValueError:
        raise ValueError('write two clock times, as in "23:00-08:00"') from None
    return Window(start, end)


def _known_window(text: str) -> str:
    _window(text)
    return text


def _listed(value: Any) -> Any:
    """Take one bare value for a list of one, in the file or in a variable."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if value.startswith("[") else [value] if value else []


UserPath = Annotated[Path, AfterValidator(_absolute)]
ZoneName = Annotated[str, AfterValidator(_known_zone)]
LayoutName = Literal["auto", "openclaw", "zeroclaw", "workbuddy", "nanobot", "picoclaw"]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class CalendarSettings(Table):
    """Which days are workdays (工作日)."""

    country: str | None = Field(default=None, examples=["CN"])
    """Whose holidays and make-up days apply. Default: the zone's country, but "workdays" are then Monday to Friday."""
    workdays: list[date] = Field(default=[], examples=[[date(2027, 2, 7)]])
    """Extra days on which you work."""
    days_off: list[date] = Field(default=[], examples=[[date(2027, 2, 8)]])
    """Extra days on which you do not."""

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.country, frozenset(self.workdays), frozenset(self.days_off))

    @model_validator(mode="after")
    def _country_is_known(self) -> Self:
        _ = self.calendar
        return self


class DailyCaps(Table):
    runs_per_day: int | None = Field(default=None, ge=0)
    tokens_per_day: int | None = Field(default=None, ge=0)
    dollars_per_day: float | None = Field(default=None, ge=0)


class BudgetSettings(DailyCaps):
    """Caps on what all agents together may spend. They hold across restarts."""

    runs_per_day: int = Field(default=200, ge=0)
    """Model runs in one local day. Tasks with a clock time have first claim on them."""
    tokens_per_day: int = Field(default=5_000_000, ge=0)
    """Tokens in and out, as far as the executors report them."""
    dollars_per_day: float = Field(default=5.0, ge=0)
    """US dollars, as far as the cost is known."""
    requests_per_run: int = Field(default=20, ge=1)
    """Requests to the model in one run."""
    tokens_per_run: int = Field(default=200_000, ge=1)
    """Tokens in one run."""
    dollars_per_run: float = Field(default=2.0, gt=0)
    """US dollars in one run."""


class MemorySettings(Table):
    """What goes into a prompt, and how memory is kept healthy."""

    context_bytes: int = Field(default=40_000, ge=1_000)
    """The most that one prompt holds of identity files and long-term memory."""
    notes_bytes: int = Field(default=24_000, ge=1_000)
    """The most that one prompt holds of daily logs."""
    recall_bytes: int = Field(default=4_000, ge=0)
    """The most that it holds of passages recalled for the task, when the files do not fit whole."""
    archive_after_days: int = Field(default=30, ge=1)
    """A log whose name is dated more days ago than this moves to the archive."""
    archive_time: time = time(3, 30)
    """When that is done each day."""
    promotion: Literal["remind", "apply", "branch"] = "remind"
    """What is done with the logs' lessons at each month's end: remind you of them, apply them, or commit them to a
    git branch for review."""
    promotion_time: time = time(20, 0)
    """When that is done, on the month's last day."""
    model_proposals: bool = False
    """Let the default executor propose lessons from logs that have no sections. They always wait for review."""
    log_limit_bytes: int = Field(default=20_480, ge=1)
    """You are alerted when one day's log passes this."""
    user_memory_limit_bytes: int = Field(default=8_192, ge=1)
    """The same for user-level memory."""
    file_limit_characters: int = Field(default=20_000, ge=1)
    """The same for any other file that goes into prompts."""
    total_limit_characters: int = Field(default=60_000, ge=1)
    """The same for all of those together."""
    memory_limit_characters: int | None = Field(default=None, ge=1, examples=[3000])
    """The same for a project's MEMORY.md. Default: 3000 in WorkBuddy, else file_limit_characters."""
    user_file_limit_characters: int | None = Field(default=None, ge=1, examples=[4000])
    """The same for USER.md. Default: 4000 in OpenClaw, 15000 in WorkBuddy, else file_limit_characters."""


class EmbeddingsSettings(Table):
    """An OpenAI-compatible embeddings endpoint, with which recall also finds by meaning. It is sent your memory."""

    model: str = Field(examples=["bge-m3"])
    """The embedding model."""
    base_url: str = Field(pattern=r"^https?://", examples=["http://127.0.0.1:11434/v1"])
    """The endpoint, without /embeddings."""
    api_key_env: str | None = Field(default=None, examples=["EMBEDDINGS_API_KEY"])
    """The variable that holds its key, if it needs one."""


class AgentSettings(Table):
    """What differs for one agent from the settings above. The table bears the agent's name."""

    timezone: ZoneName | None = Field(default=None, examples=["Europe/Berlin"])
    """Its zone."""
    executor: str | None = Field(default=None, examples=["own"])
    """Its default executor."""
    deliver: Annotated[list[str] | None, BeforeValidator(_listed)] = Field(default=None, examples=[["hook"]])
    """Its default channels."""
    budget: DailyCaps = DailyCaps()
    layout: LayoutName = "auto"
    """One of auto, openclaw, zeroclaw, workbuddy, nanobot and picoclaw."""
    memory_file: Path | None = Field(default=None, examples=["notes/MEMORY.md"])
    """Its long-term memory. This path and those below start at the workspace."""
    user_memory_file: Path | None = Field(default=None, examples=["~/.workbuddy/MEMORY.md"])
    """Memory that holds in any project."""
    identity_dir: Path | None = Field(default=None, examples=["~/.workbuddy"])
    """The folder of SOUL.md, IDENTITY.md and USER.md."""
    log_dir: Path | None = Field(default=None, examples=["notes/daily"])
    """The folder of its daily logs."""
    archive_dir: Path | None = Field(default=None, examples=["notes/old"])
    """Where old logs go."""


class PluginSettings(BaseModel):
    """A table whose other keys belong to the plugin that `type` names."""

    model_config = ConfigDict(extra="allow", frozen=True)

    type: str
    fallback: str | None = None
    """Another table of the same section, which stands in when this one fails."""

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class Price(Table):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ExecutorSettings(PluginSettings):
    price: Price | None = None


class ChannelSettings(PluginSettings):
    audience: Literal["private", "group"] = Field(
        default_factory=lambda table: "group" if table.get("type") in ("feishu", "wecom", "dingtalk") else "private"
    )
    share_memory: bool = False
    """Let a run whose result goes to this group see private memory."""

    @property
    def may_carry_memory(self) -> bool:
        return self.audience == "private" or self.share_memory


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEARTBEATD_",
        env_nested_delimiter="__",
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
    )

    workspaces: Annotated[list[UserPath], NoDecode, BeforeValidator(_listed)] = Field(
        default=[], examples=[["~/.openclaw/workspace"]]
    )
    """Workspaces, or team folders that hold several."""
    timezone: ZoneName | None = Field(default=None, examples=["Asia/Shanghai"])
    """The zone of tasks that name none, and of the daily log. Default: the system's."""
    state_dir: UserPath = Field(
        default_factory=lambda: platformdirs.user_state_path("heartbeatd"), examples=["~/.local/state/heartbeatd"]
    )
    """Where the ledger of runs is kept. Default: the platform's state folder."""
    env_file: UserPath = Field(default=Path("env"), validate_default=True, examples=["env"])
    """A private file of NAME=value lines, for API keys and other secrets. It need not exist."""
    executor: str | None = Field(default=None, examples=["api"])
    """The executor for tasks that name none. Without one, tasks that need a model are skipped."""
    deliver: Annotated[list[str], NoDecode, BeforeValidator(_listed)] = Field(default=[], examples=[["screen"]])
    """The channels for tasks that name none. They also get alerts."""
    quiet_hours: Annotated[str, AfterValidator(_known_window)] | None = Field(default=None, examples=["23:00-08:00"])
    """Messages wait until these are over, unless they are urgent. A HEARTBEAT.md may state its own."""
    language: Literal["auto", "en", "zh"] = "auto"
    """The language of alerts: en, zh, or auto for that of each HEARTBEAT.md."""
    heartbeat_file: str = Field(default="HEARTBEAT.md", min_length=1)
    """The name of the file of tasks in each workspace."""
    heartbeat_minutes: int = Field(default=30, ge=1, le=1440)
    """How often text with no schedule of its own runs."""
    max_concurrent_runs: int = Field(default=2, ge=1)
    """How many executors may work at once. Reminders never wait for one."""
    tick_seconds: float = Field(default=5, ge=0.01, le=60)
    """How often the daemon looks at the clock and the files."""
    wake_settle_seconds: float = Field(default=60, ge=0, le=3600)
    """How long the machine must stay awake, after a sleep or a start, before missed slots are caught up."""
    shutdown_grace_seconds: float = Field(default=20, ge=0, le=3600)
    """How long runs may go on after SIGTERM."""
    keep_output_days: int = Field(default=90, ge=1, le=36_500)
    """How long the ledger keeps prompts and results. Outcomes and costs are kept for good."""
    alive_url: Annotated[str, Field(pattern=r"^https?://")] | None = Field(
        default=None, examples=["https://monitor.example/ping/your-id"]
    )
    """Fetched every few minutes while all is well, so that an outside monitor notices when the daemon dies."""
    alive_minutes: float = Field(default=5, gt=0)
    """How often."""

    calendar: CalendarSettings = CalendarSettings()
    budget: BudgetSettings = BudgetSettings()
    memory: MemorySettings = MemorySettings()
    embeddings: EmbeddingsSettings | None = None
    agents: dict[str, AgentSettings] = {}
    executors: dict[str, ExecutorSettings] = {}
    channels: dict[str, ChannelSettings] = {}

    _file: Path | None = PrivateAttr(default_factory=lambda: settings_file.get())

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @model_validator(mode="after")
    def _names_have_tables(self) -> Self:
        choosers: dict[str, Settings | AgentSettings] = {f"agents.{name}.": own for name, own in self.agents.items()}
        for prefix, table in (choosers | {"": self}).items():
            _require_tables(f"{prefix}executor", [table.executor], "executors", self.executors)
            _require_tables(f"{prefix}deliver", table.deliver or [], "channels", self.channels)
        for section, tables in (("executors", self.executors), ("channels", self.channels)):
            for name, plugin in tables.items():
                _require_tables(f"{section}.{name}.fallback", [plugin.fallback], section, tables.keys() - {name})
        return self

    def for_agent(self, name: str) -> Self:
        """These settings, with the zone, executor and channels that the agent has of its own."""
        if name not in self.agents:
            return self
        own = self.agents[name].model_dump(include={"timezone", "executor", "deliver"}, exclude_none=True)
        return self.model_copy(update=own)

    def runs_allowed(self, agent: str) -> int:
        """In a day, if the other agents use none."""
        own = self.agents[agent].budget.runs_per_day if agent in self.agents else None
        return self.budget.runs_per_day if own is None else min(own, self.budget.runs_per_day)

    @property
    def zone(self) -> tzinfo:
        if self.timezone is not None:
            return resolve_zone(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError, OSError) as error:
            raise UsageError(
                f"The system's time zone is unclear: {error}", 'Set one in the settings: timezone = "Asia/Shanghai".'
            ) from error

    @property
    def own_paths(self) -> tuple[Path, ...]:
        """What grants rights or holds secrets, and so is for no run to read or write."""
        return tuple(filter(None, (self._file, self.env_file, self.state_dir)))

    @property
    def quiet_window(self) -> Window | None:
        return _window(self.quiet_hours) if self.quiet_hours else None

    @property
    def heartbeat(self) -> timedelta:
        return timedelta(minutes=self.heartbeat_minutes)


def _require_tables(key: str, names: Iterable[str | None], section: str, known: Collection[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            hint = nearest(name, known) or "Add one."
            raise ValueError(f"{key} names “{name}”, but there is no [{section}.{name}] table. {hint}")
