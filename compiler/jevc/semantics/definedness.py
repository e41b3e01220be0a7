"""Where an expression has a value.

The proofs rule out a table with no arm and a zero divisor, but only within the ranges and the
assumptions. Users' own records need not keep to those, nor need another version of the policy.
"""

from jevc.ir.core import TRUE, Expression, Operation, all_of, any_of, apply, fold


def has_value(root: Expression) -> Expression:
    """The claim that it has one: mostly TRUE itself.

    A part that cannot change the result needs none: `x = 0 or y / x > 2` holds where x is 0.
    """
    return fold(root, {}, _claim)


def _claim(expression: Expression, claims: list[Expression]) -> Expression:
    if not isinstance(expression, Operation):
        return TRUE
    operands, whole = expression.operands, all_of(*claims)
    if expression.primitive == "given":
        return all_of(whole, operands[1])
    if whole is TRUE:
        return TRUE
    if expression.primitive in ("and", "or"):
        settling = operands if expression.primitive == "or" else [apply("not", part) for part in operands]
        return any_of(whole, *map(all_of, claims, settling))
    if expression.primitive == "if":
        return all_of(claims[0], apply("if", operands[0], claims[1], claims[2]))
    return whole
