from datetime import UTC, datetime

import pytest

from shared.datasets.dates import AmbiguousDate, find_order, parse_date


@pytest.mark.parametrize(
    "value",
    [
        "04.06.2020 12:00",
        "4/6/20 12:00",
        "2020-06-04T14:00:00+02:00",
        "2020/06/04 12:00:00",
        "4 June 2020 12:00 pm",
        "Jun 4, 2020 14:00 CEST",
        "4. Juni 2020 12:00 Uhr",
        "4 de junio de 2020 12:00",
        "2020/06/04 1:00:00 PM GMT+1",
        "2020-06-04 07:00 EST",
        "43986.5",
    ],
)
def test_spellings_of_one_moment_agree(value):
    assert parse_date(value, "dmy") == datetime(2020, 6, 4, 12, tzinfo=UTC)


@pytest.mark.parametrize("value", ["soon", "June", "12", "31.02.2020", "9" * 40])
def test_no_part_of_a_date_is_made_up(value):
    assert parse_date(value, "dmy") is None


@pytest.mark.parametrize(
    ("values", "order"),
    [(["01/02/2024", "13/02/2024"], "dmy"), (["01/02/2024", "02/13/2024"], "mdy"), (["01.02.2024"], "dmy")],
)
def test_one_clear_date_settles_the_order_of_its_column(values, order):
    assert find_order(values) == order


@pytest.mark.parametrize("others", [[], ["13/02/2024", "02/13/2024"]])
def test_an_unsettled_order_is_not_guessed(others):
    with pytest.raises(AmbiguousDate):
        find_order(["01/02/2024", *others])
