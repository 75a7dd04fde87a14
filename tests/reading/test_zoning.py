"""A zone that is named beside the times, and not in them."""

import pytest

from tests.reading.support import only, when

JOB = "- 09:00: read the cones"


@pytest.mark.parametrize(
    "text",
    [
        f"# Heartbeat (UTC)\n{JOB}",
        f"## Timetable (UTC)\n{JOB}",
        f"## Timetable (GMT+0)\n### Kiln\n{JOB}",
        f"## Timetable (Atlantic/Reykjavik)\n{JOB}",
        f"## Timetable (Reykjavik time)\n{JOB}",
        f"## Timetable (all times UTC)\n{JOB}",
        f"## Timetable\nAll times are UTC.\n{JOB}",
        f"## 日程（格林威治时间）\n{JOB}",
        "## Cones (UTC)\n- Schedule: daily at 9\n- Task: Read the cones",
    ],
)
def test_a_zone_holds_for_all_under_the_line_that_names_it(text):
    assert when(only(text)) == "Mon 17:00 +24h"


@pytest.mark.parametrize(
    "text",
    [
        "- 09:00: convert the stamps (UTC) for me",
        "## Digest (daily at 9)\nTimes are UTC, so convert them.",
        f"## Weather (Tokyo)\n{JOB}",
        f"## Knee exercises (PT)\n{JOB}",
        f"## Reading (if there is time)\n{JOB}",
        f"## Kiln (gas/electric)\n{JOB}",
        f"## Markets (UTC)\n\n## Kiln\n{JOB}",
        "## Timetable (UTC)\n- 09:00 Beijing time: read the cones",
        "## Cones (UTC)\n- Schedule: daily at 9\n- Timezone: Asia/Shanghai\n- Task: Read the cones",
    ],
)
def test_other_brackets_and_zones_further_off_change_nothing(text):
    assert when(only(text)) == "Mon 09:00 +24h"
