"""Files for other tools: the formula for one bound, or the whole transition system."""

from vectorrally._export.bounded import KINDS as KINDS
from vectorrally._export.bounded import formula_text as formula_text
