from tools.frames.estimates import Estimator
from tools.frames.messages import wordings
from tools.frames.passage import passages
from tools.frames.reading import Reader
from tools.frames.techniques import NAMES
from training.frames import adapter, corpus, heads, keyphrases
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
    for name in ("written", "takeaways", "hard_cases", "points"):
        monkeypatch.setattr(corpus, name, list)
    groups = adapter.plan(full)["broad"].groups
    taught = {group.source for group in groups if ("implies", "time passes") in group.targets}
    assert taught == {"covid post: Day 11", "covid post: Day 12"}


def test_the_heads_learn_from_the_full_corpus(services, tmp_path, monkeypatch):
    """Only the full corpus has misinformation, so no head could name it otherwise."""
    split, full = corpus_file(tmp_path / "test.tsv", range(1, 11)), tmp_path / "train.tsv"
    rows = [
        f"{text}\t[]\t[]\t[]\t{spread}\t{label}\t{label}\t2020-01-01\tweb\t{topic}"
        for place in ("Ohio", "Peru", "Oslo", "Kenya", "Delhi", "Wales", "Quebec", "Seoul")
        for text, spread, label, topic in [
            (f"Garlic kills the virus, says a healer in {place}", 1.5, "misinfo", "covid"),
            (f"Heat records fall across {place} as the planet warms", 4.5, "real", "climate"),
        ]
    ]
    full.write_text("\n".join([split.read_text().splitlines()[0], *rows]))
    reader = Reader(services.settings.cache)
    monkeypatch.setattr(corpus, "files", lambda source: [split])
    monkeypatch.setattr(corpus, "all_written", list)
    monkeypatch.setattr(corpus, "labelled_headlines", list)
    monkeypatch.setattr(heads, "readings", lambda each: reader.read([e.passage for e in each]))
    heads.train(full, trial=False, out=tmp_path / "heads")
    new = ["Garlic kills the virus, says a healer in Rome", "Heat records fall across Chile"]
    garlic, heat = Estimator(tmp_path / "heads").estimate(
        reader.read([*passages(new[0]), *passages(new[1])])
    )
    assert (garlic.topic, garlic.predicted_label) == ("covid", "misinfo")
    assert (heat.topic, heat.predicted_label) == ("climate", "real")
    assert garlic.spread < heat.spread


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


def test_every_general_message_has_examples_and_every_label_a_wording():
    assert {key for post in corpus.all_written() for key in post.messages} == set(wordings())
