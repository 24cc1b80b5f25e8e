"""Expressions over a row's cells. They are walked, never executed, and can reach nothing but the row."""

import ast
import json
import operator
import re
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from functools import partial
from typing import Any

from simpleeval import SimpleEval

from shared.datasets.dates import NUMERIC
from shared.errors import BadInput

MAX_CHARACTERS = 1000
# Emax keeps a power from filling memory with digits.
ARITHMETIC = Context(prec=28, rounding=ROUND_HALF_UP, Emax=300, Emin=-300)
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?")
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
LOGIC = (ast.And, ast.Or, ast.Not, ast.Eq, ast.NotEq, ast.In, ast.NotIn)
ALLOWED = (*SUMS, *ORDERS, *OTHERS, *LOGIC, ast.Constant, ast.Tuple, ast.List)
TRUTHS = {"true": True, "false": False, "": False}


class Numeral(str):
    """A number spelled with a decimal point and no groups, whatever the source's spelling."""

    __slots__ = ()


def as_text(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else str(value)


class Expression:
    """Cells are text. Arithmetic reads them as exact decimals, and gives an empty cell where one is empty."""

    def __init__(self, source: str) -> None:
        self.comma = False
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
            "contains": lambda text, part: as_text(part) != "" and as_text(part) in as_text(text),
            "first": lambda *values: next(filter(as_text, values), None),
        }
        operators: dict[type, Callable[..., Any]] = {
            **{node: partial(self._calculate, work) for node, work in SUMS.items()},
            **{node: partial(self._order, work) for node, work in ORDERS.items()},
            ast.Eq: self._equal,
            ast.NotEq: lambda left, right: not self._equal(left, right),
            ast.Not: lambda value: not _truth(value),
            ast.In: self._among,
            ast.NotIn: lambda value, listed: not self._among(value, listed),
        }
        self.walker = SimpleEval(operators, functions, lambda node: self.row[node.id])
        walk = partial(self.walker.eval, "")
        self.walker.nodes |= {
            ast.IfExp: lambda node: walk(node.body if _truth(walk(node.test)) else node.orelse),
            ast.BoolOp: lambda node: (all if type(node.op) is ast.And else any)(map(_truth, map(walk, node.values))),
        }
        self.walker.nodes[ast.Tuple] = self.walker.nodes[ast.List] = lambda node: list(map(walk, node.elts))
        self.tree = _parse(source)
        self.fields = _fields_read(self.tree, source, set(functions))

    def __call__(self, row: Mapping[str, str], decimal_comma: bool = False) -> str:
        """Raises ValueError where this row has no answer. `decimal_comma` is for text that is no Numeral."""
        self.row, self.comma = row, decimal_comma
        try:
            with localcontext(ARITHMETIC):
                value = self.walker.eval("", self.tree.body)
        except ZeroDivisionError:
            raise ValueError("division by zero") from None
        except DecimalException:
            raise ValueError("the result is undefined or too large") from None
        except TypeError:
            raise ValueError("a function was given the wrong arguments") from None
        return Numeral(as_text(value)) if type(value) in (int, float, Decimal, Numeral) else as_text(value)

    def _number(self, value: object) -> Decimal | None:
        if value is None or value == "":
            return None
        if not isinstance(value, str):
            return Decimal(int(value) if isinstance(value, int) else str(value))
        text = value.translate(SWAP_MARKS) if self.comma and not isinstance(value, Numeral) else value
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
            if not (type(left) is str and type(right) is str):
                raise
        if date := next(filter(NUMERIC.match, (left, right)), None):
            raise ValueError(f"{date[:40]!r} is not read as a date; give `date_order`, or write it as 2024-12-31")
        return work(left, right) if left and right else None

    def _equal(self, left: object, right: object) -> bool:
        kinds = {type(left), type(right)}
        if kinds & {int, float, Decimal} or kinds == {Numeral}:
            return self._number(left) == self._number(right)
        return as_text(left) == as_text(right)

    def _among(self, value: object, listed: list[object]) -> bool:
        return any(self._equal(value, item) for item in listed)


def _truth(value: object) -> bool:
    if (truth := TRUTHS.get(as_text(value).strip().lower())) is None:
        raise ValueError(f"{as_text(value)[:40]!r} is neither true nor false; compare it, or use first(a, b)")
    return truth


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
    comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
    pairs = (pair for node in comparisons for pair in zip(node.ops, node.comparators, strict=True))
    lists = {node for node in ast.walk(tree) if isinstance(node, ast.Tuple | ast.List)}
    if lists != {right for test, right in pairs if isinstance(test, ast.In | ast.NotIn)}:
        raise BadInput(
            f"In the expression {source!r}, `in` and a list go together, as in `a in [9, 11]`."
            " contains(text, part) looks inside text."
        )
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
