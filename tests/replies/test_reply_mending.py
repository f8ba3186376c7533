from reply_cases import BRIDGE, ONIONS

from tools.misinfocorrect.grounds import grounds_for
from tools.misinfocorrect.naming import name_of
from tools.misinfocorrect.policy import Manner
from training.replies.mending import mended

MANNER = Manner("friend", "firm", "medium", "story", "plain", "false")


def test_an_example_keeps_its_verb_and_gets_the_whole_claim():
    name = name_of("the claim that the Harbour Bridge will close permanently")
    text = mended("{the story about it closing} is rubbish.", MANNER, grounds_for(BRIDGE), name)
    assert text == "{the story about the Harbour Bridge closing permanently} is not true."


def test_an_examples_shortened_reason_is_made_whole():
    name = name_of("the claim that onions placed in socks cure the flu")
    written = "{the onion tip} is not true. Onions draw out no viruses."
    assert mended(written, MANNER, grounds_for(ONIONS), name) == (
        f"{{{name.text}}} is not true. Onions do not draw viruses out of the body."
    )
