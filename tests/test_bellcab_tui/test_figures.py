import pytest
from hypothesis import given
from hypothesis import strategies as st

from bellcab.showing.numbers import fit_number, percent


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *((5.20997, "5.21"), (-20, "-20.00"), (-100.04, "-100.0"), (0.54202, "0.542"), (0, "0")),
        *((0.00123, "0.0012"), (3.2e-9, "3.2e-9"), (-1.5e12, "-2e12"), (float("-inf"), "-inf")),
    ],
)
def test_values_in_six_columns(value, text):
    assert fit_number(value) == text


@given(st.floats(1e-99, 1e99), st.sampled_from([1, -1]), st.integers(6, 10))
def test_any_value_fits_and_keeps_its_size(size, sign, width):
    text = fit_number(sign * size, width)
    assert len(text) <= width and float(text) == pytest.approx(sign * size, rel=0.5)


def test_a_percentage_is_never_rounded_to_certainty():
    assert [percent(share) for share in (0, 1e-5, 0.99999, 1)] == ["0%", "0.001%", "99.9%", "100%"]
