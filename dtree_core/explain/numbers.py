"""Numbers printed so that what is shown is true."""

import math
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from itertools import pairwise

from dtree_core.data.digits import exact_text, round_significant
from dtree_core.trees.conventions import Placement
from dtree_core.trees.splits import ByThreshold

DIGITS = 3  # as in the books
MORE_DIGITS = 11  # at most, to tell scores apart: by then they tie
SHORT_THRESHOLD = 12  # one with no more digits than this is never rounded
BINARY_NOISE = 1e-14  # the share by which binary fractions can miss a decimal number


def fixed(x: float, digits: int = DIGITS) -> str:
    """Round as by hand: a half goes up, also when binary fractions leave it a hair short."""
    text = f"{x + math.copysign(10.0 ** (-digits - 10), x):.{digits}f}"
    return text.replace("-", "−" if float(text) else "")


def decimals(size: float) -> int:
    """How many decimals suit numbers of about this size, in the target's own units."""
    if not size:
        return DIGITS
    exponent = math.floor(math.log10(abs(size)))
    return max(0, min(DIGITS, 5 - exponent)) if exponent >= -1 else DIGITS - 1 - exponent


def amount(x: float) -> str:
    """A number in the target's own units, with decimals that suit its size."""
    return fixed(x, decimals(x))


def count(x: float, digits: int = DIGITS) -> str:
    """A number of rows, which missing values can make fractional."""
    if abs(x - round(x)) < 1e-9:
        return str(round(x))
    digits = max(decimals(x), digits) if x < 0.01 else digits
    while float(fixed(x, digits)) == round(x):  # 0.9996 of a row is not 1 row
        digits += 1
    return fixed(x, digits).rstrip("0")


def short_count(x: float) -> str:
    """The same with one decimal, for a node's box, where 1.623 would look like thousands."""
    if abs(x - round(x)) < 1e-9:
        return str(round(x))
    return fixed(x, 1) if x >= 0.05 else "<0.1"


def percent(share: float, digits: int = 1) -> str:
    """A share, which is never printed as 0% or 100% unless it is."""
    while 1e-12 < share < 1 - 1e-12 and float(fixed(100 * share, digits)) in (0, 100):
        digits += 1
    return f"{fixed(100 * share, digits)}%"


def value(x: float) -> str:
    """A cell's number, with all its digits."""
    return exact_text(x + 0.0).replace("-", "−").replace("e−", "e-")  # adding 0.0 turns −0 into 0


def rounded(x: float, significant: int = 6) -> str:
    """For a setting or an axis: so many significant digits, and no trailing zeros."""
    return value(round_significant(x, significant))


def between(low: float, x: float, high: float, significant: int) -> str:
    """x, with as few digits as keep it from `low` up to but not including `high`."""
    for digits in range(significant, 17):
        if low <= (short := round_significant(x, digits)) < high:
            return value(short)
    return value(x)


def at_least(low: float, below: float) -> str:
    """A short number from `low` up to but not including `below`."""
    for digits in range(3, 17):
        short = float(Context(digits, ROUND_CEILING).create_decimal(f"{low:.14g}"))
        if short < below:
            break
    return value(short)


def threshold(split: ByThreshold, open_: bool = False) -> str:
    """A threshold: in full if it is short, or else rounded but still between its two values.

    An `open_` one is used as x < t, so it may equal the higher value but not the lower.
    """
    low, high = split.below, split.above
    if open_:
        low, high = math.nextafter(low, math.inf), math.nextafter(high, math.inf)
    x = split.threshold
    short = round_significant(x, SHORT_THRESHOLD)
    if x == short:
        return value(x)
    if math.isclose(short, x, rel_tol=BINARY_NOISE):
        return between(low, max(x, low), high, SHORT_THRESHOLD)
    return between(low, max(x, low), high, significant(x))


def significant(x: float) -> int:
    """How many digits a rounded number keeps: six, and at least one decimal."""
    return max(6, len(f"{abs(x):.0f}") + 1)


def boundary(split: ByThreshold, placement: Placement, x: float = math.nan) -> tuple[str, bool]:
    """A threshold for new rows, and whether a value equal to it takes the second branch.

    A program's own rounding moves the boundary a little: scikit-learn sends 2.45 to the right of
    its "2.45". The short form then stays, with the sign that is true, unless it would misplace
    `x` or a number with one more decimal.
    """
    open_ = placement is Placement.OPEN_MIDPOINT
    text = threshold(split, open_)
    short = Decimal(text.replace("−", "-"))
    slack = 0.0
    if placement in (Placement.FLOAT32, Placement.TABLE_VALUE):
        slack = 10.0 ** (min(int(short.as_tuple().exponent), 0) - 1)
    elif open_:
        slack = BINARY_NOISE * abs(split.limit)
    t = float(short)
    strict = t > split.limit
    misplaced = (x < t if strict else x <= t) != (x <= split.limit)
    if abs(t - split.limit) < slack and not misplaced:
        return text, strict
    return value(split.threshold if open_ else split.limit), open_


def digits_to_differ(scores: Iterable[float], tie: float, digits: int = DIGITS) -> int:
    """The fewest decimals at which scores that differ, from each other or from 0, look it."""
    pairs = [(a, b) for a, b in pairwise(sorted([0.0, *scores])) if b - a > tie]
    for more in range(MORE_DIGITS):
        pairs = [(a, b) for a, b in pairs if b - a < 10.0 ** -(digits + more)]
        if all(fixed(a, digits + more) != fixed(b, digits + more) for a, b in pairs):
            break
    return digits + more


def result(x: float, digits: int) -> str:
    """A formula's result. An exact half keeps its 5, as operands may round either way."""
    is_half = abs(x * 10**digits % 1 - 0.5) < 1e-9
    return fixed(x, digits + 1 if is_half else digits)


def operands(
    values: Sequence[float], formula: Callable[[Sequence[float]], float], digits: int
) -> list[str]:
    """Print a formula's inputs with enough decimals that working it by hand gives its result.

    0.940 − 0.694 is not 0.247, so that line reads 0.9403 − 0.6935.
    """
    wanted = result(formula(values), digits)
    for more in range(MORE_DIGITS):
        texts = [fixed(x, digits + more) for x in values]
        rounded = [float(text.replace("−", "-")) for text in texts]
        if fixed(formula(rounded), len(wanted.partition(".")[2])) == wanted:
            break
    return texts


def counts(
    values: Sequence[float], formula: Callable[[Sequence[float]], float], wanted: str
) -> list[str]:
    """Print weights of rows, with more decimals if their formula needs them to give `wanted`."""
    texts = list(map(count, values))
    for digits in range(DIGITS + 1, DIGITS + MORE_DIGITS):
        if fixed(formula(list(map(float, texts))), len(wanted.partition(".")[2])) == wanted:
            break
        texts = [count(x, digits) for x in values]
    return texts
