import pytest
from reply_cases import BRIDGE, DENIAL, ONIONS, VOUCHER, claim

from tools.misinfocorrect.gate import Gate
from tools.misinfocorrect.grounds import grounds_for
from tools.misinfocorrect.words import strangers

REASON = ONIONS.sources[0].reason
SUMMARISED = claim(ONIONS.text, ONIONS.sources[0].claim, reason=REASON, reason_by="Postcheck")
HALF_TRUE = claim(BRIDGE.text, BRIDGE.sources[0].claim, "misleading", normalised="mixed")
BARE_DENIAL = DENIAL.model_copy(
    update={"sources": [DENIAL.sources[0].model_copy(update={"reason": None})]}
)
RISE = claim("Premiums are going up 41%!", "Ohioans will pay 41 percent more for insurance.")
RATED = "[checker] checked the claim that {} and rated it [rating]."


def fault(services, about, text):
    return Gate(services.faithfulness).fault(text, grounds_for(about))


@pytest.mark.parametrize(
    ("about", "text"),
    [
        (ONIONS, "Thanks for thinking of me! Onions don't draw viruses out of the body."),
        (ONIONS, "I looked it up and no study has found that onions treat flu."),
        (ONIONS, "[checker] found that onions do not draw viruses out of the body."),
        (SUMMARISED, "Onions do not draw viruses out of the body. [checker] rated it [rating]."),
        (BRIDGE, RATED.format("the Harbour Bridge is closing for good")),
        (DENIAL, "Decades of studies show that smoking causes most cases of lung cancer."),
        (BARE_DENIAL, RATED.format("smoking causes lung cancer")),
    ],
)
def test_a_faithful_reply_passes(services, about, text):
    assert fault(services, about, text) is None


@pytest.mark.parametrize(
    ("about", "text"),
    [
        (ONIONS, "I looked it up. Onions draw viruses out of the body."),
        (ONIONS, f"{REASON} Onions in socks cure the flu."),
        (ONIONS, f"I know onions cure the flu, but {REASON.lower()}"),
        (ONIONS, "It's a myth that onions do not draw viruses out of the body."),
        (ONIONS, "I doubt that onions do not draw viruses out of the body."),
        (ONIONS, f"{REASON} Your post is true."),
        (ONIONS, "Twelve studies found that onions do not treat flu."),
        (ONIONS, "Harvard found that onions do not draw viruses out of the body."),
        (ONIONS, f"{REASON} See flu-facts.com."),
        (SUMMARISED, "[checker] found that onions do not draw viruses out of the body."),
        (
            BRIDGE,
            "[checker] rated the Harbour Bridge claim [rating]. The bridge is not closing.",
        ),
        (BRIDGE, "[checker] rated the Harbour Bridge claim [rating]. The photo was edited."),
        (BRIDGE, RATED.format("the Harbour Bridge is not closing")),
        (BRIDGE, "[checker] checked the bridge story and rated it [ratin]."),
        (HALF_TRUE, "This is fake. " + RATED.format("the Harbour Bridge is closing for good")),
        (RISE, RATED.format("Ohioans will pay 41 percent for insurance")),
        (BRIDGE, "[checker] rated it [rating]."),
        (VOUCHER, "The offer is not from Aldi. The voucher is only $20."),
        (DENIAL, "Decades of studies show that smoking has nothing to do with lung cancer."),
        (BARE_DENIAL, RATED.format("smoking has nothing to do with lung cancer")),
        (BARE_DENIAL, "[checker] checked your post and rated it [rating]."),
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
