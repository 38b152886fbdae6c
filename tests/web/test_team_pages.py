"""Two people, each in a browser of their own."""

from playwright.sync_api import expect

import highlit

TEXT = "Adults walked daily, and mice ran in wheels. Study number {}."
PDF = {"name": "paper.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n%%EOF\n"}


def make_project(folder, count, **settings):
    with highlit.Project.create(folder / "review.highlit", task="screen", **settings) as project:
        project.add([{"id": str(i), "text": TEXT.format(i)} for i in range(count)], deduplicate=False)


def test_two_browsers_screen_blind_disagree_resolve_and_download_the_report(folder, serve, tab):
    make_project(folder, 3, votes=2)
    server = serve(sign_in=True)
    ana = tab(f"{server.url}/join#{server.parts.people.invite()}")
    ana.audit()
    ana.button("Sign in").click()
    ana.page.get_by_role("link", name="review").click()
    ana.page.get_by_label("Your name").fill("Ana")
    ana.button("Use this name").click()
    ana.read()
    ana.go("Team")
    ana.page.get_by_label("A reviewer's name").fill("Ben")
    ana.button("Invite").click()
    ben = tab(ana.page.locator("#invitation").input_value())
    ben.button("Sign in").click()
    expect(ben.page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Read", "Library", "Insight", "Team"]
    )

    ana.go("Read")
    for _ in range(3):
        if ana.read() == "0":
            ana.drag("Adults walked")
            ana.page.get_by_label("Note").fill("Clearly people")
            ana.page.keyboard.press("Escape")
        ana.decide("i" if ana.id == "2" else "r")
    ben.go("Library")
    expect(ben.page.locator(".entry .chip")).to_have_text(["Undecided"] * 3)
    ben.go("Read")
    for _ in range(3):
        if ben.read() == "0":
            ben.expect_marks()
            assert "Clearly people" not in ben.page.content() + ben.page.get_by_label("Note").input_value()
            ben.drag("mice ran")
        ben.decide("r" if ben.id == "1" else "i")

    ana.go("Team")
    ballots = ana.page.locator(".conflict .ballot")
    expect(ballots).to_contain_text(["Clearly people", "Irrelevant"])
    expect(ballots.locator("mark")).to_have_text(["Adults walked", "mice ran"])
    left, right = (ballot.bounding_box() for ballot in ballots.all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    expect(ana.page.locator(".figure")).to_have_text(["0.40", "67%", "0"])
    ana.audit()
    ana.page.get_by_label("Note on the resolution").fill("Agreed by phone")
    ana.button("Relevant").click()
    expect(ana.page.get_by_text("No conflicts")).to_be_visible()

    ana.go("Finish")
    assert b"Records screened" in ana.download(ana.button("Diagram (SVG)").click)
    assert ana.download(ana.button("Diagram (PDF)").click).startswith(b"%PDF")
    assert "0.40" in ana.download(ana.button("Methods").click).decode()
    log = ana.download(ana.button("Log of decisions").click).decode().splitlines()
    assert len(log) == 8 and all(part in log[-1] for part in ("Ana", "resolve", "Agreed by phone"))

    server.stop()
    server.start()
    ana.expects_refusals = ben.expects_refusals = True
    ana.go("Team")
    ana.button("Revoke Ben").click()
    ana.button("Revoke").click()
    expect(ana.button("Revoke Ben")).to_have_count(0)
    ben.page.reload()
    expect(ben.page.get_by_text("Sign in with your link")).to_be_visible()


def test_someone_who_began_alone_stays_one_reviewer_when_votes_are_added(folder, serve, tab):
    make_project(folder, 2)
    server = serve()
    me = tab(server.page())
    first = me.decide("r")
    server.parts.workspace.project("review").configure(votes=2)
    me.page.reload()
    me.page.get_by_label("Your name").fill("Ana")
    me.button("Use this name").click()
    expect(me.page.get_by_role("dialog")).to_contain_text("counts as another person")
    me.page.keyboard.press("Escape")
    me.button("I made the decisions so far").click()
    assert me.decide("i") != first
    expect(me.document).to_contain_text("Nothing left to read")
    assert [entry.reviewer for entry in server.log()] == ["me", "me"]


def test_a_copy_goes_to_a_colleague_and_is_merged_back(folder, serve, tab, tmp_path):
    make_project(folder, 3, votes=2)
    server = serve()
    server.parts.workspace.project("review").label("0", "relevant", reviewer="Ana")
    me = tab(server.page("team"))
    (copy := tmp_path / "Ben's.highlit").write_bytes(me.download(me.button("Download a copy").click))
    with highlit.Project.open(copy) as project:
        project.label("0", "irrelevant", reviewer="Ben")
    me.page.locator("input[type=file]").set_input_files(copy)
    expect(me.toast).to_contain_text("Ben's.highlit added 1 decision")
    expect(me.page.locator(".conflict .ballot strong")).to_have_text(["Ana", "Ben"])


def test_the_full_text_round(folder, serve, tab):
    make_project(folder, 3)
    server = serve()
    me = tab(server.page())
    me.expects_refusals = True
    me.decide("r"), me.decide("r"), me.decide("m")
    me.go("Finish")
    me.button("Start with 2 records").click()
    expect(me.toast).to_contain_text("must be settled first")
    me.page.get_by_role("link", name="1 maybe").click()
    me.page.locator(".entry a").click()
    me.read()
    me.page.keyboard.press("r")
    expect(me.page.get_by_text("Nothing found")).to_be_visible()
    me.go("Finish")
    me.button("Start with 3 records").click()

    me.page.locator("#attachment input[type=file]").set_input_files(PDF)
    link = me.page.get_by_role("link", name="paper.pdf").get_attribute("href")
    assert me.page.request.get(server.url + link).body() == PDF["buffer"]
    me.decide("r")
    me.page.get_by_label("Link to the full text").fill("https://example.org/paper")
    me.button("Attach the link").click()
    expect(me.page.get_by_role("link", name="example.org")).to_be_visible()
    me.audit()
    me.decide("i", "1")
    me.read()
    me.button("Not retrieved").click()
    expect(me.document).to_contain_text("Every record is decided")
    second_round = [(entry.action, entry.reason) for entry in server.log() if entry.stage == "full_text"]
    assert second_round == [("label", ""), ("label", "Wrong population"), ("not_retrieved", "")]

    me.go("Finish")
    me.page.get_by_label("Which records").select_option("relevant")
    assert me.download(me.button("Export").click).count(b"ER  -") == 1
    me.page.get_by_label("Decisions on").select_option("abstract")
    assert me.download(me.button("Export").click).count(b"ER  -") == 3
