import fuzz
import pytest

REAL = fuzz.samples()


@pytest.mark.parametrize("first", range(0, 900, 300))
def test_invented_and_damaged_files_are_refused_or_played(first):
    ticks = [fuzz.run_case(number, REAL) for number in range(first, first + 300)]
    assert 30 < ticks.count(None) < 270
    assert sum(filter(None, ticks)) > 1000
