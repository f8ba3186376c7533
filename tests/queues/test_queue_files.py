"""Queues as people save them. No model runs here."""

import zipfile

import openpyxl
import pytest

from assistant.batch.sources import pasted_posts, read_posts
from models.errors import PostcheckError

TEXTS = ["Garlic cures it, they say", "The café is closed – it’s true"]
ANDROID = """\
12/03/2024, 14:05 - Messages and calls are end-to-end encrypted. Tap to learn more.
12/03/2024, 14:06 - Auntie Jo: Garlic cures it: pass it on

Doctors agree <This message was edited>
12/03/2024, 14:07 - Sam added Ravi
12/03/2024, 14:08 - Sam: <Media omitted>
12/03/2024, 14:09 - Sam: This message was deleted
12/03/2024, 14:10 - +44 7700 900123: IMG-20240312-WA0001.jpg (file attached)
Look at this
12/03/2024, 14:11 - Ravi: read it on example.com (really)
"""
IPHONE = (
    "[3/12/24, 2:05:01\u202fPM] Family: \u200eMessages and calls are end-to-end encrypted.\r\n"
    "[3/12/24, 2:06:10\u202fPM] Jo: Garlic cures it \u200e<This message was edited>\r\n"
    "\u200e[3/12/24, 2:07:00\u202fPM] Sam: \u200eimage omitted\r\n"
    "\u200e[3/12/24, 2:08:00\u202fPM] Sam: Look \u200e<attached: 00000012-PHOTO-2024.jpg>\r\n"
    "\u200e[3/12/24, 2:09:00\u202fPM] Sam: \u200e<attached: 00000013-AUDIO-2024.opus>\r\n"
)


def saved(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content.encode(encoding))
    return folder / name


def texts(entries):
    return [entry.text for entry in entries]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", 'id,text\n1,"{}"\n2,{}\n', "utf-8-sig"),
        ("a.CSV", "Reported posts\r\n\r\nAuthor;MESSAGE\r\nJo;{}\r\n;\r\nSam;{}\r\n", "cp1252"),
        ("a.txt", "Id\tPost Text\n1\t{}\n2\t{}\n", "utf-16"),
        ("a.jsonl", '{{"Text": "{}", "title": 1}}\n\n{{"text": "{}"}}', "utf-8"),
        ("a.json", '{{"tags": ["x"], "data": [{{"text": "{}"}},\n{{"text": "{}"}}]}}', "utf-8"),
        ("a.txt", "{}\r\n{}", "cp1252"),
        ("a.txt", "\n{}\n\n\n{}\n", "utf-8-sig"),
    ],
)
def test_every_way_of_saving_gives_the_same_posts(tmp_path, name, content, encoding):
    entries = list(read_posts(saved(tmp_path, name, content.format(*TEXTS), encoding)))
    assert [(each.id, each.text, each.problem) for each in entries] == [
        ("1", TEXTS[0], None),
        ("2", TEXTS[1], None),
    ]


def test_a_workbook_with_a_title_keeps_its_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in [["March reports"], [], ["Post ID", "Content"], [17, TEXTS[0]], [18.0, TEXTS[1]]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    found = [(entry.id, entry.text) for entry in read_posts(tmp_path / "a.xlsx")]
    assert found == [("17", TEXTS[0]), ("18", TEXTS[1])]


def test_two_likely_columns_are_named_and_never_guessed_between(tmp_path):
    file = saved(tmp_path, "a.csv", "Comment,Message\nspam?,Garlic cures it\n")
    with pytest.raises(PostcheckError, match=r"“message” or “comment”.*--column"):
        list(read_posts(file, own_files=True))
    assert texts(read_posts(file, "MESSAGE")) == ["Garlic cures it"]
    assert texts(read_posts(saved(tmp_path, "b.csv", "comment,text\nspam?,Hi\n"))) == ["Hi"]


def test_two_columns_of_one_name_are_refused(tmp_path):
    with pytest.raises(PostcheckError, match="two columns named"):
        list(read_posts(saved(tmp_path, "a.csv", "Text,text\nspam?,Garlic cures it\n")))


def test_a_stray_quote_costs_only_its_own_row(tmp_path):
    file = saved(tmp_path, "a.csv", 'id,text\n1,"open\n2,b\n3,"c\nd"\n4,"open\n5,e')
    assert [(each.text, each.problem and each.problem[:6]) for each in read_posts(file)] == [
        ("", "Line 2"),
        ("b", None),
        ("c\nd", None),
        ("", "Line 6"),
        ("e", None),
    ]


@pytest.mark.parametrize("column", ["id", "Image", "What was said"])
def test_any_column_can_be_chosen(tmp_path, column):
    file = saved(tmp_path, "a.csv", f"who,{column}\nJo,Garlic cures it\n")
    assert texts(read_posts(file, column)) == ["Garlic cures it"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.csv", "needs a header row"), ("a.zip", "not a zip"), ("a.xls", "Save it as xlsx")],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, cause):
    with pytest.raises(PostcheckError, match=cause):
        list(read_posts(saved(tmp_path, name, "who,what\nJo,Hi\n")))


@pytest.mark.parametrize(
    ("pasted", "posts"),
    [
        ("a\nb\nc", ["a", "b", "c"]),
        ("Garlic cures it?\nNo.\n\nb", ["Garlic cures it?\nNo.", "b"]),
        ("a\n\nstill a\n---\nb\n", ["a\n\nstill a", "b"]),
        ("1\n2\n3\n4\n5\n6\n\n7", list("1234567")),
        (" \n", []),
    ],
)
def test_pasted_posts_are_divided_as_they_were_meant(pasted, posts):
    assert texts(pasted_posts(pasted)) == posts


def test_an_android_chat_gives_what_people_wrote(tmp_path):
    (tmp_path / "IMG-20240312-WA0001.jpg").write_bytes(b"photo")
    chat = saved(tmp_path, "WhatsApp Chat with Family.txt", ANDROID)
    for entries in (read_posts(chat, own_files=True), read_posts(tmp_path)):
        assert [(each.id, each.text, each.loaded().picture) for each in entries] == [
            (
                "1 · 12/03/2024, 14:06 · Auntie Jo",
                "Garlic cures it: pass it on\n\nDoctors agree",
                None,
            ),
            ("2 · 12/03/2024, 14:10 · +44 7700 900123", "Look at this", b"photo"),
            ("3 · 12/03/2024, 14:11 · Ravi", "read it on example.com (really)", None),
        ]


def test_an_iphone_export_is_read_from_its_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w") as archive:
        archive.writestr("_chat.txt", IPHONE)
        archive.writestr("00000012-PHOTO-2024.jpg", b"photo")
    found = [(each.text, each.loaded().picture) for each in read_posts(tmp_path / "chat.zip")]
    assert found == [("Garlic cures it", None), ("Look", b"photo")]


@pytest.mark.parametrize(
    "stamp",
    [
        "12.03.24, 14:05 -",
        "2024-03-12, 2:05 p.m. -",
        "12/3/24 2:05\u00a0p.\u00a0m. -",
        "[12-03-2024 14:05:09]",
        "12/03/24 14.05 -",
    ],
)
def test_chats_from_other_countries(stamp):
    assert texts(pasted_posts(f"{stamp} Jo: One\ntwo\n{stamp} Sam: Three")) == ["One\ntwo", "Three"]


def test_no_chat_or_screenshot_in_a_folder_is_passed_over(tmp_path):
    for group in ("family", "street"):
        (tmp_path / group).mkdir()
        saved(tmp_path / group, "chat.txt", ANDROID)
        saved(tmp_path / group, "IMG-20240312-WA0001.jpg", group)
    saved(tmp_path / "family", "shot.png", "shot")
    entries = [entry.loaded() for entry in read_posts(tmp_path)]
    assert len({entry.id for entry in entries}) == 7
    assert [each.picture for each in entries if each.picture] == [b"family", b"street", b"shot"]


def test_a_damaged_json_list_is_refused_with_its_line(tmp_path):
    file = saved(tmp_path, "a.json", '[\n{"text": "One"}\n{"text": "Two"}\n]')
    with pytest.raises(PostcheckError, match="line 3"):
        list(read_posts(file))


def test_a_workbooks_escapes_are_not_part_of_the_post(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["text"])
    sheet.append(["Lemons_x000D_\ncure it _xD83C__xDF4B_"])
    book.save(tmp_path / "a.xlsx")
    assert texts(read_posts(tmp_path / "a.xlsx")) == ["Lemons\ncure it 🍋"]


def test_a_workbook_with_whole_columns_merged_is_refused_before_it_fills_the_memory(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["text"])
    sheet.merged_cells.add("B1:C1048576")
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(PostcheckError, match="merged"):
        list(read_posts(tmp_path / "a.xlsx"))


def test_a_folder_is_read_in_a_file_managers_order(tmp_path):
    (tmp_path / "week 2").mkdir()
    for name in ["shot 10.png", "Shot 2.JPG", ".DS_Store", "notes.pdf", "week 2/a.heic"]:
        (tmp_path / name).write_bytes(b"x")
    found = [(entry.id, bool(entry.problem)) for entry in read_posts(tmp_path)]
    assert found == [
        ("notes.pdf", True),
        ("Shot 2.JPG", False),
        ("shot 10.png", False),
        ("week 2/a.heic", False),
    ]


def test_only_the_command_line_follows_a_name_to_a_file(tmp_path):
    photo = saved(tmp_path, "IMG-20240312-WA0001.jpg", "private")
    table = saved(tmp_path, "a.csv", f"text,image\nHi,{photo}\nHi,{photo.name}\n")
    assert [each.loaded().picture for each in read_posts(table, own_files=True)] == [b"private"] * 2
    assert all(each.picture is None and each.problem for each in read_posts(table))
    assert not any(each.picture for each in read_posts(saved(tmp_path, "chat.txt", ANDROID)))
