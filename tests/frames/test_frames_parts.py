from dataclasses import asdict

import pytest

from models.seq2seq import Generated
from tools.frames import techniques
from tools.frames.implications import Gist, Implications
from tools.frames.passage import PASSAGE_WORDS, passages
from tools.frames.precedents import Precedents
from tools.frames.support import Entailment

POST = "Mayor Lopez has banned dogs from all 12 parks"


class Scripted:
    def __init__(self, intents, reactions):
        self.outputs = {"implies": intents, "feel": [said(each) for each in reactions]}

    def search(self, sources, prefixes, *options):
        return [self.outputs[prefix] for prefix in prefixes]


def said(text, finished=True, log_probability=-0.2):
    return Generated(text, log_probability, finished)


@pytest.fixture(scope="module")
def inferred(services):
    precedents, entailment = Precedents(services.embedder), Entailment(services.settings.cache)

    def infer(*intents, post=POST, rebuts=False, reactions=("angry may complain",)):
        implications = Implications(Scripted(intents, reactions), precedents, entailment)
        return asdict(implications.infer([Gist(passages(post)[0], rebuts)], ["politics"])[0])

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
    assert inferred(said("pets are welcome in parks"))["writer_intent"] == []


def test_a_guess_needs_confidence_and_a_rebuttal_gets_none(inferred):
    guess = "the mayor is unpopular"
    assert inferred(said(guess))["writer_intent"] == [guess]
    assert not inferred(said(guess, log_probability=-1))["writer_intent"]
    assert not inferred(said(guess), rebuts=True)["writer_intent"]


def test_t5_never_characterises_a_group(inferred):
    post = "Synagogue attacked as Jewish families gathered for prayer"
    swapped, safe = (
        said("the synagogue is a danger to Jewish families"),
        said("people were in danger"),
    )
    assert inferred(swapped, post=post)["writer_intent"] == []
    assert inferred(swapped, safe, post=post)["writer_intent"] == [safe.text]


def test_the_action_suits_the_feeling(inferred):
    found = inferred(reactions=["sad", "sad may share the good news", "sad may follow the news"])
    assert found["reader_perception"] + found["reader_action"] == ["feel sad", "follow the news"]


def test_passages_cover_a_long_post_and_point_into_it():
    post = "🚨 " + " ".join(f"Word{number}" for number in range(130)) + " https://example.org"
    parts = passages(post)
    assert max(len(part.words) for part in parts) <= PASSAGE_WORDS
    assert [word for part in parts for word in part.written_words] == post.split()[1:-1]


def test_shouting_is_lowered_and_names_are_kept():
    assert passages("URGENT: NASA warns Texas")[0].spoken == "urgent: NASA warns Texas"
    assert passages("THE END IS NEAR")[0].spoken == "the end is near"


def test_only_sure_clauses_are_marked():
    post = "🚨 It KILLS kids 🚨 Share this. Maybe they knew it all and never told anyone else"
    likely = [{"fear": 0.9}, {"share_plea": 0.95}, {"conspiracy": 0.4}, {"none": 0.9}]
    found = techniques.surest(post, techniques.spans(passages(post)[0], likely))
    assert [(each.name, each.words) for each in found] == [
        ("appeal to fear", "It KILLS kids"),
        ("plea to share", "Share this"),
    ]


def test_a_run_without_punctuation_is_cut_into_quotable_clauses():
    assert [len(clause) for clause in passages("word " * 50)[0].clauses] == [20, 20, 10]
