"""Expressions over a row's cells. They are walked, never executed, and can reach nothing but the row."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from functools import partial
from typing import Any

from simpleeval import SimpleEval

from shared.errors import BadInput

MAX_CHARACTERS = 1000
# Emax keeps a power from filling memory with digits.
ARITHMETIC = Context(prec=28, rounding=ROUND_HALF_UP, Emax=300, Emin=-300)
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")
SWAP_MARKS = str.maketrans(",.", ".,")
SUMS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
OTHERS = (ast.Expression, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.Name, ast.Load)
ALLOWED = (*SUMS, *ORDERS, *OTHERS, ast.Constant, ast.And, ast.Or, ast.Not, ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


class Expression:
    """Cells are text. Arithmetic reads them as exact decimals, and gives an empty cell where one is empty."""

    def __init__(self, source: str, decimal_comma: bool = False) -> None:
        self.comma = decimal_comma
        self.row: Mapping[str, str] = {}
        functions: dict[str, Callable[..., Any]] = {
            "field": lambda name: self.row[name],
            "number": self._number,
            "round": partial(self._calculate, lambda x, places=0: x.quantize(Decimal(10) ** -places)),
            "abs": partial(self._calculate, abs),
            "min": partial(self._calculate, min),
            "max": partial(self._calculate, max),
            "concat": lambda *parts: "".join(map(as_text, parts)),
            "lower": lambda text: as_text(text).lower(),
            "upper": lambda text: as_text(text).upper(),
            "length": lambda text: len(as_text(text)),
            "part": lambda text, start, end: as_text(text)[int(start) : int(end)],
            "remove": lambda text, unwanted: as_text(text).replace(unwanted, ""),
        }
        operators: dict[type, Callable[..., Any]] = {
            **{node: partial(self._calculate, work) for node, work in SUMS.items()},
            **{node: partial(self._order, work) for node, work in ORDERS.items()},
            ast.Eq: self._equal,
            ast.NotEq: lambda left, right: not self._equal(left, right),
            ast.Not: operator.not_,
            ast.In: lambda part, whole: as_text(part) in as_text(whole),
            ast.NotIn: lambda part, whole: as_text(part) not in as_text(whole),
        }
        self.walker = SimpleEval(operators, functions, lambda node: self.row[node.id])
        self.tree = _parse(source)
        self.fields = _fields_read(self.tree, source, set(functions))

    def __call__(self, row: Mapping[str, str]) -> str:
        """Raises ValueError where this row has no answer."""
        self.row = row
        try:
            with localcontext(ARITHMETIC):
                value = self.walker.eval("", self.tree.body)
        except ZeroDivisionError:
            raise ValueError("division by zero") from None
        except DecimalException:
            raise ValueError("the result is undefined or too large") from None
        except TypeError:
            raise ValueError("a function was given the wrong arguments") from None
        return (
            as_text(value).translate(SWAP_MARKS) if self.comma and type(value) in (Decimal, float) else as_text(value)
        )

    def _number(self, value: object) -> Decimal | None:
        if value is None or value == "":
            return None
        if not isinstance(value, str):
            return Decimal(int(value) if isinstance(value, int) else str(value))
        text = value.translate(SWAP_MARKS) if self.comma else value
        if not NUMBER.fullmatch(text.strip()):
            hint = " with the recipe's `decimal_mark`" * bool(re.fullmatch(r"[\d.,+-]+", value))
            raise ValueError(f"{value[:40]!r} is not a number{hint}")
        return Decimal(text)

    def _calculate(self, work: Callable[..., object], *values: object) -> object:
        numbers = [self._number(value) for value in values]
        return None if None in numbers else work(*numbers)

    def _order(self, work: Callable[[Any, Any], bool], left: object, right: object) -> object:
        """Text that is no number, such as an ISO date, is ordered as text."""
        try:
            return self._calculate(work, left, right)
        except ValueError:
            if isinstance(left, str) and isinstance(right, str):
                return work(left, right)
            raise

    def _equal(self, left: object, right: object) -> bool:
        if any(type(side) in (int, float, Decimal) for side in (left, right)):
            return self._number(left) == self._number(right)
        return as_text(left) == as_text(right)


def _parse(source: str) -> ast.Expression:
    if len(source) > MAX_CHARACTERS:
        raise BadInput(f"An expression is longer than {MAX_CHARACTERS:,} characters; put it in recipe.py.")
    try:
        tree = ast.parse(source.strip(), mode="eval")
    except SyntaxError as error:
        raise BadInput(f"The expression {source!r} cannot be read: {error.msg}.") from None
    for node in ast.walk(tree):
        if not isinstance(node, ALLOWED):
            raise BadInput(f"The expression {source!r} uses {type(node).__name__}, which is not allowed.")
    return tree


def _fields_read(tree: ast.Expression, source: str, functions: set[str]) -> set[str]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and all(node is not c.func for c in calls)
    }
    for call in calls:
        match call:
            case ast.Call(ast.Name("field"), [ast.Constant(str(name))]):
                names.add(name)
            case ast.Call(ast.Name(name)) if name in functions - {"field"}:
                pass
            case _:
                known = ", ".join(sorted(functions - {"field"}))
                raise BadInput(f'The expression {source!r} can call only {known} and field("a name").')
    return names
