"""No line may leave public_api.txt: each is something that users' code may rest on."""

import pytest

from tests.public_api import facts, pinned, signature_facts


def test_every_promise_still_holds(normaliser):
    assert pinned()
    assert not sorted(pinned() - facts())


@pytest.mark.parametrize(
    ("later", "is_kept"),
    [
        (lambda text, top=1, more=None, *, species=None, other=0: None, True),
        (lambda text, top=1: None, False),
        (lambda words, top=1, *, species=None: None, False),
        (lambda text, top=2, *, species=None: None, False),
        (lambda text, more=None, top=1, *, species=None: None, False),
        (lambda text, top=1, *, species=None, needed: None, False),
    ],
    ids=["added", "removed", "renamed", "other default", "moved", "newly required"],
)
def test_additions_pass_and_changes_fail(later, is_kept):
    earlier = set(signature_facts("query", lambda text, top=1, *, species=None: None))
    assert (earlier <= set(signature_facts("query", later))) == is_kept
