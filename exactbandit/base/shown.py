"""Display for the objects that show themselves as a table."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..display.entries import Cell
    from ..display.table import Table


class Tabular(ABC):
    """Gives Jupyter, LaTeX and CSV output to a class that defines ``table``."""

    @abstractmethod
    def table(self) -> Table:
        """This object as a table."""

    def preview(self) -> Table:
        """What a notebook shows. A class whose whole table is slow to make gives a shorter one."""
        return self.table()

    def inline(self) -> Cell:
        """This object as a cell of another table."""
        return self.preview().inline()

    def latex(
        self,
        standalone: bool = False,
        caption: Cell = None,
        label: str | None = None,
        *,
        bare: bool = False,
        decimals: int | None = None,
        unicode: bool = False,
    ) -> str:
        """The table in LaTeX: a fragment, or with ``standalone`` a whole document. See ``Table.latex``."""
        return self.table().latex(standalone, caption, label, bare=bare, decimals=decimals, unicode=unicode)

    def csv(self) -> str:
        """The table as CSV text."""
        return self.table().csv()

    def _repr_html_(self) -> str:
        return self.preview()._repr_html_()

    def _repr_latex_(self) -> str | None:
        return self.preview()._repr_latex_()


class Report(Tabular):
    """An answer that also prints as its table."""

    def __repr__(self) -> str:
        return repr(self.table())

    def __str__(self) -> str:
        return str(self.table())
