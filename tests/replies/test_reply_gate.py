import pytest
from reply_cases import BRIDGE, ONIONS, VOUCHER, claim

from tools.misinfocorrect import gate, naming, reasons
from tools.misinfocorrect.grounds import grounds_for
from tools.misinfocorrect.wording import Wording
from tools.misinfocorrect.words import strangers

REASON = ONIONS.sources[0].reason
HALF_TRUE = claim(BRIDGE.text, BRIDGE.sources[0].claim, "misleading", normalised="mixed")
SOCKS = "{the claim that onions placed in socks cure the flu} doesn't hold up."
CLOSING = "{the story about the Harbour Bridge closing permanently}"
RATED = "[checker] checked it and rated it [rating]."
BAN = claim(
    "Okafor has banned the zoo's staff from swimming!",
    "Mayor Ada Okafor banned the zoo staff from swimming in May 2021.",
)


def fault(about, text):
    return gate.fault(Wording.parse(text), grounds_for(about))


@pytest.mark.parametrize(
    ("about", "text"),
    [
        (ONIONS, f"Turns out {SOCKS} Onions don't draw viruses out of the body."),
        (ONIONS, REASON),
        (BRIDGE, f"Looks like {CLOSING} isn't true. {RATED} Figured you'd want to know."),
        (HALF_TRUE, f"{CLOSING} needs some context. {RATED}"),
    ],
)
def test_a_faithful_wording_passes(about, text):
    assert fault(about, text) is None


@pytest.mark.parametrize(
    ("about", "text", "part"),
    [
        (ONIONS, f"{SOCKS} Onions draw viruses out of the body.", "reason"),
        (ONIONS, f"{SOCKS} Onions do not draw viruses.", "reason"),
        (ONIONS, f"{SOCKS} Twelve studies found that onions do not treat flu.", "reason"),
        (ONIONS, f"{SOCKS} {REASON} See flu-facts.com.", "reason"),
        (BRIDGE, f"{CLOSING} isn't true. {RATED} The harbour was photoshopped.", "reason"),
        (BRIDGE, f"{CLOSING} is actually true. {RATED}", "finding"),
        (HALF_TRUE, f"{CLOSING} isn't true. {RATED}", "finding"),
        (BRIDGE, "{the story about the Harbour Bridge closing} isn't true.", "claim"),
    ],
)
def test_an_unfaithful_part_is_named(about, text, part):
    assert fault(about, text) == f"changes the {part}"


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("the story about Okafor banning the zoo staff from swimming", True),
        ("the claim that Okafor banned the zoo staff from swimming in May 2021", True),
        ("the story about Okafor banning the zoo from swimming", False),
        ("the story about Okafor banned the zoo staff from swimming", False),
        ("the claim that Okafor banning the zoo staff from swimming", False),
        ("the story about Okafor not banning the zoo staff from swimming", False),
        ("the story about Okafor saving the zoo staff from swimming", False),
        ("the story about Mayor Ada banning the zoo staff from swimming", False),
        ("the story about Okafor banning the zoo staff", False),
    ],
)
def test_a_name_may_lose_only_a_title_or_a_date(name, whole):
    assert gate.is_whole(name, grounds_for(BAN)) == whole


@pytest.mark.parametrize(
    ("checked", "name"),
    [
        ("Drinking rain cures gout.", "the claim that drinking rain cures gout"),
        ("Microsoft bought a zoo.", "the claim that Microsoft bought a zoo"),
        ("Photo shows a cat on Mars.", "the claim that a photo shows a cat on Mars"),
        ('Says the mayor "hates trees.', 'the claim that the mayor "hates trees"'),
        ("“Teacher fired for reading.”", "the claim “Teacher fired for reading”"),
        ("Prices rose; wages fell", "the claim “Prices rose; wages fell”"),
        ("Quotes Lincoln as saying trees lie.", "the claim that Lincoln said trees lie"),
        ("Suggests that the mayor hates trees.", None),
        ("Zoo.com sells tigers.", "the claim “… sells tigers”"),
        ("Rain [is] acid", "the claim “Rain is acid”"),
        ('"Break a leg" comes from opera.', "the claim “‘Break a leg’ comes from opera”"),
        ("Does rain cure gout?", None),
    ],
)
def test_any_checked_claim_is_named_grammatically_or_not_at_all(services, checked, name):
    found = naming.Namer(services.perplexity).of(grounds_for(claim("Look at this", checked)))
    assert (found and found.text) == name


def test_a_reason_is_cut_only_where_it_keeps_its_point_and_its_caveats():
    said = ["There are two studies.", "It works.", "However, it harms the liver.", "Ask a doctor."]
    found = reasons.excerpts(" ".join(said), 50, lambda excerpt: "works" in excerpt)
    assert list(found) == [" ".join(said), " ".join(said[:3])]


def test_only_the_unbacked_sentences_of_an_answer_are_named(services):
    backed = ["Onions do not draw viruses out of the body.", "I hope that helps."]
    unbacked = ["Garlic works better.", "It helped 40 people.", "Snopes rated it true.", "99%"]
    text = "\n".join(backed + unbacked)
    assert services.faithfulness.unsupported(text, [REASON, "Snopes rated it false."]) == unbacked


def test_the_post_may_be_mentioned_but_backs_nothing(services):
    text = "Aldi is giving everyone a $200 voucher."
    assert services.faithfulness.unsupported(text, REASON, [VOUCHER.text]) == [text]


def test_one_flipped_clause_in_a_long_sentence_is_caught(services):
    reason = "The recipe is a secret, but the idea that only two people know it is marketing lore."
    text = reason.replace("is a secret", "is not a secret")
    assert services.faithfulness.unsupported(text, reason) == [text]


def test_figures_and_names_match_however_they_are_written():
    given = ["Muñoz said 3,000 of the U.S. cases, or 7 percent, were checked."]
    assert strangers("So Munoz's 3000 US cases make seven%.", given) == []
    assert strangers("So Lopez counted 300 million cases.", given) == ["Lopez", "300", "million"]


def test_the_initials_of_a_given_name_are_no_stranger():
    given = ["Canada and the United Kingdom allow it."]
    assert strangers("It is allowed in the UK and the UAE.", given) == ["UAE"]
