from itertools import product
from random import Random

import pytest

from vectorrally import InputError
from vectorrally._verifier.refutation.lrat import check_refutation

SQUARE = [(1, 2), (1, -2), (-1, 2), (-1, -2)]


def check(text, formula=SQUARE):
    check_refutation(formula, text.encode().splitlines())


def test_a_refutation_is_accepted():
    assert check("5 1 0 1 2 0\n\n5 d 1 2 0\n6 0 5 3 4 0\n") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends without the empty clause"),
        ("5 1 0 1 2 0", "ends without the empty clause"),
        ("5 1 0 1 2 0\n6 0 5 3 4", "line 2"),
        ("5 0 0", "without a conflict"),
        ("5 0 1 2 3 4 0", "clause 1 forces nothing"),
        ("5 1 0 5 0", "there is no clause 5"),
        ("5 1 0 1 2 0\n5 d 3 0\n6 0 5 3 4 0", "there is no clause 3"),
        ("5 3 0 -1 0", "there is no clause -1"),
        ("5 one 0 1 2 0", "not LRAT"),
        ("5", "not LRAT"),
    ],
)
def test_a_faulty_one_is_rejected(text, cause):
    with pytest.raises(InputError, match=cause):
        check(text)


def test_no_step_is_accepted_that_does_not_follow():
    rng, accepted = Random(0), 0
    for _ in range(3000):
        formula = [tuple(rng.choices([-3, -2, -1, 1, 2, 3], k=rng.randint(1, 2))) for _ in range(4)]
        hints = " ".join(map(str, rng.choices(range(1, 6), k=3)))
        try:
            check(f"5 {rng.choice([-1, 2])} 0 {rng.randint(1, 4)} 3 0\n6 0 {hints} 0", formula)
        except InputError:
            continue
        accepted += 1
        models = product((1, -1), (2, -2), (3, -3))
        assert not any(all(set(clause) & set(model) for clause in formula) for model in models)
    assert accepted > 10
