import numpy as np
import pytest

from models.seq2seq import Generated
from tools.frames import techniques
from tools.frames.implications import Gist, Implications
from tools.frames.passage import PASSAGE_WORDS, passages

POST = "Mayor Lopez has banned dogs from all 12 parks"


class Scripted:
    def __init__(self, *intents):
        self.intents = list(intents)

    def search(self, sources, prefixes, **options):
        return [self.intents, [said("angry")], [said("complain")]]


def said(text, finished=True):
    return Generated(text, -1.0, finished)


@pytest.fixture
def inferred(services):
    def infer(*intents, post=POST, rebuts=False):
        implications = Implications(Scripted(*intents), services.embedder, services.judge)
        return implications.infer([Gist(passages(post)[0], rebuts)], ["politics"])[0]

    return infer


@pytest.mark.parametrize(
    "bad",
    [
        said("Biden dislikes pets"),
        said("40 parks are closed"),
        said("pets are pets"),
        said("officials are going to", finished=False),
        said("officials dislike _"),
    ],
)
def test_an_invented_or_broken_phrase_is_never_shown(inferred, bad):
    assert inferred(bad, said("Lopez dislikes pets."))["writer_intent"] == ["Lopez dislikes pets"]
    assert inferred(bad) == {
        "writer_intent": [],
        "reader_perception": ["feel angry"],
        "reader_action": ["complain"],
    }


def test_an_implication_is_preferred_to_a_copy(inferred):
    found = inferred(said("Lopez has banned dogs"), said("dogs are not allowed in parks"))
    assert found["writer_intent"] == ["dogs are not allowed in parks"]


def test_an_intent_that_the_post_denies_is_dropped(inferred):
    found = inferred(said("vaccines cause autism"), post="Vaccines do not cause autism")
    assert found["writer_intent"] == []


def test_a_rebuttal_gets_no_guess_at_its_intent(inferred):
    assert inferred(said("officials dislike pets"))["writer_intent"]
    assert not inferred(said("officials dislike pets"), rebuts=True)["writer_intent"]


def test_passages_cover_a_long_post_and_point_into_it():
    post = "🚨 " + " ".join(f"Word{number}" for number in range(130)) + " https://example.org"
    parts = passages(post)
    assert max(len(part.words) for part in parts) <= PASSAGE_WORDS
    assert [word for part in parts for word in part.written_words] == post.split()[1:-1]


def test_shouting_is_lowered_and_names_are_kept():
    assert passages("URGENT: NASA warns Texas")[0].spoken == "urgent: NASA warns Texas"
    assert passages("THE END IS NEAR")[0].spoken == "the end is near"


def test_spans_stop_at_a_sentence_and_need_confidence():
    post = "🚨 It KILLS kids! Share this. Maybe soon"
    labels = ["fear", "none", "share_plea"]
    fear, none, plea, unsure = [0.9, 0.1, 0], [0, 1, 0], [0, 0.05, 0.95], [0.4, 0.6, 0]
    probabilities = np.array([none, fear, fear, plea, plea, none, unsure])
    found = techniques.surest(post, techniques.spans(passages(post)[0], probabilities, labels))
    assert [(each.name, each.words) for each in found] == [
        ("appeal to fear", "KILLS kids"),
        ("plea to share", "Share this"),
    ]
