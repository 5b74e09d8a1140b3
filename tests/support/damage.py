"""Files with a few random slips in them, for the readers' property tests."""

import random

from vectorrally import InputError


def damaged(whole, scraps, copies, seed):
    """The whole file, and then copies in which scraps are inserted or written over it."""
    rng = random.Random(seed)
    yield whole
    for _ in range(copies):
        content = whole
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(content) + 1)
            rest = content[place + rng.choice((0, 1, 1, 5)) :]
            content = content[:place] + rng.choice(scraps) + rest
        yield content


def outcomes(read, files):
    """Whether reading them gave a course, an error of one short line, or each at times."""
    found, messages = set(), []
    for content in files:
        try:
            read(content)
            found.add("course")
        except InputError as error:
            found.add("error")
            messages.append(str(error))
    assert [text for text in messages if len(text) > 600 or not text.isprintable()] == []
    return found
