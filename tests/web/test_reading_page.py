"""Highlighting and deciding in a real browser, also when things go wrong."""

import re
import threading

import pytest
from playwright.sync_api import expect
from web.driver import READING_MS

import highlit
from highlit.records import Keyword
from highlit.text.corpus import Corpus

AWKWARD = (
    "👩‍👩‍👧 Intro 𝒳.\r\n\r\n<img src=x onerror=alert(1)> "
    "The pills 🎉 cured migraine quickly. 头痛药物很有效。 Done here."
)
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def project(folder):
    def make(*texts, title="", task="screen", **settings):
        with highlit.Project.create(folder / "review.highlit", task=task, **settings) as made:
            made.add(
                [{"id": f"r/{i}", "title": title, "text": text} for i, text in enumerate(texts)],
                deduplicate=False,
            )

    return make


def stored(entry, text):
    return {(text[span.start : span.end], span.label) for span in entry.highlights}


def test_offsets_hold_after_emoji_and_line_ends_and_markup_stays_text(project, serve, tab):
    project(AWKWARD, title="<b>Bold</b> & <script>alert(1)</script>")
    server = serve()
    me = tab(server.page())
    me.read()
    assert me.page.locator("[data-field=text]").text_content() == AWKWARD
    expect(me.document.locator("img, b, script")).to_have_count(0)
    me.drag("cured migraine")
    me.page.mouse.dblclick(*me.points("pills")[0])
    me.button("Pen: Against").click()
    me.page.mouse.click(*me.points("Done")[0], click_count=3)
    me.page.mouse.dblclick(*me.points("Intro")[0])
    me.expect_marks("Intro", "pills", "cured migraine", "Done here.")
    me.document.locator("mark").first.click()
    me.expect_marks("pills", "cured migraine", "Done here.")
    me.decide("r")
    assert stored(server.log()[0], AWKWARD) == {
        ("pills", None),
        ("cured migraine", None),
        ("Done here.", "irrelevant"),
    }
    me.page.keyboard.press("u")
    me.expect_marks("pills", "cured migraine", "Done here.")
    me.page.goto(server.page("library"))
    expect(me.page.locator(".entry")).to_contain_text("<b>Bold</b>")
    expect(me.page.locator("main img, main b")).to_have_count(0)


def test_right_to_left_text_on_a_phone_by_touch(project, serve, tab):
    text = "التمارين الرياضية تحسن جودة النوم لدى البالغين"
    project(text, title="دراسة عشوائية")
    server = serve()
    me = tab(server.page(), **PHONE)
    me.read()
    me.page.get_by_role("switch").tap()
    expect(me.document.locator(".suggested")).to_have_count(0)
    prose = me.page.locator("[data-field=text]")
    expect(prose).to_have_css("direction", "rtl")
    me.page.touchscreen.tap(*me.points("النوم")[0])
    # A long press belongs to the phone's system; what the page sees of it is a selection.
    prose.evaluate("node => getSelection().setBaseAndExtent(node.firstChild, 24, node.firstChild, 30)")
    me.button("Against").tap()
    me.expect_marks("جودة النوم")
    for key in ("h", "ArrowLeft", "Enter"):
        me.page.keyboard.press(key)
    me.expect_marks("عشوائية", "جودة النوم")
    me.document.locator("mark").first.tap()
    me.audit()
    me.button("Relevant").tap()
    expect(me.document).to_contain_text("Nothing left to read")
    assert stored(server.log()[0], text) == {("جودة النوم", "irrelevant")}


def test_suggestions_are_accepted_as_such_and_can_be_switched_off(review, serve, tab):
    server = serve()
    me = tab(server.page())
    me.read()
    suggested = me.document.locator(".suggested").all_text_contents()
    assert suggested
    me.page.keyboard.press("a")
    me.expect_marks(*suggested)
    me.decide("r")
    assert [span.accepted for span in server.log()[0].highlights] == [True] * len(suggested)
    me.page.keyboard.press("e")
    expect(me.page.locator(".suggested, .guess")).to_have_count(0)
    me.page.reload()
    me.decide("i")
    expect(me.page.locator(".suggested, .guess")).to_have_count(0)


def test_a_late_answer_does_not_bring_back_suggestions_that_were_switched_off(review, serve, tab):
    me, held = tab(serve().page()), []
    me.read()
    me.page.route("**/document?*hints=true*", lambda route: held.append(route))
    with me.page.expect_request("**/document?*hints=true*"):
        me.page.evaluate("dispatchEvent(new Event('focus'))")
    me.page.keyboard.press("e")
    expect(me.page.locator(".suggested")).to_have_count(0)
    with me.page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    me.page.wait_for_timeout(200)
    assert me.page.locator(".suggested").count() == 0


def test_a_highlight_becomes_a_keyword_in_one_click(project, serve, tab):
    project("Tests on zebrafish and hamsters.", "More zebrafish and hamsters.")
    server = serve()
    me = tab(server.page())
    me.read()
    me.drag("hamsters")
    me.button("Keyword").click()
    me.button("Pen: Against").click()
    me.drag("zebrafish")
    me.button("Keyword").last.click()
    expect(me.document.locator(".keyword")).to_have_text(["zebrafish"])
    me.decide("r")
    expect(me.page.locator("#keywords li")).to_have_text(["zebrafish", "hamsters"])
    assert server.parts.workspace.project("review").keywords() == [
        Keyword("zebrafish", "irrelevant"),
        Keyword("hamsters", "relevant"),
    ]


def test_only_a_doi_or_a_web_address_becomes_a_link(folder, serve, tab):
    with highlit.Project.create(folder / "review.highlit", task="screen") as made:
        made.add(
            [
                {"id": "doi", "title": "First", "doi": "https://doi.org/10.1000/a#b<c>", "url": ""},
                {"id": "script", "title": "Second", "doi": "", "url": "javascript:alert(1)"},
            ]
        )
    server = serve()
    me = tab(server.page("read?id=doi"))
    expect(me.document.get_by_role("link")).to_have_attribute("href", "https://doi.org/10.1000/a%23b%3Cc%3E")
    me.page.goto(server.page("read?id=script"))
    me.read()
    expect(me.document.get_by_role("link")).to_have_count(0)


def test_several_of_many_classes(project, serve, tab):
    names = [f"topic {letter}" for letter in "abcdefghijkl"]
    project("One text.", "Another text.", task="classify", labels=names, multilabel=True)
    server = serve()
    me = tab(server.page())
    me.decide("2", "/", "k", "Enter", "Enter")
    me.audit()
    me.decide("Enter")
    assert [entry.labels for entry in server.log()] == [("topic b", "topic k"), ()]


def test_a_double_or_held_key_decides_one_document(review, serve, tab):
    server = serve()
    me = tab(server.page())
    first = me.read()
    # Pressed again the moment that the next document appears.
    me.document.evaluate(
        """node => new MutationObserver((_, observer) => {
          observer.disconnect();
          setTimeout(() => node.dispatchEvent(new KeyboardEvent("keydown", { key: "i", bubbles: true })));
        }).observe(node, { attributeFilter: ["data-id"] })"""
    )
    me.page.keyboard.down("r")
    me.expect_after(first)
    second = me.read()
    me.page.keyboard.down("r")
    me.page.keyboard.up("r")
    assert me.decide("s") == second
    assert [(entry.id, entry.action) for entry in server.log()] == [(first, "label"), (second, "skip")]


def test_a_decision_outlasts_the_server_and_the_tab(review, serve, tab):
    server = serve()
    me = tab(server.page())
    me.expects_refusals = True
    banner = me.page.locator("#connection")
    first = me.read()
    server.stop()
    me.page.keyboard.press("r")
    expect(banner).to_contain_text("Your decision is kept")
    server.start()
    expect(banner).to_be_hidden()
    me.expect_after(first)

    second = me.read()
    server.stop()
    me.page.keyboard.press("i")
    expect(banner).to_contain_text("Your decision is kept")
    me.page.close()
    server.start()
    assert tab(server.page(), beside=me).id not in (first, second)
    assert [(entry.id, entry.labels) for entry in server.log()] == [
        (first, ("relevant",)),
        (second, ("irrelevant",)),
    ]


def test_a_lost_answer_stores_once_and_a_refusal_keeps_the_marks(review, serve, tab):
    server = serve()
    me = tab(server.page())
    me.expects_refusals = True
    me.page.route("**/decisions", lambda route: (route.fetch(), route.abort()), times=1)
    first = me.decide("r")
    assert [entry.id for entry in server.log()] == [first]

    second = me.read()
    me.page.route(
        "**/decisions", lambda route: route.fulfill(status=507, json={"detail": "The disk is full."}), times=1
    )
    for key in ("h", "Enter", "i"):
        me.page.keyboard.press(key)
    expect(me.toast).to_have_text("Your decision was not stored. The disk is full.")
    assert me.decide("i") == second
    assert len(server.log()) == 2 and len(server.log()[1].highlights) == 1


@pytest.fixture
def ready(review, serve, tab):
    """A reader at the first record, the id of the one that was chosen to follow it, and their server."""
    server = serve()
    me = tab(server.page("team"))
    with me.page.expect_response("**/next?exclude=*") as answer:
        me.go("Read")
    following = answer.value.json()[0]["document"]["id"]
    me.read()
    return me, following, server


def test_the_next_record_needs_no_answer_but_only_the_disk_makes_a_decision_count(ready):
    me, following, server = ready
    first, held, count = me.id, [], me.page.locator("#decided")
    me.expects_refusals = True
    me.page.route("**/decisions", lambda route: held.append(route), times=1)
    me.page.get_by_label("Note").fill("Keep this")
    for key in ("Escape", "r"):
        me.page.keyboard.press(key)
    expect(me.page.locator("#paper")).to_have_class(re.compile("waiting"))
    assert (me.id, count.text_content(), me.page.locator("#last .dot").count()) == (following, "0", 0)

    held[0].fulfill(status=507, json={"detail": "The disk is full."})
    expect(me.toast).to_contain_text("not stored")
    assert me.decide("r") == first
    expect(count).to_have_text("1")
    assert [(entry.id, entry.note) for entry in server.log()] == [(first, "Keep this")]


def test_a_record_that_was_chosen_ahead_is_marked_by_the_newest_model(ready):
    me, following, server = ready
    project = server.parts.workspace.project("review")
    before = project.predict(following)[0].probabilities["relevant"]
    me.decide("i")
    after = project.predict(following)[0].probabilities["relevant"]
    assert f"{before:.0%}" != f"{after:.0%}"
    expect(me.page.locator(".guess")).to_contain_text(f" {after:.0%} ")


def stop_the_clock(me):
    """From now on the model seems to answer in no time."""
    me.page.clock.pause_at("2100-01-01")
    with me.page.expect_response("**/next?exclude=*") as answer:
        me.page.evaluate("dispatchEvent(new Event('focus'))")
    answer.value.finished()
    me.page.wait_for_timeout(READING_MS)


@pytest.mark.parametrize("keys", [("h", "Enter", "i"), ("r",)])
def test_after_a_highlight_or_a_find_a_quick_model_chooses_again(ready, keys):
    me, _, server = ready
    sheets = me.page.request.get(f"{server.url}/api/projects/review/next?count=9").json()
    me.page.route("**/next?hints=*", lambda route: route.fulfill(json=sheets[-1:]))
    stop_the_clock(me)
    for key in keys:
        me.page.keyboard.press(key)
    expect(me.document).to_have_attribute("data-id", sheets[-1]["document"]["id"])


def test_a_model_that_turns_slow_does_not_hold_up_the_reader(ready):
    me, following, _ = ready
    stop_the_clock(me)
    me.page.route("**/next*", lambda route: None)
    for key in ("h", "Enter", "r"):
        me.page.keyboard.press(key)
    me.page.clock.run_for(50)
    expect(me.document).to_have_attribute("data-id", following)


def test_every_fifth_document_is_a_random_check_however_it_came(project, serve, tab):
    project(*(f"Order {i % 37} of shop {i}" for i in range(1000)), task="classify", labels=["a", "b", "c"])
    server = serve()
    me = tab(server.page())
    for number in range(10):
        me.decide(*(("h", "Enter") if number == 8 else ()), str(number % 3 + 1))
    assert [place for place, entry in enumerate(server.log(), 1) if entry.drawn == "random"] == [5, 10]


def test_two_tabs_stay_consistent(review, serve, tab):
    server = serve()
    one = tab(server.page())
    other, elsewhere = tab(server.page(), beside=one), tab(server.page())
    elsewhere.expects_refusals = True
    assert one.read() == other.read() == elsewhere.read()
    first = one.decide("r")
    other.expect_after(first)
    expect(other.page.locator("#decided")).to_have_text("1")
    assert elsewhere.decide("i") == first
    expect(elsewhere.toast).to_contain_text("decided elsewhere")
    assert [entry.labels for entry in server.log()] == [("relevant",)]


def test_the_encoders_progress_shows_while_reading_goes_on(project, serve, tab, monkeypatch):
    finish = threading.Event()

    def slow_prepare(corpus, name, progress, *_):
        progress(2, 5)
        finish.wait(60)
        raise highlit.InputError("The download broke off.")

    monkeypatch.setattr(Corpus, "prepare", slow_prepare)
    project(*(f"Study number {i}." for i in range(5)), encoder="some/model")
    me = tab(serve().page())
    expect(me.page.locator(".encoder")).to_contain_text("40%")
    me.decide("r")
    finish.set()
    expect(me.page.locator(".encoder")).to_contain_text("The download broke off.")
    me.decide("i")


def test_a_reason_outlives_a_new_note_but_not_a_new_label(project, serve, tab):
    project("Mice ran in wheels.", "Adults walked daily.")
    server = serve()
    me = tab(server.page())
    id = me.decide("x", "1")
    expect(me.page.locator("#save-hint")).to_be_hidden()
    for key in "ir":
        me.page.goto(f"{server.page()}?id={id}")
        expect(me.page.locator("#save-hint")).to_be_visible()
        me.page.get_by_label("Note").fill("Second look")
        me.decide("Escape", key)
    assert [entry.reason for entry in server.log()] == ["Wrong population", "Wrong population", ""]
