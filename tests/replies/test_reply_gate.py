import pytest
from reply_cases import BRIDGE, DENIAL, ONIONS, VOUCHER, claim

from tools.misinfocorrect.gate import Gate
from tools.misinfocorrect.grounds import grounds_for
from tools.misinfocorrect.wording import Wording
from tools.misinfocorrect.words import strangers

REASON = ONIONS.sources[0].reason
HALF_TRUE = claim(BRIDGE.text, BRIDGE.sources[0].claim, "misleading", normalised="mixed")
BARE_DENIAL = DENIAL.model_copy(
    update={"sources": [DENIAL.sources[0].model_copy(update={"reason": None})]}
)
TIP = "{the tip about onions in socks curing flu} doesn't hold up."
CLOSING = "{the story about the Harbour Bridge closing for good}"
RATED = "[checker] checked it and rated it [rating]."


def reviewed(statement):
    return f"[checker] reviewed {{the claim that {statement}}} and rated it [rating]."


def fault(services, about, text):
    return Gate(services.faithfulness).fault(Wording.parse(text), grounds_for(about), "plain")


@pytest.mark.parametrize(
    ("about", "text"),
    [
        (ONIONS, f"Turns out {TIP} Onions don't draw viruses out of the body."),
        (ONIONS, f"{REASON} {reviewed('onions in socks cure the flu')}"),
        (BRIDGE, f"Looks like {CLOSING} isn't true. {RATED} Figured you'd want to know."),
        (HALF_TRUE, f"{CLOSING} is only partly right. {RATED}"),
        (BARE_DENIAL, reviewed("smoking causes lung cancer")),
    ],
)
def test_a_faithful_reply_passes(services, about, text):
    assert fault(services, about, text) is None


@pytest.mark.parametrize(
    ("about", "text"),
    [
        (ONIONS, f"{TIP} {RATED}"),
        (ONIONS, f"{TIP} Onions draw viruses out of the body."),
        (ONIONS, f"{TIP} {REASON} Onions in socks cure the flu."),
        (ONIONS, f"{TIP} It's a myth that onions do not draw viruses out of the body."),
        (ONIONS, f"{TIP} {REASON} Your post is true."),
        (ONIONS, f"{TIP} Twelve studies found that onions do not treat flu."),
        (ONIONS, f"{TIP} Harvard found that onions do not draw viruses out of the body."),
        (ONIONS, f"{TIP} {REASON} See flu-facts.com."),
        (ONIONS, f"{TIP} [checker] found that onions do not draw viruses out of the body."),
        (BRIDGE, f"{CLOSING} isn't true. {RATED} The photo was edited."),
        (BRIDGE, f"{CLOSING} isn't true."),
        (BRIDGE, f"{CLOSING} is actually true. {RATED}"),
        (BRIDGE, f"{{the story about the Tower Bridge closing}} isn't true. {RATED}"),
        (BRIDGE, reviewed("the Harbour Bridge is not closing")),
        (BRIDGE, reviewed("the council kept the Harbour Bridge quiet")),
        (BRIDGE, RATED),
        (HALF_TRUE, f"{CLOSING} isn't true. {RATED}"),
        (VOUCHER, "{the offer of a $20 Aldi voucher} isn't real. The offer is not from Aldi."),
        (BARE_DENIAL, reviewed("smoking has nothing to do with lung cancer")),
        (BARE_DENIAL, f"{{the idea that smoking causes lung cancer}} isn't true. {RATED}"),
    ],
)
def test_an_unfaithful_reply_is_dropped(services, about, text):
    assert fault(services, about, text)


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
