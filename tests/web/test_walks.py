"""Both tasks in a real browser, from a file to the export."""

import csv
import io
import json
import zipfile
from xml.etree import ElementTree

from playwright.sync_api import expect

import highlit
from highlit import demo

ABSTRACTS = {record.id: record for record in demo.abstracts()}
MESSAGES = {record.id: record for record in demo.messages()}


def test_screening_from_a_dropped_file_to_the_export(serve, tab, files):
    server = serve()
    me = tab(server.url)
    page = me.page
    me.audit()
    me.drop(files / "abstracts.ris")
    expect(page.locator(".file")).to_contain_text("100 records")
    expect(page.get_by_label("Screen for a review")).to_be_checked()
    page.get_by_label("Criteria").fill(demo.CRITERIA)
    page.get_by_label("Keywords for").fill("exercise, insomnia")
    me.audit()
    me.button("Start reading").click()

    first = ABSTRACTS[me.read()]
    expect(page.locator("#criteria")).to_contain_text("Exclude studies of children")
    expect(page.locator("#keywords li")).to_have_text(["exercise", "insomnia"])
    phrase = " ".join(first.title.split()[-2:])
    me.drag(phrase)
    page.get_by_label("Note").fill("Worth a second look")
    me.audit()
    me.button("Relevant").click()
    me.expect_after(first.id)
    decided = {first.id: "relevant"}
    for _ in range(7):
        label = ABSTRACTS[me.id].labels[0]
        decided[me.decide(label[0])] = label
    excluded, unsure = me.decide("x", "2"), me.decide("m")
    expect(page.locator("#decided")).to_have_text("9")

    page.get_by_role("link", name="1 maybe").click()
    me.audit()
    page.locator(".entry a").click()
    assert me.read() == unsure
    page.keyboard.press("i")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    decided |= {excluded: "irrelevant", unsure: "irrelevant"}

    me.go("Insight")
    me.audit()
    curve = me.download(me.button("Download the recall curve as CSV").click).decode().split()
    assert curve[-1] == f"10,{list(decided.values()).count('relevant')}"
    assert b"Relevant found" in ElementTree.tostring(
        ElementTree.fromstring(me.download(me.button("Download the recall curve as SVG").click))
    )

    me.go("Finish")
    me.audit()
    page.get_by_label("Format").select_option("jsonl")
    rows = {row["id"]: row for row in map(json.loads, me.download(me.button("Export").click).splitlines())}
    assert len(rows) == 100
    assert {id: row["label"] for id, row in rows.items() if row["label"]} == decided
    assert [span["text"] for span in rows[first.id]["highlights"]] == [phrase]
    log = {entry.id: entry for entry in server.log("abstracts")}
    assert (log[first.id].note, log[excluded].reason) == ("Worth a second look", "Wrong intervention")


def test_classifying_by_keyboard_alone_survives_a_restart(serve, tab, files, tmp_path):
    server = serve()
    me = tab(server.url)
    page, keys = me.page, me.page.keyboard

    def activate(target):
        me.tab_to(target)
        keys.press("Enter")

    with page.expect_file_chooser() as chooser:
        me.tab_to(page.locator("input[type=file]"))
        keys.press("Space")
    chooser.value.set_files(files / "messages.csv")
    expect(page.get_by_label("Sort into classes")).to_be_checked()
    me.tab_to(page.locator("[name=classes]"))
    keys.insert_text("\n".join(f"{name}: {about}" for name, about in demo.CLASSES.items()))
    activate(me.button("Start reading"))

    decided, marked = {}, {}
    for _ in range(10):
        message = MESSAGES[me.read()]
        for key in ("h", "ArrowRight", "Shift+ArrowRight", "Enter"):
            keys.press(key)
        marked[message.id] = me.document.locator("mark").text_content()
        assert marked[message.id] in message.text and len(marked[message.id].split()) == 2
        decided[me.decide(str(list(demo.CLASSES).index(message.labels[0]) + 1))] = message.labels[0]
    keys.press("?")
    expect(page.get_by_role("dialog", name="Shortcuts")).to_be_visible()
    me.audit()
    keys.press("Escape")

    server.stop()
    server.start()
    activate(page.get_by_role("link", name="Finish"))
    me.settle()
    rows = list(
        csv.DictReader(io.StringIO(me.download(lambda: activate(me.button("Export"))).decode("utf-8-sig")))
    )
    assert {row["id"]: row["label"] for row in rows if row["label"]} == decided
    assert len(rows) == 72 and all(row["prediction"] in demo.CLASSES for row in rows)
    assert {
        entry.id: MESSAGES[entry.id].text[entry.highlights[0].start : entry.highlights[0].end]
        for entry in server.log("messages")
    } == marked

    text = "Please refund the invoice: I was charged twice."
    me.tab_to(page.get_by_label("Paste a text"))
    keys.insert_text(text)
    activate(me.button("Classify"))
    expect(page.locator("#verdict .chip")).to_have_text("billing")
    expect(page.locator("#verdict mark").first).to_be_visible()
    (tmp_path / "model").write_bytes(me.download(lambda: activate(me.button("Download the model"))))
    assert list(highlit.Classifier.load(tmp_path / "model").predict([text])) == ["billing"]


def test_a_new_file_is_classified_with_its_evidence_shown(serve, tab, folder, files):
    with highlit.Project.create(folder / "review.highlit") as project:
        project.add(demo.messages())
    me = tab(serve().page("finish"))
    me.drop(files / "messages.csv")
    me.page.get_by_label("Save as").select_option("xlsx")
    assert (
        "xl/workbook.xml"
        in zipfile.ZipFile(io.BytesIO(me.download(me.button("Classify and download").click))).namelist()
    )
    expect(me.page.locator(".prose mark").first).to_be_visible()


def test_a_file_with_unclear_columns_lets_the_user_choose(serve, tab, tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("asked,said\n" + "How was your stay with us?,The room was cold and very loud\n" * 3)
    me = tab(serve().url)
    me.drop(path)
    expect(me.page.locator(".file").get_by_role("alert")).to_contain_text("asked")
    expect(me.button("Start reading")).to_be_disabled()
    me.page.locator(".file").get_by_role("combobox").nth(1).select_option("said")
    me.page.locator("[name=classes]").fill("happy, unhappy")
    me.button("Start reading").click()
    expect(me.document).to_have_text("The room was cold and very loud")
    expect(me.button("unhappy")).to_be_visible()
