"""The piecewise polynomial that answers a question with symbolic parameters."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray

from ..base.containers import is_container
from ..base.errors import InputError, LimitError, UndecidedError, shorten, within_limit
from ..base.exact import Exact, answer
from ..base.expressions import read_scalar
from ..base.limits import MAX_FORMULA_POWER
from ..base.numbers import read_integer
from ..base.shown import Tabular
from ..model.substitution import free_symbols
from . import in_sympy
from .algebra import Constant, Operation, combine
from .at_point import AtPoint
from .cancelling import cancelled
from .cell_by_cell import is_quick, only_piece
from .clause import joined
from .derivative import Derivative
from .domain import Domain, domain
from .equality import is_zero, written_alike
from .grounds import Grounds
from .in_floats import InFloats
from .leader_formulas import LeaderValue
from .listing import Listing
from .none_greater import piece_holding
from .origin import Computed, Differentiated, Given, Origin, Restricted
from .piece import Piece
from .point_arguments import read_order, read_point
from .same_domain import same_domain, same_kinds
from .trees import Point, Substitution, Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..display.entries import Cell
    from ..display.table import Table

Operand: TypeAlias = "Formula | int | Fraction | str | sympy.Expr"


class Formula(Tabular):
    """A piecewise polynomial, right at every point of its domain, walls and edges included.

    Where the conditions of several pieces hold, their polynomials agree. Iterate for the pieces.

    >>> import exactbandit as eb
    >>> w = eb.value(eb.Feldman(prior="1/2"), eb.myopic, 3, eb.at_least(2))
    >>> len(w), w(alpha="7/10", beta="2/5")
    (2, 311/500)
    >>> sorted(str(piece.condition) for piece in w)
    ['alpha + beta <= 1', 'alpha + beta >= 1']
    """

    __array_ufunc__ = None  # so that NumPy's numbers leave arithmetic to us
    _iterable = False  # so that sympy takes it for one expression, and not for a list of pieces

    def __init__(self, tree: Tree, where: Domain, origin: Origin, grounds: Grounds | None = None) -> None:
        self.tree, self.where, self.origin, self._grounds = tree, where, origin, grounds or Grounds()

    def __reduce__(self) -> tuple[object, ...]:
        return Formula, (self.tree, self.where, self.origin, self._grounds)

    def __deepcopy__(self, memo: object) -> Formula:
        return Formula(self.tree, self.where, self.origin, self._grounds)  # none of these ever changes

    @property
    def symbols(self) -> tuple[sympy.Symbol, ...]:
        return self.where.symbols

    @property
    def domain(self) -> sympy.Basic:
        """The condition on the symbols under which the formula has a value."""
        return joined(sympy.And, [condition.relational() for condition in self.where.conditions])

    @property
    def grounds(self) -> str:
        """For an optimal value, what shows that it is one."""
        return self._grounds.equation or self._grounds.reason

    @property
    def reason(self) -> str:
        """The grounds without the letter W, for a report in which W is the value of some other strategy."""
        return self._grounds.reason

    # Pieces

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.tree, self.where)

    @cached_property
    def all_pieces(self) -> list[Piece] | None:
        only = only_piece(self.tree, self.listing)
        pieces = [only] if only else self.listing.of(self.tree)
        for piece in pieces or ():
            piece.domain = self.where
        return pieces

    def quick_pieces(self) -> list[Piece] | None:
        """The pieces, if they take no time to find."""
        return self.all_pieces if "all_pieces" in vars(self) or is_quick(self.tree) else None

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self._listed())

    def _listed(self) -> list[Piece]:
        if self.all_pieces is None:
            raise LimitError(
                "formula: has too many pieces to list; it can still be called, plotted, substituted in and sympified"
            )
        return self.all_pieces

    def __iter__(self) -> Iterator[Piece]:
        return iter(self._listed())

    def __len__(self) -> int:
        return len(self._listed())

    def __getitem__(self, index: int) -> Piece:
        return self._listed()[index]

    def piece_at(self, *values: object, **named: object) -> Piece:
        """A piece whose condition holds at a point, given as for `subs`."""
        point = read_point(self.where, values, named)
        missing = self.where.substituted(Substitution(point)).parameters
        if missing:
            raise InputError(f"values: a number is needed for {', '.join(sorted(map(str, missing)))}")
        pieces = self._listed()
        place: int = piece_holding(pieces, AtPoint(self.tree.scalars(), point))
        if place < 0:
            raise InputError("values: the point is on a wall, where no piece of this formula holds")
        return pieces[place]

    def piece_index(self, *arrays: ArrayLike) -> NDArray[np.int64]:
        """Which piece holds at each point, in floats, and -1 outside the domain. Arguments follow `symbols`."""
        return self.numpy().index(self._listed(), *arrays)

    # Values

    def subs(self, *values: object, **named: object) -> Formula | Exact | sympy.Expr:
        """Substitute for symbols, all at once: a dict, a symbol and its value, or keywords.

        A symbol is known by its name. Once the parameters are all numbers the result is the value, and until then
        a formula. A point outside the domain is refused.
        """
        point = read_point(self.where, values, named)
        put = Substitution(point)
        left = self.where.substituted(put)
        # On Feldman's bandit no region depends on a utility's symbols, so those may stay.
        settled = (isinstance(tree, Operation | LeaderValue) or not tree.branches for tree in self.tree.subtrees())
        if left.symbols and (left.parameters or not all(settled)):
            return Formula(put.tree(self.tree), left, Restricted(self.origin, point), self._grounds)
        ring = AtPoint(self.tree.scalars(), point)
        return answer(ring.scalar(ring(self.tree)))

    def __call__(self, *values: object, **named: object) -> Exact | sympy.Expr | NDArray[np.float64]:
        """The value at a point, with an argument for each of `symbols`, in order or by name.

        It is exact, unless some argument is an array: then it is that of `numpy()`.
        """
        if any(is_container(value) and getattr(value, "ndim", 1) for value in (*values, *named.values())):
            return self.numpy()(*values, **named)
        if len(values) + len(named) != len(self.symbols):
            raise InputError(f"arguments: expected one for each of {self.symbols}; subs takes fewer")
        return self.subs(list(zip(self.symbols, values, strict=False)), **named)

    def numpy(self) -> InFloats:
        """A function in floats, of an array for each of `symbols`. It gives nan outside the domain."""
        return InFloats(self.tree, self.where)

    def diff(self, *symbols: sympy.Symbol | str | int) -> Formula:
        """The derivative in each symbol in turn. A number after a symbol repeats it, as in sympy.

        On a wall it has a value only if the pieces that meet there have the same value and slope.
        """
        order = read_order(self.where, symbols)
        within_limit("order", len(order), MAX_FORMULA_POWER, "a derivative")
        tree, origin = self.tree, self.origin
        for symbol in order:
            tree, origin = Derivative(tree, self.where, symbol, {}), Differentiated(origin, symbol)
        return Formula(tree, self.where, origin)

    def plot(self, *, ax: Axes | None = None, **values: object) -> Axes:
        """A curve in one symbol, or filled contours in two. A keyword fixes a symbol, or gives it a (low, high)."""
        from ..display.formula_plot import plot

        return plot(self, ax, values)

    # Arithmetic

    def _renamed(self, point: Point) -> Formula:
        if not point:
            return self
        put = Substitution(point)
        return Formula(put.tree(self.tree), self.where.substituted(put), self.origin, self._grounds)

    def _matched(self, other: Operand) -> tuple[Formula, Formula]:
        """Both as formulas, in which symbols of one name are one symbol."""
        if not isinstance(other, Formula):
            scalar = read_scalar(other, "operand")
            other = Formula(Constant(scalar), domain(free_symbols([scalar]), (), ()), Given(scalar))
        # A sign that is assumed of a symbol becomes a condition on its namesake. Being an integer could not.
        pairs = self.where.namesakes(other.symbols).items()
        ours = self._renamed({own: theirs for theirs, own in pairs if theirs in other.where.kinds})
        return ours, other._renamed(ours.where.namesakes(other.symbols))

    def _combined(self, sign: str, other: Operand, reflected: bool = False) -> Formula:
        ours, theirs = self._matched(other)
        left, right = (theirs, ours) if reflected else (ours, theirs)
        if sign == "/" and not right.tree.branches and right.listing.ring(right.tree) == 0:
            raise ZeroDivisionError("division of a formula by zero")
        tree = cancelled(combine(sign, left.tree, right.tree))
        return Formula(tree, ours.where & theirs.where, Computed(sign, left.origin, right.origin))

    def __add__(self, other: Operand) -> Formula:
        return self._combined("+", other)

    def __radd__(self, other: Operand) -> Formula:
        return self if isinstance(other, int) and other == 0 else self._combined("+", other, reflected=True)

    def __sub__(self, other: Operand) -> Formula:
        return self._combined("-", other)

    def __rsub__(self, other: Operand) -> Formula:
        return self._combined("-", other, reflected=True)

    def __mul__(self, other: Operand) -> Formula:
        return self._combined("*", other)

    def __rmul__(self, other: Operand) -> Formula:
        return self._combined("*", other, reflected=True)

    def __truediv__(self, other: Operand) -> Formula:
        return self._combined("/", other)

    def __rtruediv__(self, other: Operand) -> Formula:
        return self._combined("/", other, reflected=True)

    def __neg__(self) -> Formula:
        return -1 * self

    def __pow__(self, exponent: int) -> Formula:
        power = read_integer(exponent, "exponent", minimum=1)
        within_limit("exponent", power, MAX_FORMULA_POWER, "a formula")
        tree = reduce(lambda product, factor: combine("*", product, factor), [self.tree] * power)
        return Formula(tree, self.where, Computed("^", self.origin, Given(Fraction(power))))

    def __eq__(self, other: object) -> bool:
        """Whether they are the same function. ``UndecidedError`` if neither that nor the opposite can be proved.

        Two formulas must have the same domain too. A number or an expression is compared on this one's domain.
        """
        if not isinstance(other, Formula | int | float | Fraction | sympy.Expr):
            return NotImplemented
        if isinstance(other, sympy.Expr) and other.has(sympy.Piecewise, sympy.Max) and self._sympy_() == other:
            return True
        ours, theirs = self._matched(other)
        same: bool | None = True
        if isinstance(other, Formula):
            same = same_kinds(self.where, other.where) and same_domain(ours.where, theirs.where)
        if same is False:
            return False
        difference = ours - theirs
        zero = written_alike(ours.tree, theirs.tree) or is_zero(difference.tree, difference.listing)
        if zero is False or (zero and same):
            return zero
        what = "their domains are the same" if zero else "they are the same function"
        raise UndecidedError(
            f"no point was found at which the two formulas differ, nor a proof that {what}; "
            "for V and W of one problem, ask prove or where_optimal"
        )

    def __bool__(self) -> bool:
        """As for a number: whether it is not zero everywhere."""
        return self != 0

    # Other forms

    def _sympy_(self) -> sympy.Expr:
        return in_sympy.guarded(in_sympy.shortest(self.tree, self.listing, self.quick_pieces), self.where.guards)

    def _latex(self, printer: Any) -> str:
        return str(printer.doprint(self._sympy_()))

    def text(self) -> str:
        """One line in sympy's syntax, with ^ for powers."""
        from ..display.formula_text import syntax

        return syntax(self._sympy_())

    def notes(self) -> list[Cell]:
        """Sentences that say what the formula is: its problem, and its domain."""
        from ..display.formula_notes import notes

        return notes(self.origin, self.where, self.reason)

    def json(self) -> dict[str, object]:
        """The formula for `json.dumps`, with its symbols, its domain and its notes."""
        from ..display.formula_text import as_json

        return as_json(self)

    def table(self) -> Table:
        """Every piece, as a table."""
        from ..display.formula_tables import table

        return table(self, in_sympy.writable(self._listed()))

    def latex(
        self,
        standalone: bool = False,
        caption: Cell = None,
        label: str | None = None,
        *,
        bare: bool = False,
        decimals: int | None = None,
        unicode: bool = False,
        form: Literal["table", "cases", "inline"] = "table",
    ) -> str:
        """The table of pieces in LaTeX, or with ``form`` a displayed equation by "cases", or "inline" in a sentence."""
        if form == "table":
            return super().latex(standalone, caption, label, bare=bare, decimals=decimals, unicode=unicode)
        if form not in ("cases", "inline"):
            raise InputError(f"form: must be 'table', 'cases' or 'inline', got {shorten(repr(form))}")
        if caption is not None or decimals is not None or (form == "inline" and label is not None):
            raise InputError(f"form: {form!r} takes no caption and no decimals, and only 'cases' takes a label")
        from ..display.formula_tables import equation

        return equation(self, form, label, bare, standalone, unicode)

    def inline(self) -> Cell:
        """The formula as a cell of a table. One with many pieces is summarised."""
        from ..display.formula_tables import inline

        return inline(self)

    def preview(self) -> Table:
        from ..display.formula_tables import preview

        return preview(self)

    def __str__(self) -> str:
        from ..display.formula_text import lines

        return lines(self)

    def __repr__(self) -> str:
        from ..display.formula_text import glance

        return glance(self)
