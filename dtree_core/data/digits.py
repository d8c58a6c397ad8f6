"""Numbers as text that can be read back, and rounding. `explain.numbers` prints them for people."""


def exact_text(x: float) -> str:
    """The shortest text that reads back as x: `3`, `0.1` or `1e-07`."""
    return repr(float(x)).removesuffix(".0")


def round_significant(x: float, digits: int) -> float:
    return float(f"{x:.{digits}g}")
