import pytest

from heartbeatd.reading.phrases import BadSchedule, NotASchedule, parse_phrase
from tests.phrases.building import build, table

INTERVALS = """
every 5 min => every 5 minutes
every hour and a half => every 90 minutes
every 1/2 hour => every 30 minutes
every quarter of an hour => every 15 minutes
every twenty-five minutes => every 25 minutes
every 2h10m => every 130 minutes
every 180 seconds => every 3 minutes
4-hourly => every 4 hours
q3h => every 3 hours
~2-3x per week => every Monday and Thursday at 09:00
twice an hour => every 30 minutes
roughly every couple of hours => every 2 hours
every 30m-1h => every hour
if >4h => every 4 hours
every 4+ hours => every 4 hours
once in 3 days => every 3 days at 09:00
once, around 7-8pm => every day at 19:00
at most once every 3 hours => every 3 hours
once per morning => every day at 09:00
first heartbeat after 8am => every day at 08:00
more than 3 hours since the last check => every 3 hours
every other heartbeat => every hour
every 48h => every 2 days at 09:00
every third day at noon => every 3 days at 12:00
daily at 12:00 noon => every day at 12:00
daily at 12:30 midday => every day at 12:30
daily at 00:30 midnight => every day at 00:30
once per UTC day => every day at 09:00 (UTC)
4x/day => every day at 09:00, 13:00, 17:00 and 21:00
3 times a day between 9am and 5pm => every day at 09:00, 13:00 and 17:00
three times a week => every Monday, Wednesday and Friday at 09:00
twice a year => every year on the 1st of January and July at 09:00
"""
CLOCK_TIMES = """
daily at 1615 hrs => every day at 16:15
half past six every morning => every day at 06:30
daily at quarter to eight in the evening => every day at 19:45
daily at ten to five pm => every day at 16:50
daily at seven oh five am => every day at 07:05
Daily, 6.30 p.m. => every day at 18:30
Tuesday - Thursday, 7.45 => Tuesday to Thursday at 07:45
Sundays 8.15 and 17.20 => every Sunday at 08:15 and 17:20
06.10 => every day at 06:10
eleven fifteen => every day at 11:15
Saturdays, 7ish => every Saturday at 07:00
21h15 => every day at 21:15
9h30 daily => every day at 09:30
every 9h30 => every 570 minutes
hourly during shop hours (9:00-13:00) => every hour from 09:00 to 13:00
hourly, working hours (9:00-13:00) => every hour from 09:00 to 13:00
hourly, except at night (23:00-07:00) => every hour from 07:00 to 22:00
every midnight => every day at 00:00
once a day is enough, ideally in the evening => every day at 18:00
daily at 0730 => every day at 07:30
daily at 18h30 => every day at 18:30
every night at 11 => every day at 23:00
nightly at 1 => every day at 01:00
daily at 24:00 => every day at 00:00
Friday night at 1am => every Friday at 01:00 the next day
daily at 2, 4 and 6pm => every day at 14:00, 16:00 and 18:00
daily at 8 and 5 => every day at 08:00 and 17:00
every morning and evening at 7 => every day at 07:00 and 19:00
at 8 every morning and 6 every evening => every day at 08:00 and 18:00
daily at 10pm (22:00) => every day at 22:00
every 8 hours (01:00, 09:00, 17:00) => every day at 01:00, 09:00 and 17:00
🌙 **Every night** at `10pm`. => every day at 22:00
"""
WINDOWS = """
every 30 min 9-5 weekdays => every 30 minutes from 09:00 to 17:00, Monday to Friday
every 50 minutes from 8 till 1 => every 50 minutes from 08:00 to 13:00
hourly from 10pm to 6 => every hour from 22:00 to 06:00
hourly from 6pm to midnight => every hour from 18:00 to 23:00
hourly except 23:00-07:00 => every hour from 07:00 to 22:00
hourly, except 1am-5am => every hour from 05:00 to 00:01
every 15 minutes during business hours => every 15 minutes from 09:00 to 17:00, Monday to Friday
every 10 min, 9:30-11:30 and 13:00-15:00 => every 10 minutes from 09:30 to 11:30 and from 13:00 to 15:00
at quarter past every hour => every hour at :15
every 2 hours on the half hour => every 2 hours at :30
hourly at :05 and :20, 9am-5pm => every hour at :05 and :20 from 09:05 to 16:20
every 12 hours starting at 8pm => every day at 08:00 and 20:00
every 4 hours after 6pm => every day at 18:00 and 22:00
every 3 hours from 6am => every 3 hours from 06:00 to 21:00
daily after 20:00 => every day at 20:00
"""
DAYS = """
Mon., Wed. 6 p.m. => every Monday and Wednesday at 18:00
Sat through Tue at 7am => Saturday to Tuesday at 07:00
weeknights at 10 => Monday to Friday at 22:00
every day but Sunday at 8am => Monday to Saturday at 08:00
Mon-Fri, Wed excluded, 8am => every Monday, Tuesday, Thursday and Friday at 08:00
Mon-Fri, weekends off => Monday to Friday at 09:00
once a week, on weekends => every Saturday at 09:00
every 6 months on Feb 10 and Aug 10 => every year on the 10th of February and August at 09:00
weekly, weekends only => every Saturday at 09:00
monthly, weekdays only => the first weekday of every month at 09:00
alternate Fridays at 3pm => every 2 weeks on Friday at 15:00
every second Tuesday => every 2 weeks on Tuesday at 09:00
every second Tuesday of the month => the second Tuesday of every month at 09:00
the twenty-first of each month => the 21st of every month at 09:00
15th and last day of each month => the 15th and last day of every month at 09:00
second-to-last Friday of the month => the 2nd to last Friday of every month at 09:00
2nd & 4th Tue monthly 7pm => the second and fourth Tuesday of every month at 19:00
last workday of the week at 4pm => the last workday of every week at 16:00
quarterly on the last day => every year on the last day of March, June, September and December at 09:00
Friday the 13th => the 13th of every month at 09:00, only on Friday
fourth Thursday in November => every year on the fourth Thursday of November at 09:00
daily at 8am except Dec 25 => every day at 08:00, except the 25th of December
"""
DATES = """
Fridays at 17:00 until 11 June 2027 => every Friday at 17:00, until 2027-06-11
Monday, October 5, 2026 at 9am => 2026-10-05 at 09:00
5 Oct 2026 14:00 => 2026-10-05 at 14:00
2026-10-05T14:20-07:00 => 2026-10-05 at 14:20 (UTC-7)
Oct 5 and Nov 9, 2026 at 10am => 2026-10-05 and 2026-11-09 at 10:00
daily at 9am from Dec 20 to Jan 5, 2027 => every day at 09:00, from 2026-12-20 to 2027-01-05
daily at 9am except Sunday, 2026-10-01 to 2026-10-31 => Monday to Saturday at 09:00, from 2026-10-01 to 2026-10-31
weekly starting 2026-10-07 => every Wednesday at 09:00, from 2026-10-07
"""
PAIRS = """
Mon 9am, Fri 5pm => every Monday at 09:00; every Friday at 17:00
9am Monday and 5pm Friday => every Monday at 09:00; every Friday at 17:00
Mondays and the 1st at 9am => every Monday at 09:00; the 1st of every month at 09:00
Mondays and every other Friday at 10am => every Monday at 10:00; every 2 weeks on Friday at 10:00
Mondays 7am (Fridays 9am) => every Monday at 07:00; every Friday at 09:00
Sundays at 11am, daily at 9am except Sunday => every Sunday at 11:00; Monday to Saturday at 09:00
Mon 9am, Fri 5pm, in June => every Monday at 09:00, only in June; every Friday at 17:00, only in June
every 15 min 9-17, hourly 18-23 => every 15 minutes from 09:00 to 17:00; every hour from 18:00 to 23:00
on boot, then hourly => at startup; every hour
"""
ZONES_AND_EXPRESSIONS = """
daily 9am Lisbon time => every day at 09:00 (Europe/Lisbon)
daily 9am +09:00 => every day at 09:00 (UTC+9)
daily at 9am Beijing time (UTC+8) => every day at 09:00
9am ET / 6am PT daily => every day at 09:00 (America/New_York)
CRON_TZ=Asia/Tokyo 0 7 * * * => every day at 07:00 (Asia/Tokyo)
**0 7 * * *** => every day at 07:00
cron: `*/5 * * * *` (every 5 minutes) => every 5 minutes
0 7 * * * (weekdays only) => Monday to Friday at 07:00
0 22 * * saturday # backups => every Saturday at 22:00
@reboot => at startup
Mondays at 7am (0 7 * * 1) => every Monday at 07:00
daily at 7am PKT => every day at 07:00 (Asia/Karachi)
FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;BYHOUR=17 => the last weekday of every month at 17:00
"""
IMPOSSIBLE = """
daily at 24:30 => no time 24:30
daily at 9:30:15 => on the minute
every evening at 7am => does not go with
daily at 8pm (8:00) => two ways
daily at 9 except Sunday at 11am => two ways
Mon 9am - Fri 5pm => two ways
weekly, first Monday of the month => two ways
daily and weekly => two ways
month end, last workday => two ways
daily at 9am and 5pm on Fridays => unclear
every 2 hours at 9:00 => both an interval and a clock time
daily at 5:5 => both an interval and a clock time
0 9 * * * (weekly) => every day at 09:00
weekly (0 9 * * *) => every day at 09:00
every 45 seconds => whole number of minutes
every 50 years => ten years
every 30 hours from 9am to 5pm => more than a day
three times a day at 9am and 5pm => asks for 3 runs but names 2
twice a week on Monday => asks for 2 runs but names 1
sixth Monday of the month => never 6
31 April 2027 => no day 31 in month 4
Monday, October 6, 2026 => is a Tuesday
October 5 => no year
just once on October 5 at 9am => no year
daily until October 5 => no year
2027-01-05 to 2026-12-20 => ends before it begins
tomorrow at 9am => whenever the file is read
once at 9am => needs a date
daily before 9am => deadline
weekends, weekdays only => never run
every 84 hours on Fridays => never run
daily at 7am, only between 9am and 5pm => outside the hours
at startup on weekdays => at startup
daily 9am IST => Asia/Kolkata
daily 9am ET (UTC+3) => different time zones
daily 09:00 JST (01:00 UTC) => two ways
0 9 * * 1 (Tuesdays at 9am) => every Monday at 09:00
FREQ=DAILY;BYMONTH=4;BYMONTHDAY=31 => never run
"""
PROSE = [
    *("", "May", "Today", "first", "UTC", "Holidays", "30", "42nd", "1.2x", "10-20", "3 times", "* * *", "Day 1"),
    *("Daily notes", "Morning run", "Startup", "last Friday", "Friday (30 min)", "2h30 daily", "7.45", "Monday and"),
    *("daily at 9 or 10", "every other weekday", "every Monday for 4 weeks", "in 2 hours", "every day " * 40),
]


@pytest.mark.parametrize(
    ("phrase", "meaning"), table(INTERVALS + CLOCK_TIMES + WINDOWS + DAYS + DATES + PAIRS + ZONES_AND_EXPRESSIONS)
)
def test_meaning(phrase, meaning):
    assert build(phrase).words == meaning


@pytest.mark.parametrize(("phrase", "cause"), table(IMPOSSIBLE))
def test_an_impossible_or_unclear_schedule_is_refused_with_its_cause(phrase, cause):
    with pytest.raises(BadSchedule, match=cause):
        build(phrase)


@pytest.mark.parametrize("text", PROSE)
def test_other_words_are_not_a_schedule(text):
    with pytest.raises(NotASchedule):
        parse_phrase(text)


def test_a_refusal_quotes_the_words_left_over():
    with pytest.raises(NotASchedule, match='"if it rains" is not understood'):
        parse_phrase("daily at 7am if it rains")


def test_an_appointment_with_no_year_is_yearly_with_a_warning():
    built = build("October 5 at 9am")
    assert built.words == "every year on the 5th of October at 09:00"
    assert ["no year" in warning for warning in built.warnings] == [True]
