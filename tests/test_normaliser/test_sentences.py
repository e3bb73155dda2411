import pytest
from hypothesis import given
from hypothesis import strategies as st

from normaliser.documents import Passage
from normaliser.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text, [Passage(0, len(text), "body")])]


@pytest.mark.parametrize(
    "parts",
    [
        ["It grew in E. coli, e.g. in BL21.", "p53 rose (Fig. 2).", "mTOR fell."],
        ["Hard-wrapped\ntext stays whole.", "Was it 0.5?", "Yes."],
    ],
)
def test_breaks(parts):
    assert sentences(" ".join(parts)) == parts


@given(st.text("aB. \n?)é", max_size=40))
def test_only_white_space_is_lost(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
