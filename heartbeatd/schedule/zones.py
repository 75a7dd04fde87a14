"""Time zones, by the names that people give them."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from importlib import resources
from zoneinfo import ZoneInfo

# People write EST all year round, so an abbreviation names a region and not one of its two offsets.
_NAMES = {
    "UTC": "utc, gmt, zulu, universal time, 世界时, 世界时间, 协调世界时, 格林威治时间, 格林尼治时间",
    "America/Los_Angeles": "pt, pst, pdt, pacific, us pacific, san francisco, seattle, california, "
    "美西, 美国西部, 太平洋, 美国太平洋, 洛杉矶, 旧金山, 西雅图, 加州",
    "America/Denver": "mt, mst, mdt, mountain, us mountain, 美国山地",
    "America/Chicago": "ct, cdt, central, us central, 美中, 美国中部, 芝加哥",
    "America/New_York": "et, est, edt, eastern, us eastern, nyc, boston, 美东, 美国东部, 纽约",
    "America/Anchorage": "akst, akdt, alaska",
    "America/Toronto": "多伦多",
    "America/Vancouver": "温哥华",
    "America/Sao_Paulo": "brt, brasilia, 圣保罗",
    "America/Argentina/Buenos_Aires": "argentina",
    "Pacific/Honolulu": "hst, hawaii, 夏威夷",
    "Pacific/Auckland": "nzt, nzst, nzdt, new zealand, 新西兰, 奥克兰",
    "Europe/London": "uk, british, 英国, 伦敦",
    "Europe/Berlin": "cet, cest, central european, germany, german, 中欧, 欧洲中部, 德国, 柏林",
    "Europe/Paris": "france, 法国, 巴黎",
    "Europe/Athens": "eet, eest, eastern european",
    "Europe/Moscow": "msk, 莫斯科",
    "Europe/Istanbul": "trt",
    "Asia/Jerusalem": "idt, israel",
    "Africa/Johannesburg": "sast",
    "Africa/Lagos": "wat",
    "Asia/Dubai": "迪拜",
    "Asia/Karachi": "pkt, pakistan",
    "Asia/Kathmandu": "npt, nepal",
    "Asia/Kolkata": "india, indian, delhi, mumbai, bangalore, 印度",
    "Asia/Bangkok": "ict, 泰国, 曼谷",
    "Asia/Jakarta": "wib, 雅加达",
    "Asia/Makassar": "wita",
    "Asia/Ho_Chi_Minh": "vietnam, hanoi, 越南",
    "Asia/Kuala_Lumpur": "myt, malaysia, 马来西亚, 吉隆坡",
    "Asia/Manila": "pht, 马尼拉",
    "Asia/Singapore": "sgt, 新加坡",
    "Asia/Shanghai": "beijing, china, 北京, 上海, 中国, 国内",
    "Asia/Hong_Kong": "hkt, 香港",
    "Asia/Macau": "澳门",
    "Asia/Taipei": "taiwan, 台北, 台湾",
    "Asia/Seoul": "kst, korea, 韩国, 首尔",
    "Asia/Tokyo": "jst, japan, 日本, 东京",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst, acdt",
    "Australia/Sydney": "aet, aest, aedt, 悉尼, 澳东",
    "Australia/Melbourne": "墨尔本",
}
ZONE_ALIASES = {name: zone for zone, names in _NAMES.items() for name in names.split(", ")}
AMBIGUOUS_ZONES = {
    "cst": ("Asia/Shanghai", "America/Chicago"),
    "ist": ("Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"),
    "bst": ("Europe/London", "Asia/Dhaka"),
}

_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?")
_TIME_SUFFIX = re.compile(r"( standard| daylight| summer)? time( ?zone)?$| ?(标准)?(时间|時間|时区)$")
_WIDEST_OFFSET = timedelta(hours=14)
WINTER_AND_SUMMER = ((2025, 1, 15), (2025, 7, 15))


def resolve_zone(name: str, configured: tzinfo | None = None) -> tzinfo:
    """The zone called `name`. An abbreviation that several zones share must be the configured zone's own."""
    spelling = " ".join(name.replace("−", "-").lower().split())
    if spelling in AMBIGUOUS_ZONES:
        if configured is not None and spelling in _abbreviations(configured):
            return configured
        choices = " or ".join(AMBIGUOUS_ZONES[spelling])
        raise ValueError(f"{spelling.upper()} names more than one time zone. Write {choices}.")
    if offset := _OFFSET.fullmatch(spelling):
        return _fixed_offset(name, *offset.groups())
    for candidate in (spelling, _TIME_SUFFIX.sub("", spelling)):
        if key := ZONE_ALIASES.get(candidate) or _database().get(candidate.replace(" ", "_")):
            return ZoneInfo(key)
    raise ValueError(f'Unknown time zone "{name}". Write one such as {_nearest(spelling)} or UTC+8.')


def zone_name(zone: tzinfo) -> str:
    """A name that `resolve_zone` turns back into the same zone."""
    if isinstance(zone, ZoneInfo) and zone.key:
        return zone.key
    minutes = int((zone.utcoffset(datetime(2025, 1, 15, tzinfo=zone)) or timedelta()).total_seconds()) // 60
    if not minutes:
        return "UTC"
    hours, rest = divmod(abs(minutes), 60)
    return f"UTC{'+' if minutes > 0 else '-'}{hours}" + (f":{rest:02}" if rest else "")


def zone_country(zone: tzinfo) -> str | None:
    """The ISO code of the country that a zone lies in."""
    name = zone_name(zone)
    return _countries().get(name) or _countries().get(_links().get(name, ""))


def _fixed_offset(name: str, sign: str, hours: str, minutes: str | None) -> tzinfo:
    offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
    if offset > _WIDEST_OFFSET:
        raise ValueError(f'No time zone is as far from UTC as "{name}". Write one such as UTC+8 or UTC-3:30.')
    return timezone(offset if sign == "+" else -offset)


def _abbreviations(zone: tzinfo) -> set[str]:
    return {(datetime(*day, tzinfo=zone).tzname() or "").lower() for day in WINTER_AND_SUMMER}


def _nearest(spelling: str) -> str:
    from difflib import get_close_matches

    matches = get_close_matches(spelling[:60], _database(), n=1, cutoff=0.8)
    return _database()[matches[0]] if matches else "Europe/Berlin"


def _table(name: str) -> list[list[str]]:
    lines = resources.files("tzdata").joinpath(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


@cache
def _countries() -> dict[str, str]:
    return {row[2]: row[0] for row in _table("zoneinfo/zone.tab")}


@cache
def _links() -> dict[str, str]:
    return {row[2]: row[1] for row in _table("zoneinfo/tzdata.zi") if row[0] == "L"}


@cache
def _database() -> dict[str, str]:
    """Every zone under its lower-case name, and the current ones under their city as well."""
    cities = {key.rpartition("/")[2].lower(): key for key in _countries()}
    return cities | {key.lower(): key for (key,) in _table("zones") if key != "Factory"}
