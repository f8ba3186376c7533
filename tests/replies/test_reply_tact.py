import pytest

from models.seq2seq import Generated
from tools.misinfocorrect.personal import PersonalWords, PersonalWriter


class Writes:
    def __init__(self, text):
        self.text = text

    def search(self, *_, **__):
        return [[Generated(self.text, 0, finished=True)]]


@pytest.mark.parametrize(
    ("asked", "sentence"),
    [
        ("add that im taking her to lunch", "I'm taking you to lunch."),
        ("say I hope her knee is better", "I hope your knee is better."),
        ("tell him he knows where I am", "You know where I am."),
        ("tell them they can appeal", "You can appeal."),
        ("tell them to delete it", "Please delete it."),
        ("remind him not to click it", "Please don't click it."),
    ],
)
def test_added_words_address_the_reader(services, asked, sentence):
    assert services.personal_writer.write(asked).closing == sentence


@pytest.mark.parametrize("asked", ["write me a reply for bluesky", "a bit less formal please"])
def test_a_request_about_form_adds_no_words(services, asked):
    assert not services.personal_writer.write(asked)


def test_a_name_or_figure_that_the_user_never_gave_is_dropped():
    writer = PersonalWriter(Writes("Top: Hi Brenda, End: See you on Thursday. I'll come at 7."))
    assert writer.write("say see her thurs") == PersonalWords(closing="See you on Thursday.")


@pytest.mark.parametrize(
    ("reply", "civil"),
    [
        ("That photo is from 2012. Try using your brain for once.", ["That photo is from 2012."]),
        ("The bridge is staying open, you absolute clown.", ["The bridge is staying open."]),
        ("He was never charged with murder. Love you!", None),
    ],
)
def test_only_what_stings_is_taken_out(services, reply, civil):
    sifted = services.manners.sift(reply)
    assert (sifted.civil if sifted.stings else None) == civil
