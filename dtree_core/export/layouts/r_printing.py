"""Numbers, vectors and matrices as R prints them."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence

LINE_WIDTH = 80


def signif(x: float, digits: int) -> float:
    """R rounds the scaled number, so a half in decimal goes to the even side."""
    exponent = int(f"{x:e}".split("e")[1])
    scale = 10.0 ** min(abs(digits - 1 - exponent), 300)
    return round(x * scale) / scale if exponent < digits else round(x / scale) * scale


def _digits_and_exponent(x: float, most: int) -> tuple[int, int]:
    """How many significant digits a number needs, up to `most`, and its power of ten."""
    mantissa, exponent = f"{abs(x):.{most - 1}e}".split("e")
    return max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent)


def format_numbers(values: Sequence[float], digits: int, least_decimals: int = 0) -> list[str]:
    """`format`: all get one width and one number of decimals, or exponents if that is shorter."""
    needs = [_digits_and_exponent(x, digits) for x in values]
    decimals = max(0, *(n - 1 - exponent for n, exponent in needs))
    mantissa_decimals = max(n for n, _ in needs) - 1
    texts = [f"{x:.{mantissa_decimals}e}" for x in values]
    if max(len(f"{x:.{decimals}f}") for x in values) <= max(map(len, texts)):
        texts = [f"{x:.{max(decimals, least_decimals)}f}" for x in values]
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]


def _columns(text: str) -> int:
    """A Chinese character takes two columns of a terminal."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def vector_lines(names: Sequence[str]) -> Iterator[str]:
    """`print(names, quote = FALSE)`."""
    if not names:
        yield "character(0)"
        return
    width, margin = max(map(_columns, names)), len(f"[{len(names)}]")
    per_line = max((LINE_WIDTH - margin) // (width + 1), 1)
    for start in range(0, len(names), per_line):
        cells = (name + " " * (width - _columns(name)) for name in names[start : start + per_line])
        yield " ".join([f"[{start + 1}]".rjust(margin), *cells])


def matrix_lines(columns: Mapping[str, Sequence[float]], digits: int) -> Iterator[str]:
    """`print` of a matrix whose rows are named 1, 2, 3 …"""
    texts = [[name, *format_numbers(values, digits)] for name, values in columns.items()]
    widths = [max(map(len, column)) for column in texts]
    margin = len(str(len(texts[0]) - 1))
    for number, row in enumerate(zip(*texts, strict=True)):
        yield " ".join([str(number or "").ljust(margin), *map(str.rjust, row, widths)])
