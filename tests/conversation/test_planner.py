import re

import numpy as np
import pytest

from assistant.conversation.further import second_reading
from assistant.conversation.message import Situation, Split, best_split
from assistant.conversation.plan import INTENT_OF, Plan
from assistant.conversation.planner import TAG_HEAD, Planner
from assistant.conversation.references import list_items
from assistant.conversation.replacement import asked_swap, swapped
from assistant.conversation.routing import ACTIONS
from models.head import Head
from training.planner.examples import TURNS, carriers, read_examples

TALKING = Situation(has_case=True, last_intent="reply")


@pytest.fixture(scope="module")
def planner(services):
    return Planner(services.settings.cache, services.embedder)


def test_every_action_has_an_intent_a_handler_and_examples():
    taught = {example.action for example in read_examples()}
    assert set(ACTIONS) == set(INTENT_OF) == taught | {"unsure"}


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Hospitals are paid a bonus for each patient put on a ventilator", "check"),
        ("and how certain are you of that?", "explain"),
        ("could I have the links you used", "sources"),
        ("why would anybody believe a thing like this", "frames"),
        ("write something I can send to my niece", "reply"),
        ("a good deal shorter if you can", "refine"),
        ('would this be alright to send? "Stop being so naive, it is fake"', "critique"),
        ("are my messages kept private?", "other"),
    ],
)
def test_intents(planner, message, intent):
    assert INTENT_OF[planner.plan(message, TALKING).action] == intent


def test_a_post_is_parted_from_the_request(planner):
    plan = planner.plan('write a community note for this one: "Dolphins are fish"', Situation())
    assert (plan.action, plan.style, plan.material) == ("reply", "note", "Dolphins are fish")


@pytest.mark.parametrize(
    "post",
    [
        'This is a hoax: "Tap water causes baldness".',
        "Myth: carrots cure gout. Please don't share it.",
    ],
)
def test_a_warning_keeps_the_words_that_make_it_one(planner, post):
    assert planner.plan(post, Situation()).material == post


@pytest.mark.parametrize(
    ("label", "action", "tags"),
    [
        ("Shorter", "refine", {"shorter"}),
        ("Warmer", "refine", {"warmer"}),
        ("Firmer", "refine", {"firmer"}),
        ("Another version", "refine", {"another_version"}),
        ("Community Note", "restyle", {"note"}),
        ("Moderator notice", "restyle", {"moderator"}),
        ("Undo", "undo", set()),
        ("Use version 2", "earlier", set()),
        ("Wrong match?", "wrong_match", set()),
        ("Write an honest reply", "reply", set()),
    ],
)
def test_the_buttons_mean_what_they_say(planner, label, action, tags):
    for situation in (TALKING, Situation(has_case=True)):
        plan = planner.plan(label, situation)
        assert plan.tags == tags
        assert plan.action in (action, "reply" if action == "restyle" else action)


def test_the_unread_middle_of_a_long_message_is_never_dropped():
    message = " ".join(f"w{number}" for number in range(200))
    ends, gaps = np.repeat([-4.0, 4.0], 40), np.zeros((81, 2))
    assert best_split(message, ends, gaps).material.startswith("w40 ")
    assert best_split(message, -ends, gaps).material.endswith(" w159")


def test_a_close_second_reading_is_answered_too(planner):
    def second(chances):
        plan = Plan("why", chances=chances)
        return [each.action for each in second_reading(planner, plan, "why though", TALKING)]

    assert second({"why": 0.5, "frames": 0.4}) == ["frames"]
    assert second({"why": 0.9, "frames": 0.1}) == []
    assert second({"why": 0.5, "wrong_match": 0.4}) == []  # That would change the verdict.


def test_lists():
    assert list_items("3. Ice is hot\n4. It rose by 2. Then fell") == [
        (3, "Ice is hot"),
        (4, "It rose by 2. Then fell"),
    ]
    assert list_items("- one\n- two - and a half") == [(1, "one"), (2, "two - and a half")]
    assert list_items("These are all myths:\n1. Ice is hot\n2. Fire is cold") == []


@pytest.mark.parametrize(
    ("correction", "result"),
    [
        ("it says 15 not 75", "Win 15 pounds at https://pounds.example/75"),
        ('change "pounds" to "euros"', "Win 75 euros at https://pounds.example/75"),
        ("it says cats not dogs", None),
    ],
)
def test_replacing_words(correction, result):
    text = "Win 75 pounds at https://pounds.example/75"
    swap = asked_swap(text, correction)
    assert (swap and swapped(text, *swap)) == result


def test_every_tag_of_the_examples_is_defined_and_shipped():
    taught = set(carriers(read_examples()))
    assert taught == {label.split()[0] for label in Head(TAG_HEAD).labels}
    assert taught <= set(re.findall(r"`(\w+)`", TURNS.with_name("actions.md").read_text("utf-8")))


def test_a_quoted_draft_ends_with_its_quotation():
    message = 'we could open with "Beware!" to get attention'
    assert Split(message, message.index('"'), len(message)).to_closing_quote().material == "Beware!"
    assert Split(message, 0, 0).to_closing_quote().material == ""
