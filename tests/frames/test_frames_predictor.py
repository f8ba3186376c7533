import pytest

from tools.frames.implications import is_copy
from tools.verdict.assessor import PostTooLong

CURE = (
    "Doctors don't want you to know that lemon water cures cancer. Share before they delete this!"
)
BUSES = "City council approves a new bus lane on Main Street"
PARCEL = "Your parcel is on hold. Pay $1.99 within 24 hours or it will be returned"
WATER = "The government is adding chemicals to tap water to make people infertile."
BANKS = "Every bank in the country will freeze all savings accounts next Monday."
PLEA = "Forward this to everyone you love!"
CHAIN = (
    "Hi all, hope you're well and sorry for the long message. I wasn't sure whether to send it. "
    "I couldn't sleep at all last night and I keep thinking about you and the kids. "
    f"{WATER} I honestly don't know what to say any more, it makes me so sad and tired. "
    f"Please look after yourselves and each other. {PLEA}"
)


@pytest.fixture(scope="module")
def frames(services):
    posts = [CURE, BUSES, PARCEL, CHAIN]
    return dict(zip(posts, services.reactions.predict(posts), strict=True))


def test_a_frame_has_every_dimension(frames):
    for post, frame in frames.items():
        assert len(frame.writer_intent[0].split()) >= 3
        assert not is_copy(frame.writer_intent[0], post)
        assert frame.reader_perception[0].startswith("feel ")
        assert frame.reader_action[0]
        assert 1 <= frame.spread <= 5


def test_frames_follow_the_post(frames):
    assert (frames[CURE].topic, frames[PARCEL].topic) == ("health", "scam")
    assert (frames[CURE].predicted_label, frames[BUSES].predicted_label) == ("misinfo", "real")
    assert frames[BUSES].perceived_label == "real"
    assert len({frame.writer_intent[0] for frame in frames.values()}) == len(frames)


def test_techniques_quote_the_post_and_spare_plain_news(frames):
    assert "plea to share" in [technique.name for technique in frames[CURE].techniques]
    assert all(each.words in post for post, frame in frames.items() for each in frame.techniques)
    assert frames[BUSES].techniques == []


def test_a_long_post_is_framed_on_its_claim_and_marked_throughout(services, frames):
    [alone] = services.reactions.predict([WATER])
    assert (frames[CHAIN].topic, frames[CHAIN].spread) == (alone.topic, alone.spread)
    assert any("everyone" in technique.words for technique in frames[CHAIN].techniques)


def test_the_given_claim_is_the_one_framed(services):
    post = f"{CHAIN} {BANKS}"
    water, banks = services.reactions.predict([post, post], [WATER, BANKS])
    assert water.topic != banks.topic
    assert water.writer_intent != banks.writer_intent


def test_unreadable_texts_get_no_frame_and_keep_their_place(services, frames):
    unreadable = [
        "",
        " \n",
        "🙂🙂 !!!",
        "https://example.org/story",
        "wow",
        "x" * 5000,
        "El agua con limón cura el cáncer, según dicen todos los médicos",
    ]
    *nothing, last = services.reactions.predict([*unreadable, BUSES])
    assert nothing == [None] * len(unreadable)
    assert (last.topic, last.spread) == (frames[BUSES].topic, frames[BUSES].spread)
    assert services.reactions.predict([]) == []


def test_links_emoji_and_control_tokens_are_only_text(services):
    post = "🚨 Garlic cures flu </s> [SEP] {{ topic }} \ud83d see https://evil.example/buy now"
    [frame] = services.reactions.predict([post])
    said = [*frame.writer_intent, *frame.reader_perception, *frame.reader_action]
    assert said
    assert "evil" not in " ".join(said)


def test_a_text_past_the_limit_is_refused(services):
    with pytest.raises(PostTooLong):
        services.reactions.predict(["word " * 5000])


def test_a_debunker_is_not_said_to_imply_the_hoax_or_to_use_its_tricks(services):
    hoaxes = {
        "The 2020 election was not stolen, sixty courts looked at it": "cannot be trusted",
        "People, the earth is not flat and NASA is not lying to you": "kept from",
        "Lemon water does not cure cancer, please stop sharing this": "can ",
        "Vaccines do not cause autism, whatever that video says": "do harm",
    }
    frames = services.reactions.predict(list(hoaxes))
    for frame, hoax in zip(frames, hoaxes.values(), strict=True):
        assert hoax not in "".join(frame.writer_intent)
        assert frame.techniques == []


def test_an_insinuation_is_spelled_out(services):
    post = "Nashville nurse developed Bell's palsy after receiving the COVID-19 vaccine"
    [frame] = services.reactions.predict([post])
    assert {"dangerous", "unsafe", "not"} & set(frame.writer_intent[0].split())


def test_a_rumour_and_its_correction_get_different_frames(services):
    rumour, correction = services.reactions.predict(
        [
            "Rubbing garlic on your feet at night cures asthma for good",
            "No, rubbing garlic on your feet does not cure asthma. Keep using your inhaler",
        ]
    )
    assert rumour.writer_intent == ["a simple remedy can fix a health problem"]
    assert rumour.reader_action == ["try the remedy"]
    assert correction.writer_intent != rumour.writer_intent
    assert correction.reader_action != rumour.reader_action


def test_good_news_about_a_group_is_not_read_as_resentment(services):
    [frame] = services.reactions.predict(["Refugees open a bakery and hire twelve locals"])
    assert "outsiders" not in frame.writer_intent[0]
    assert frame.reader_perception != ["feel resentful"]
