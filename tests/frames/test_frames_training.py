from tools.frames.techniques import NAMES
from training.frames import adapter, corpus, keyphrases
from training.frames.corpus import Example

HEADER = "headline writer_intent effect_on_reader reader_action spread pred_label gold_label"


def corpus_file(file, days, intent="unknown intent"):
    lines = ["\t".join([*HEADER.split(), "date", "source", "type"])] + [
        f"Day {day}\t['{intent}']\t['feel sad.']\t[]\t3.5\tdisagreement"
        f"\t{'real' if day <= 10 else 'misinfo'}\t2020-11-{day:02}\tbbc\tcovid"
        for day in days
    ]
    file.write_text("\n".join(lines))
    return file


def test_the_full_corpus_is_taught_whole_but_for_its_test_headlines(tmp_path, monkeypatch):
    split = corpus_file(tmp_path / "test.tsv", range(1, 11))
    full = corpus_file(tmp_path / "train.tsv", range(9, 13), "time passes")
    monkeypatch.setattr(corpus, "files", lambda source: [split])
    groups = adapter.plan(full)["broad"].groups
    taught = {group.source for group in groups if ("implies", "time passes") in group.targets}
    assert taught == {"covid post: Day 11", "covid post: Day 12"}


def test_the_corpus_is_read_and_its_newest_rows_are_kept_for_testing(tmp_path):
    file = corpus_file(tmp_path / "test.tsv", range(20, 0, -1))
    older, newer = corpus.split_by_date(corpus.read_mrf(file))
    assert [int(each.date[-2:]) for each in newer] == [8, 9, 10, 18, 19, 20]
    first = older[0]
    assert (first.writer_intent, first.reader_perception, first.perceived) == ([], ["feel sad"], "")


def test_a_test_headline_is_left_out_whatever_its_case_and_punctuation():
    examples = [Example(text, "extra") for text in ["Masks WORK!", "Ice melts", "ice melts.", "🙂"]]
    kept = corpus.distinct(examples, [Example("masks work", "mrf")])
    assert [each.text for each in kept] == ["Ice melts"]


def test_masking_hides_a_topics_own_phrases_and_not_shared_ones():
    texts = {
        "covid": ["vaccine trial", "vaccine doses", "vaccine rollout", "vaccine queue"],
        "climate": ["carbon tax", "carbon capture", "carbon price", "carbon budget"],
    }
    shared = ["experts warn", "experts agree", "experts doubt", "experts meet"]
    examples = [Example(text, "mrf", topic) for topic in texts for text in texts[topic] + shared]
    hidden = keyphrases.masked(
        "Experts: Vaccine cuts carbon", keyphrases.topic_phrases(examples)["covid"]
    )
    assert hidden == "Experts: _ cuts carbon"


def test_written_techniques_are_named_and_quote_their_posts():
    marked = [(post.text, *each) for post in corpus.all_written() for each in post.techniques]
    assert {name for _, name, _ in marked} == set(NAMES)
    assert all(words in text for text, _, words in marked)
