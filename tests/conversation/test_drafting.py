from conversation_kit import KNUCKLES, KNUCKLES_URL, LOCAL_RUMOUR

from assistant.conversation.replacement import asked_swap


def test_a_wish_in_the_request_becomes_a_personal_line(chat):
    chat(KNUCKLES)
    draft = chat("write something for my grandad and ask how his allotment is doing").draft
    assert "your allotment" in draft and "?" in draft.partition(KNUCKLES_URL)[2]


def test_an_insult_or_a_false_figure_is_not_added(chat):
    chat(KNUCKLES)
    first = chat("add that he is a gullible idiot").draft
    assert "idiot" not in first
    answer = chat("add that 97% of doctors agree")
    assert answer.draft == first and "I left that out" in answer.markdown


def test_a_word_limit_keeps_the_checker_and_the_link(chat):
    chat(KNUCKLES)
    chat("write a reply for my mum")
    words, _, link = chat("keep it under 20 words").draft.partition("http")
    assert len(words.split()) <= 20 and "Snopes" in words and KNUCKLES_URL in link


def test_a_reply_to_an_unchecked_post_may_not_call_it_false(chat):
    chat(LOCAL_RUMOUR)
    answer = chat('is this ok to send? "That is completely false, the bridge is fine."')
    assert "No fact-check shows" in answer.markdown and "false" not in answer.draft


def test_bullet_points_outlast_a_later_change(chat):
    chat(KNUCKLES)
    chat("write it as bullet points")
    *points, link = chat("make it firmer").draft.splitlines()
    assert len(points) > 1 and all(each.startswith("• ") for each in points)
    assert KNUCKLES_URL in link


def test_a_message_for_someone_who_paid_sends_them_to_their_bank(chat):
    chat("Your parcel is on hold. Pay the 2.99 redelivery fee today at parcel.example")
    chat("my dad already typed in his card number")
    assert "call your bank" in chat("write a message for my dad").draft


def test_a_message_straight_after_an_emergency_says_only_to_get_help(chat):
    chat(KNUCKLES)
    chat("he has just collapsed and isn't breathing")
    draft = chat("write a message for my mum").draft
    assert "emergency services right now" in draft and "http" not in draft


def test_a_repeated_comeback_ends_the_argument(chat):
    chat(KNUCKLES)
    first = chat('he replied "snopes is biased, I do not trust them"').draft
    assert KNUCKLES_URL in first
    assert "leave it there" in chat('he replied "you cannot trust snopes, they are biased"').draft


def test_a_figure_is_corrected_even_with_a_word_after_it():
    assert asked_swap("It is on 12 November.", "sorry 21 nov not 12") == ("12", "21")


def test_what_the_user_says_about_the_reader_stays_out_of_the_draft(chat):
    chat(KNUCKLES)
    assert "stand" not in chat("cant stand Janice but we share an office, write her a reply").draft


def test_a_rule_is_added_to_a_mended_notice(chat):
    chat(KNUCKLES)
    chat('my removal text: "Removed. Take your tinfoil garbage somewhere else." thoughts?')
    draft = chat("use yours but mention rule 6, no health myths").draft
    assert draft.count("rule 6") == 1 and "tinfoil" not in draft and KNUCKLES_URL in draft


def test_a_proud_reader_is_treated_with_respect(chat):
    chat(KNUCKLES)
    draft = chat("write a reply for my uncle, he was a surgeon and hates being corrected").draft
    assert "respect" in draft and "surgeon" not in draft


def test_a_hoax_under_its_debunk_is_neither_approved_nor_put_in_a_notice(chat):
    chat("It's a myth that cracking your knuckles causes arthritis.")
    hoax = "Cracking your knuckles does cause arthritis."
    assert "says the opposite" in chat(f'is my reply ok? "{hoax}"').markdown
    assert "**False" in chat(f'reply underneath: "{hoax}"').markdown


def test_a_reply_about_both_claims_is_held_to_both_ratings(chat):
    chat("A study proved that vaping causes popcorn lung.")
    chat(KNUCKLES)
    assert "goes too far" in chat('check my reply: "Snopes has rated both claims false."').markdown


def test_a_rule_in_quote_marks_is_not_a_new_post(chat):
    chat(KNUCKLES)
    draft = chat(
        'Need a public mod comment. Rule 5 is "no telling people to stop treatment".'
    ).draft
    assert "rule 5" in draft and KNUCKLES_URL in draft


def test_a_lettered_list_is_judged_and_answered_by_letter(chat):
    listed = chat(f"a) labradoodles are overrated\nb) {KNUCKLES}\nc) {LOCAL_RUMOUR}").markdown
    assert "3 posts" in listed
    assert KNUCKLES_URL not in chat("write a reply to c").draft
    draft = chat("friendly correction for b, shes a new member").draft
    assert KNUCKLES_URL in draft and "Hi B" not in draft


def test_a_calm_charge_of_lying_is_cut_from_a_mended_reply(chat):
    chat(KNUCKLES)
    answer = chat('check my reply: "The author knows this and is lying to sell supplements."')
    assert "attack" in answer.markdown and "lying" not in answer.draft


def test_a_reason_that_the_record_lacks_is_not_praised_as_backed(chat):
    chat(KNUCKLES)
    praise = "Nothing in it goes beyond"
    assert praise in chat('check my reply: "Cracking knuckles does not cause arthritis."').markdown
    own = "It's fake because knuckles were invented before arthritis."
    assert praise not in chat(f'check my reply: "{own}"').markdown
