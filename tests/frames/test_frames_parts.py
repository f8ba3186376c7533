import pytest

from models.seq2seq import Generated
from tools.frames import techniques
from tools.frames.implications import Implications, Subject
from tools.frames.messages import Message
from tools.frames.passage import PASSAGE_WORDS, passages
from tools.frames.reading import Reader, Reading

POST = "Mayor Lopez has banned dogs from all 12 parks"
GOOD = "dogs are not allowed in parks"
GENERAL = "people will have to adjust to new rules"


class Scripted:
    """Stands in for both T5 and the classifier of messages."""

    def __init__(self, intents, reactions, messages):
        self.outputs = {"implies": intents, "feel": [said(each) for each in reactions]}
        self.messages = messages

    def search(self, sources, prefixes, *options):
        return [self.outputs[prefix] for prefix in prefixes]

    def likeliest(self, reading, points):
        return self.messages


def said(text, finished=True):
    return Generated(text, -0.2, finished)


def message(intent=GENERAL, probability=0.2):
    return Message(probability, intent, "feel concerned", "check the rule")


@pytest.fixture(scope="module")
def inferred(services):
    def infer(*intents, post=POST, topic="politics", rebuts=False, reactions=(), messages=()):
        scripted = Scripted(intents, reactions, messages or [message()])
        subject = Subject(Reading(passages(post)[0], None), topic, rebuts)
        return Implications(scripted, scripted, services.judge).infer([subject])[0]

    return infer


@pytest.mark.parametrize(
    "bad",
    [
        said("Biden dislikes pets"),
        said("40 parks are closed"),
        said("pets are pets"),
        said("officials are going to", finished=False),
        said("officials dislike _"),
        said("Lopez has banned dogs"),
        said("pets are welcome in parks"),
        said("immigrants keep too many dogs"),
    ],
)
def test_an_invented_broken_copied_denied_or_prejudiced_phrase_is_never_shown(inferred, bad):
    assert inferred(bad, said(f"{GOOD}."), topic="covid").writer_intent == [GOOD]
    assert inferred(bad, topic="covid").writer_intent == [GENERAL]


def test_a_sure_message_comes_before_t5s_words(inferred):
    assert inferred(said(GOOD)).writer_intent == [GOOD]
    assert inferred(said(GOOD), messages=[message(probability=0.9)]).writer_intent == [GENERAL]


def test_a_message_that_the_post_denies_gives_way_to_the_next(inferred):
    messages = [message("vaccines do harm", 0.5), message("a common belief is mistaken")]
    found = inferred(post="Vaccines do not harm anyone, whatever you have heard", messages=messages)
    assert found.writer_intent == ["a common belief is mistaken"]


def test_a_guess_is_trusted_only_on_the_corpus_topics_and_never_for_a_rebuttal(inferred):
    guess = said("the virus is spreading")
    assert inferred(guess, topic="covid").writer_intent == [guess.text]
    assert inferred(guess).writer_intent == [GENERAL]
    assert inferred(guess, topic="covid", rebuts=True).writer_intent == [GENERAL]


def test_the_feeling_and_the_action_come_as_a_pair(inferred):
    written = inferred(topic="covid", reactions=["angry", "sad may follow the news"])
    assert written.reader_perception + written.reader_action == ["feel sad", "follow the news"]
    listed = inferred(topic="covid", reactions=["angry"])
    assert listed.reader_perception + listed.reader_action == ["feel concerned", "check the rule"]


def test_a_reading_does_not_depend_on_the_rest_of_its_batch(services):
    reader = Reader(services.settings.cache)
    [short], [long] = passages("Dogs are banned, 北京 says"), passages(f"{POST}. " * 5)
    [alone], [_, together] = reader.read([short]), reader.read([long, short])
    assert len(alone.clauses) == 2
    assert together.whole == pytest.approx(alone.whole, abs=0.01)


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
