"""Bit-blasting: the word of gates that computes a term over Booleans and bit-vectors."""

from collections.abc import Sequence

from pysmt import operators

from vectorrally._core.gates import TRUE, Gates, Word
from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.terms import subterms


def can_blast(system: TransitionSystem) -> bool:
    """Whether the system has only Booleans and bit-vectors."""
    variables = [*system.states.values(), *system.inputs.values()]
    terms = subterms([*variables, *system.initial, *system.transition, *system.goal])
    sorts = set(map(system.environment.stc.get_type, terms))
    return all(sort.is_bool_type() or sort.is_bv_type() for sort in sorts)


def width_of(term: Term) -> int:
    """The bits of a symbol, a constant or a bit-vector term."""
    sort = term.get_type()
    return int(sort.width) if sort.is_bv_type() else 1


def blast(gates: Gates, terms: Sequence[Term], words: dict[Term, Word]) -> None:
    """Adds the word of every subterm to `words`, which must hold those of the symbols."""
    for term in subterms(terms, known=words):
        words[term] = _word(gates, term, [words[part] for part in term.args()])


def _word(gates: Gates, term: Term, parts: list[Word]) -> Word:
    match term.node_type():
        case operators.BOOL_CONSTANT | operators.BV_CONSTANT:
            value = term.constant_value()
            return [TRUE if value >> place & 1 else -TRUE for place in range(width_of(term))]
        case operators.NOT | operators.BV_NOT:
            return [-bit for bit in parts[0]]
        case operators.AND | operators.BV_AND:
            return [gates.all_of(bits) for bits in zip(*parts, strict=True)]
        case operators.OR | operators.BV_OR:
            return [gates.any_of(bits) for bits in zip(*parts, strict=True)]
        case operators.BV_XOR:
            return [gates.differ(*bits) for bits in zip(*parts, strict=True)]
        case operators.IMPLIES:
            return [gates.any_of([-parts[0][0], parts[1][0]])]
        case operators.ITE:
            return gates.select(parts[0][0], *parts[1:])

        case operators.IFF | operators.EQUALS | operators.BV_COMP:
            return [gates.equal(*parts)]
        case operators.BV_SLE:
            return [gates.at_most(*parts)]
        case operators.BV_SLT:
            return [-gates.at_most(*reversed(parts))]
        case operators.BV_ULE:
            return [gates.at_most_unsigned(*parts)]
        case operators.BV_ULT:
            return [-gates.at_most_unsigned(*reversed(parts))]

        case operators.BV_NEG:
            return gates.negate(parts[0])
        case operators.BV_ADD:
            return gates.add(parts[0], parts[1])
        case operators.BV_SUB:
            return gates.subtract(*parts)
        case operators.BV_MUL:
            return gates.multiply(*parts)
        case operators.BV_UDIV:
            return gates.divide_unsigned(*parts)[0]
        case operators.BV_UREM:
            return gates.divide_unsigned(*parts)[1]
        case operators.BV_SDIV:
            return gates.divide(*parts)[0]
        case operators.BV_SREM:
            return gates.divide(*parts)[1]

        case operators.BV_LSHL:
            return gates.shift_right(parts[0][::-1], parts[1])[::-1]
        case operators.BV_LSHR:
            return gates.shift_right(parts[0], parts[1])
        case operators.BV_ASHR:
            return gates.shift_right(parts[0], parts[1], fill=parts[0][-1])
        case operators.BV_ROL | operators.BV_ROR:
            turn = term.bv_rotation_step() if term.is_bv_ror() else -term.bv_rotation_step()
            return [*parts[0][turn:], *parts[0][:turn]]
        case operators.BV_ZEXT:
            return [*parts[0], *[-TRUE] * term.bv_extend_step()]
        case operators.BV_SEXT:
            return [*parts[0], *[parts[0][-1]] * term.bv_extend_step()]
        case operators.BV_CONCAT:
            return [*parts[1], *parts[0]]
        case operators.BV_EXTRACT:
            return parts[0][term.bv_extract_start() : term.bv_extract_end() + 1]
    raise NotImplementedError(f"no circuit for {operators.op_to_str(term.node_type())}")
