"""How an option is declared: as a dataclass field, made by `Option(...).field()`."""

import dataclasses
import inspect
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from typing import Any, NamedTuple, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal

P = ParamSpec("P")
R = TypeVar("R")
LARGEST_WHOLE = 2**53 - 1  # that a browser holds exactly


class Range(NamedTuple):
    """The bounds of a numeric option, both included."""

    least: float
    most: float = math.inf


@dataclass(frozen=True, eq=False)
class Option:
    """What an option takes, how it is spelled and when it applies."""

    help: str
    range: Range | None = None
    _: KW_ONLY
    choices: tuple[str, ...] = ()
    step: float = 0.01  # of a number widget; `declared` makes it 1 for a whole number
    metavar: str | None = None  # how `--help` shows the value

    needs_classes: bool = False
    # Other options, of which one must have that value. None stands for any value.
    needs: Mapping[str, str | None] = dataclasses.field(default_factory=dict)
    methods: tuple[str, ...] = ()  # the pruning methods that it belongs to
    of_pruning: bool = False  # it belongs to pruning or evaluation, whatever the method
    changes_splits: bool = False  # forced splits lapse when it changes
    of_table: bool = False  # its value means something only for one table
    private: bool = False  # its text could show a table's contents

    # `declared` takes these from the field.
    name: str = ""
    kind: type = str  # the first of its types, such as int or Mapping
    default: Any = None

    def field(self, default: Any = None) -> Any:
        """The dataclass field that declares it."""
        return dataclasses.field(default=default, metadata={"option": self})

    def accept(self, value: Any) -> Any:
        """Validate a value, and convert it to a plain number or tuple."""
        if self.choices and not (isinstance(value, str) and value in self.choices):
            raise Refusal("option.choice", name=self.name, value=value, known=self.choices)
        if self.range:
            return self._accept_number(value, self.range)
        return tuple(value) if isinstance(value, list) else value

    def _accept_number(self, value: Any, allowed: Range) -> float:
        least, most = allowed
        whole = self.kind is int
        largest = LARGEST_WHOLE if whole else sys.float_info.max
        is_number = isinstance(value, Integral if whole else Real)
        if is_number:
            if most == math.inf and largest < value <= sys.maxsize:
                return largest  # which is as good as no limit
            if largest < value < math.inf:
                raise Refusal("option.too_large", name=self.name, most=min(most, largest))
            if least <= value <= min(most, largest):
                return int(value) if whole else float(value)
        key = "option.whole" if whole else "option.number"
        if most < math.inf:
            key = "option.between"
        raise Refusal(key, name=self.name, value=value, least=least, most=most)

    def read(self, text: str) -> Any:
        """Parse and validate the value's text in a link."""
        if self.kind is bool:
            if text not in ("true", "false"):
                raise Refusal("option.choice", name=self.name, value=text, known=["true", "false"])
            return text == "true"
        try:
            value = self.kind(text) if self.range else text
        except ValueError:
            value = text  # which is refused as not a number
        return self.accept(value)

    def write(self, value: Any, data: Dataset) -> str:
        """The exact text for a link, which is the same in every language."""
        return str(value).lower() if self.kind is bool else str(value)

    def saved(self, value: Any, data: Dataset) -> object:
        """What a saved tree's settings hold, or None for nothing."""
        return value

    def check(self, value: Any, data: Dataset) -> None:
        """Refuse a value that names columns, classes or rows which this table lacks."""
        self.write(value, data)


def declared(options: type) -> dict[str, Option]:
    """The options of a dataclass, in the order of its fields."""
    found = {}
    for field in dataclasses.fields(options):
        option, types = field.metadata["option"], get_args(field.type)
        first = types[0] if type(None) in types else field.type
        kind = get_origin(first) or first
        step = 1 if kind is int else option.step
        found[field.name] = replace(
            option, name=field.name, kind=kind, default=field.default, step=step
        )
    return found


def with_signature(arguments: Callable[P, object]) -> Callable[[Callable[..., R]], Callable[P, R]]:
    """Show a dataclass's fields as a function's parameters, to `help`, editors and mypy."""
    types = get_type_hints(arguments)
    parameters = [
        parameter.replace(annotation=types[name])
        for name, parameter in inspect.signature(arguments).parameters.items()
    ]

    def decorate(function: Callable[..., R]) -> Callable[P, R]:
        signature = inspect.signature(function).replace(parameters=parameters)
        function.__signature__ = signature  # type: ignore[attr-defined]
        return function

    return decorate
