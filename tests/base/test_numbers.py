"""Numbers as people type them."""

import decimal
import sys
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import flint
import gmpy2
import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from exactbandit.base.digits import write_rational
from exactbandit.base.errors import InputError, LimitError, within_limit
from exactbandit.base.exact import Exact
from exactbandit.base.expressions import read_scalar
from exactbandit.base.floats import _nearest_float
from exactbandit.base.limits import MAX_DIGITS
from exactbandit.base.numbers import read_integer, read_probability, read_rational

FLOATS = [float, np.float64, np.float32, np.float16, np.longdouble, gmpy2.mpfr, mpmath.mpf, sympy.Float]
READERS = [read_rational, read_probability, read_scalar]


def refusal(reader, value, kind=InputError):
    with pytest.raises(kind) as caught:
        reader(value, "alpha")
    message = str(caught.value)
    assert message.startswith("alpha: ") and "\n" not in message and len(message) < 250
    return message


@pytest.mark.parametrize(
    "value",
    [
        *[
            "7/10",
            "0.7",
            ".7",
            "7e-1",
            "7E-1",
            "70%",
            "70 %",
            " 7 / 10 ",
            "+0.70",
            "1 − 3/10",
            "7×10⁻¹",
            "½ + ⅕",
        ],
        *[Fraction(7, 10), Decimal("0.7"), Decimal("70E-2"), sympy.Rational(7, 10), sympy.QQ(7, 10)],
        *[gmpy2.mpq(7, 10), flint.fmpq(7, 10), np.array(0.7), np.str_("0.7"), sympy.Float("0.7", 40)],
        *[kind("0.7") for kind in FLOATS],
        *[kind(0.7) for kind in FLOATS],
    ],
    ids=repr,
)
def test_every_spelling_gives_the_same_fraction(value):
    for reader in READERS:
        result = reader(value, "alpha")
        assert type(result) is Fraction and type(result.numerator) is int and result == Fraction(7, 10)


@pytest.mark.parametrize(
    "value", [3, "3", 3.0, "6/2", np.uint8(3), gmpy2.mpz(3), flint.fmpz(3), sympy.Integer(3), mpmath.mpf(3)]
)
def test_whole_numbers(value):
    result = read_integer(value, "n", minimum=0)
    assert type(result) is int and result == 3


@given(st.integers(-(10**12) + 1, 10**12 - 1), st.integers(-30, 30))
def test_a_short_decimal_survives_being_a_float(digits, exponent):
    for kind in (float, mpmath.mpf, gmpy2.mpfr):
        assert read_rational(kind(f"{digits}e{exponent}"), "x") == digits * Fraction(10) ** exponent


@pytest.mark.parametrize("kind", FLOATS)
def test_a_float_that_is_no_short_decimal_is_refused(kind):
    assert "not a short decimal" in refusal(read_scalar, kind(2 / 3))


@pytest.mark.parametrize(
    ("value", "advice"),
    [(2 / 3, "2/3"), (np.float32(1 / 7), "1/7"), (0.1 + 0.2, "3/10"), (1 - 0.7, "3/10"), (1 - 0.9999, "1/10000")],
)
def test_the_refusal_says_how_to_write_the_float(value, advice):
    assert refusal(read_rational, value).endswith(f'"{advice}"')


@pytest.mark.parametrize(
    "value",
    [
        *[kind(word) for kind in [*FLOATS, Decimal, str] for word in ("nan", "inf", "-inf")],
        *[
            True,
            False,
            np.True_,
            np.array(True),
            sympy.true,
            "True",
            None,
            "",
            " ",
            b"1",
            [1],
            np.ones(2),
            Fraction,
        ],
        *["1/0", "0^-1", "1/(1 - 1)", sympy.zoo, 1j, np.complex64(1), sympy.I, mpmath.mpc(1), gmpy2.mpc(1)],
        *[
            flint.arb("0.7"),
            mpmath.iv.mpf("0.7"),
            np.timedelta64(1, "s"),
            sympy.Matrix([1]),
            flint.nmod(1, 3),
        ],
        *["1 000", "1_000", "1.2.3", "0x1", "1½", "7//10", "7:10", "٧", "1\x00"],
    ],
    ids=repr,
)
def test_what_is_no_number_gets_one_line(value):
    for reader in [*READERS, read_integer]:
        refusal(reader, value)


@pytest.mark.parametrize(
    ("reader", "value", "cause"),
    [
        (read_rational, "0,7", "write a decimal with a point"),
        (read_rational, "1/0", "division by zero"),
        (read_rational, True, "boolean"),
        (read_rational, float("nan"), "finite"),
        (read_rational, "sqrt(2)", "expected a rational number"),
        (read_rational, "p", "expected a rational number"),
        (read_probability, 70, "[0, 1], got 70"),
        (read_probability, "−1/2", "[0, 1], got -1/2"),
        (read_probability, "1 + 1e-5000", "[0, 1]"),
        (read_integer, 2.5, "whole number, got 5/2"),
        (lambda value, name: read_integer(value, name, 0), -1, "at least 0, got -1"),
    ],
)
def test_errors_name_the_cause(reader, value, cause):
    assert cause in refusal(reader, value)


def test_long_numbers_leave_the_limit_of_python_alone():
    before = sys.get_int_max_str_digits()
    q = (Fraction(1, 2) + Fraction(1, 10**500)) ** 10
    assert len(write_rational(q)) > 9000
    assert read_rational(write_rational(q), "x") == read_rational("(1/2 + 10⁻⁵⁰⁰)^10", "x") == q
    assert read_rational("9" * MAX_DIGITS, "x") == 10**MAX_DIGITS - 1
    assert sys.get_int_max_str_digits() == before
    refusal(lambda value, name: within_limit(name, value, 10, "a proof"), 10**5000, LimitError)


@pytest.mark.parametrize(
    "make",
    [
        lambda: "9**9**9",
        lambda: "1e999999999",
        lambda: "1e-999999999",
        lambda: "1e" + "9" * 5000,
        lambda: "9" * (MAX_DIGITS + 1),
        lambda: "1e19999 * 1e19999",
        lambda: 10 ** (MAX_DIGITS + 1),
        lambda: Decimal("1e999999999"),
        lambda: mpmath.mpf("1e999999999"),
        lambda: gmpy2.mpfr("1e-99999999"),
        lambda: sympy.Float(2) ** 10**9,
    ],
)
def test_huge_numbers_are_refused(make):
    assert "would fit" in refusal(read_scalar, make(), LimitError)


def test_only_the_listed_types_are_numbers():
    class Ratio:
        numerator, denominator = 1, 2

    class Metres(np.ndarray):
        pass

    causes = [(Ratio(), "Ratio"), (np.array(0.5).view(Metres), "Metres"), (np.timedelta64(1), "timedelta64")]
    causes += [(np.ma.masked, "masked"), (np.ma.array(0.5, mask=True), "masked"), (pd.NA, "NAType")]
    causes += [(timedelta(1), "timedelta"), (np.datetime64(1, "s"), "datetime64"), (pd.Series([1]), "Series")]
    for value, cause in causes:
        assert cause in refusal(read_scalar, value)


def test_a_float_with_two_short_readings_is_refused():
    quotients = (Fraction(k, 99991) for k in range(50000, 99991))
    landed = [q for q in quotients if float(f"{float(q):.12g}") == float(q)]
    assert landed
    for q in landed:
        assert f"that decimal or {q}" in refusal(read_rational, float(q))


@pytest.mark.parametrize("coarse", [gmpy2.mpfr("0.7", 4), sympy.Float("0.123", 1)])
def test_a_coarse_float_is_not_taken_for_a_neighbouring_decimal(coarse):
    assert "not a short decimal" in refusal(read_rational, coarse)


def test_the_callers_settings_change_nothing(monkeypatch):
    with mpmath.workdps(50):
        floats = [mpmath.mpf("0.7"), gmpy2.mpfr("0.7", 100)]
    floats += [kind("0.7") for kind in FLOATS]
    monkeypatch.setattr(decimal.DefaultContext, "rounding", decimal.ROUND_DOWN)
    monkeypatch.setitem(decimal.DefaultContext.traps, decimal.Inexact, True)
    with (
        gmpy2.context(round=gmpy2.RoundUp, precision=3, trap_inexact=True),
        decimal.localcontext(decimal.Context(prec=1, rounding=decimal.ROUND_DOWN, Emax=1, capitals=0)),
        mpmath.workprec(5),
        flint.ctx.workprec(2),
        np.errstate(all="raise"),
        np.printoptions(legacy="1.13", precision=1),
    ):
        assert {read_rational(value, "alpha") for value in [*floats, Decimal("7E-1")]} == {Fraction(7, 10)}
        assert "0.30000000000000004" in refusal(read_rational, np.float64(0.1) + 0.2)
        assert f"{Exact(2, 3):.3f} {Exact(2000, 3):.1%} {Exact(2, 3).decimal(3)}" == "0.667 66666.7% 0.667"
        assert read_rational("floor(1000 * log(2))", "alpha") == 693 and flint.ctx.prec == 2


@given(st.fractions(max_denominator=10**20), st.integers(2, 70))
def test_rounding_to_bits_is_that_of_mpfr(q, bits):
    assert _nearest_float(q, bits) == Fraction(*map(int, gmpy2.mpfr(gmpy2.mpq(q), bits).as_integer_ratio()))
