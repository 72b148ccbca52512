import pytest

from loresift.units import iso, parse_time


@pytest.mark.parametrize(
    "spelt",
    [
        "02.03.2026 08:15",
        "2026/3/2 8:15",
        "2026年3月2日 08:15",
        "2026-03-02 16:15 UTC+8",
        "2026-03-02 08:15 UTC",
        "Mon Mar 02 2026 16:15:00 GMT+0800 (China Standard Time)",
        "March 2, 2026 8:15 am",
        "1772439300",
        "1772439300000",
    ],
)
def test_a_time_reads_as_it_was_meant(spelt):
    assert iso(parse_time(spelt, guess=False)) == "2026-03-02T08:15:00.000Z"


@pytest.mark.parametrize("spelt", ["03/02/2026 08:15", "2026-03-02 08:15 CST"])
def test_a_time_with_two_readings_is_only_a_guess(spelt):
    assert parse_time(spelt, guess=False) is None
    assert iso(parse_time(spelt)) == "2026-03-02T08:15:00.000Z"
