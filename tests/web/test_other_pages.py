"""The library, insight and settings in a real browser, and every page's accessibility."""

import pytest
from playwright.sync_api import expect

import highlit
from highlit import demo

PAGES = ("read", "library", "library?view=mistakes", "insight", "team", "finish", "settings")


def decide(path, records, count):
    truth = {record.id: record.labels for record in records}
    with highlit.Project.open(path) as project:
        for _ in range(count):
            id = project.next()[0].id
            project.label(id, truth[id])


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("screen", {"color_scheme": "dark", "viewport": {"width": 360, "height": 700}}),
        ("classify", {"color_scheme": "light"}),
    ],
)
def test_every_page_is_accessible(task, options, folder, serve, tab):
    demo.create(folder / "review.highlit", task).close()
    decide(folder / "review.highlit", demo.abstracts() if task == "screen" else demo.messages(), 30)
    server = serve()
    me = tab(server.url, **options)
    me.audit()
    for page in PAGES:
        me.page.goto(server.page(page))
        me.audit()
        expect(me.page.get_by_text("That did not work")).to_have_count(0)


def test_an_empty_project_says_what_to_do(folder, serve, tab, files):
    highlit.Project.create(folder / "review.highlit", task="classify").close()
    server = serve()
    me = tab(server.url)
    for page in PAGES:
        me.page.goto(server.page(page))
        me.settle()
        expect(me.page.get_by_text("That did not work")).to_have_count(0)
    me.go("Read")
    me.page.get_by_role("link", name="Add classes").click()
    for name in ("billing", "other"):
        me.page.get_by_label("New class", exact=True).fill(name)
        me.button("Add the class").click()
        expect(me.page.get_by_label(f"Name of {name}")).to_be_visible()
    me.drop(files / "messages.csv")
    me.button("Add to the project").click()
    expect(me.toast).to_contain_text("72 records")
    me.go("Read")
    me.decide("2")
    assert server.log()[0].labels == ("other",)


def test_search_filters_and_changing_a_decision(review, serve, tab):
    with highlit.Project.open(review) as project:
        yoga = [document.id for document in project.search("yoga").documents]
        project.label(yoga[0], "irrelevant")
    server = serve()
    me = tab(server.page("library"))
    entries = me.page.locator(".entry")
    me.page.get_by_role("searchbox").fill("yoga")
    expect(entries).to_have_count(len(yoga))
    expect(entries.first.locator("mark").first).to_have_text("yoga", ignore_case=True)
    me.page.get_by_label("Decision").select_option("irrelevant")
    expect(entries).to_have_count(1)
    entries.locator("a").click()
    assert me.read() == yoga[0]
    me.page.keyboard.press("r")
    expect(me.page.get_by_role("searchbox")).to_have_value("yoga")
    me.page.get_by_label("Decision").select_option("relevant")
    expect(entries.locator(".chip")).to_have_text("Relevant")
    entries.locator("a").click()
    me.read()
    me.button("Clear").click()
    expect(me.page.get_by_text("Nothing found")).to_be_visible()


def test_doubtful_duplicates_are_settled_side_by_side(folder, serve, tab):
    title = "Walking and the quality of sleep in older adults: a randomised controlled trial"
    with highlit.Project.create(folder / "review.highlit", task="screen") as project:
        paper = {
            "title": title,
            "authors": "Adeli, K.; Lewis, G.",
            "journal": "Sleep",
            "year": "2019",
            "pages": "11-19",
        }
        project.add([paper, paper | {"year": "2021", "journal": "Sleep Medicine", "pages": ""}])
        assert project.status().doubtful == 1
    server = serve()
    me = tab(server.page())
    me.page.get_by_role("link", name="1 possible duplicate").click()
    expect(me.page.get_by_role("heading", name=title)).to_have_count(2)
    me.audit()
    me.button("Same work: merge").click()
    expect(me.page.get_by_text("No doubtful duplicates")).to_be_visible()
    me.go("All records")
    expect(me.page.locator(".entry")).to_have_count(1)
    me.page.get_by_role("button", name="Separate").click()
    expect(me.page.locator(".entry")).to_have_count(2)


def test_striking_out_a_word_teaches_the_model(review, serve, tab):
    decide(review, demo.abstracts(), 20)
    me = tab(serve().page("insight"))
    word = me.page.locator(".words .name").first.text_content()
    me.button(f"Strike out {word}").click()
    expect(me.page.locator(".chip s")).to_have_text(word)
    expect(me.button(f"Strike out {word}")).to_have_count(0)


def test_settings_are_saved_or_refused_in_words(review, serve, tab, tmp_path):
    server = serve()
    me = tab(server.page("settings"))
    me.expects_refusals = True
    me.page.get_by_label("Recall target").fill("90")
    me.button("Save criteria and stopping").click()
    expect(me.toast).to_have_text("Saved.")
    me.page.get_by_label("Query strategy").select_option("bald")
    me.button("Save model").click()
    expect(me.toast).to_contain_text("bald")
    me.page.get_by_label("Query strategy").select_option("random")
    me.page.locator("[name=encoder]").fill(str(tmp_path))
    me.button("Save model").click()
    expect(me.page.locator(".encoder")).to_contain_text("cannot be loaded")
    settings = server.parts.workspace.project("review").settings
    assert (settings.recall, settings.query) == (0.9, "random")
    me.go("Read")
    me.decide("r")
    me.page.goto(server.page(project="missing"))
    expect(me.page.get_by_text("There is no project 'missing'")).to_be_visible()


@pytest.mark.parametrize("labels", [("type: bug", "type: idea"), ("bugs, crashes",)])
def test_a_files_labels_become_the_classes_whatever_signs_they_hold(serve, tab, tmp_path, labels):
    rows = "".join(f'Message {number},"{label}"\n' for number, label in enumerate([*labels, ""]))
    (tmp_path / "review.csv").write_text(f"text,label\n{rows}")
    me = tab(serve().url)
    me.drop(tmp_path / "review.csv")
    me.button("Start reading").click()
    expect(me.page.locator("#choices bdi")).to_have_text(list(labels))


def test_an_import_names_the_totals_that_lie_beyond_the_preview(serve, tab, tmp_path):
    rows = "".join(f"Message {number},{'ab'[number % 2] if number < 4 else ''}\n" for number in range(2500))
    (tmp_path / "review.csv").write_text(f"text,label\n{rows}Total,2500\n")
    me = tab(serve().url)
    me.drop(tmp_path / "review.csv")
    me.button("Start reading").click()
    expect(me.toast).to_have_text("review.csv: 2,500 records. Passed over: line 2502, a row of totals.")
