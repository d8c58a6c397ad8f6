"""A spreadsheet's names for its cells, such as B7. Rows and columns count from 1."""

from string import ascii_uppercase


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column > 0:
        column, last = divmod(column - 1, 26)
        letters = ascii_uppercase[last] + letters
    return f"{letters}{row}"
