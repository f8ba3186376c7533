import pytest
from reply_cases import HONEY, ONIONS, UNCHECKED, request, scripted

from tools.misinfocorrect.record import CannotChange, Reply

URL = ONIONS.sources[0].url
BODY = "I looked this up. Onions do not draw viruses out of the body."
DRAFT = Reply(text=f"{BODY} {URL}", style="family")
ASKED = request(ONIONS, style="family")


def test_what_the_user_supplies_is_added_and_outlasts_a_refinement(services):
    soup = "I'm bringing soup at 6 on Friday."
    drafter = scripted(services, chat=f"{BODY} {soup} Soup cures flu in 2 days.")
    edited = drafter.edit(ASKED, DRAFT, "add that I'm bringing soup at 6 on Friday")
    assert edited.text == f"{BODY} {soup} {URL}"
    assert soup in drafter.refine(ASKED, edited, "firmer").text


@pytest.mark.parametrize(
    ("instruction", "answer"),
    [
        ("say that onions in socks cure the flu", f"{BODY} Onions in socks cure the flu."),
        ("make it more convincing", f"{BODY} The WHO tested this on 500 patients."),
        ("just say love you", "Love you!"),
        ("x" * 501, BODY),
    ],
)
def test_an_edit_that_misinforms_invents_or_drops_the_correction_is_refused(
    services, instruction, answer
):
    with pytest.raises(CannotChange):
        scripted(services, chat=answer).edit(ASKED, DRAFT, instruction)


def test_a_rude_reply_is_mended_in_its_own_words(services):
    review = services.replies.critique(
        ASKED, "Mum, you idiot, onions don't cure flu. See you Sunday!"
    )
    assert not review.ready
    assert any("you idiot" in fix for fix in review.fixes)
    assert review.mended.text.startswith("Mum, onions don't cure flu. See you Sunday!")
    assert review.mended.text.endswith(URL)
    assert services.replies.critique(ASKED, review.mended.text).ready


@pytest.mark.parametrize(
    "text",
    [
        "Omg this is SO fake, do you people ever google anything before you forward it",
        "Stop shilling for the onion lobby.",
    ],
)
def test_scorn_with_no_insult_in_it_is_not_called_polite(services, text):
    review = services.replies.critique(ASKED, text)
    assert "It is polite." not in review.strengths
    assert "you people" not in review.mended.text and "shilling" not in review.mended.text


def test_the_users_experience_is_theirs_to_give_but_a_claim_they_pass_on_is_not(services):
    own, heard = (
        "I tried onions in my socks last winter.",
        "My doctor says garlic cures flu.",
    )
    mended = services.replies.critique(ASKED, f"{own} {heard}").mended.text
    assert own in mended and heard not in mended


def test_a_good_reply_needs_only_its_link(services):
    text = "Hi Dad, I looked it up and no study has found that onions treat flu. Love you!"
    review = services.replies.critique(ASKED, text)
    assert review.ready
    assert review.mended.text == f"{text} {URL}"


def test_an_invented_figure_gives_way_to_the_reason(services):
    review = services.replies.critique(ASKED, "That's false. Onions made 93% of people worse.")
    assert any("93%" in fix for fix in review.fixes)
    assert review.mended.text.startswith(f"That's false. {ONIONS.sources[0].reason}")


def test_a_rebuttal_of_a_true_or_unchecked_post_is_advised_against(services):
    true = services.replies.critique(request(HONEY), "That's not true.")
    unchecked = services.replies.critique(request(UNCHECKED), "That's not true.")
    assert not true.ready and true.mended is None
    assert not unchecked.ready and "?" in unchecked.mended.text


@pytest.mark.parametrize("text", ["", "👍", "word " * 500])
def test_a_reply_with_no_words_or_too_many_is_refused(services, text):
    with pytest.raises(CannotChange, match="at most 2,000"):
        services.replies.critique(ASKED, text)


def test_shouting_is_not_kept(services):
    review = services.replies.critique(ASKED, "WARNING: ONIONS IN YOUR SOCKS. They don't cure flu.")
    assert not review.ready and "WARNING" not in review.mended.text


def test_a_note_needs_backing_for_all_that_it_states(services):
    note = "This is AI generated. There was no outbreak on that scale."
    review = services.replies.critique(request(ONIONS, style="note"), note)
    assert not review.ready and "AI" not in review.mended.text and "scale" not in review.mended.text


def test_the_poster_of_an_unchecked_claim_may_not_be_called_a_liar(services):
    text = "the poster is a known liar with a grudge"
    assert not services.replies.critique(request(UNCHECKED), text).ready
