"""Who gets in, and what other sites and proxies can do."""

import re
import socket
import sys
import time
from contextlib import ExitStack

import httpx2
import pytest
from fastapi.routing import iter_route_contexts
from starlette.testclient import TestClient
from web.driver import make_server

from highlit import InputError, demo
from highlit.web import limits, locality, people
from highlit.web.app import create_app
from highlit.web.site import Site, origin_of

PUBLIC = "https://review.example.org"
OPEN = {"GET /join", "GET /api/session", "POST /api/session", "DELETE /api/session"}
ANY_REVIEWER = {"GET /", "GET /openapi.json", "GET /api/projects", "GET /api/formats"}
# Every route that is not named here must refuse a reviewer, so a new one has to be placed.
OWN_PROJECT = {f"GET /projects/review/{page}" for page in ("read", "library", "insight", "team")} | {
    f"{method} /api/projects/review/{name}"
    for method, names in {
        "GET": "next document status documents mistakes recall accuracy words keywords imports settings "
        "agreement conflicts pdf",
        "POST": "decisions undo keywords predict",
        "PUT": "pdf link",
        "DELETE": "keywords attachment",
    }.items()
    for name in names.split()
}


class Team:
    """A server behind a TLS proxy: every request arrives from loopback."""

    def __init__(self, folder, running):
        self.server = make_server(folder, Site(public_url=PUBLIC))
        self.app = create_app(self.server)
        running.callback(self.server.workspace.close)
        self.owner = self.client(self.server.people.invite())

    def client(self, invitation=None):
        client = TestClient(
            self.app, f"{PUBLIC}/api/projects/review/", client=("127.0.0.1", 1), follow_redirects=False
        )
        client.headers["X-CSRFToken"] = client.get(f"{PUBLIC}/api/session").json()["csrf"]
        if invitation:
            sign_in(client, invitation).raise_for_status()
        return client

    def invite(self, name):
        return (
            self.owner.post("invitations", json={"name": name}).json()["link"].removeprefix(f"{PUBLIC}/join#")
        )

    def routes(self):
        for route in iter_route_contexts(self.app.routes):
            path = re.sub(r"\{\w+\}", "1", route.path.replace("{project}", "review"))
            yield from (f"{method} {path}" for method in route.methods or () if method != "HEAD")


def sign_in(client, invitation):
    return client.post(f"{PUBLIC}/api/session", json={"invitation": invitation})


def call(client, route):
    method, path = route.split()
    return client.request(method, PUBLIC + path, json={})


@pytest.fixture
def start(review, folder):
    with ExitStack() as running:
        yield lambda: Team(folder, running)


@pytest.fixture
def team(start):
    return start()


def test_every_route_refuses_a_stranger(team):
    routes, stranger = set(team.routes()), team.client()
    assert routes > OPEN | ANY_REVIEWER | OWN_PROJECT
    stranger.cookies.set(team.server.cookie("session"), "made up")
    for route in routes - OPEN:
        answer = call(stranger, route)
        assert (answer.status_code, answer.headers.get("location")) in [(401, None), (303, "/join")], route
    for route in OPEN:
        assert "review" not in call(stranger, route).text.replace("reviewer", ""), route


def test_owners_routes_refuse_a_reviewer_and_no_others_do(team):
    reviewer = team.client(team.invite("Ben"))
    routes = set(team.routes()) - OPEN
    assert {
        route for route in routes if call(reviewer, route).status_code != 403
    } == ANY_REVIEWER | OWN_PROJECT
    assert [route for route in routes if call(team.owner, route).status_code in (401, 403, 500)] == []


def test_an_invitation_is_to_one_project(team, folder):
    demo.create(folder / "other.highlit").close()
    reviewer = team.client(team.invite("Ben"))
    assert {call(reviewer, route.replace("review", "other")).status_code for route in OWN_PROJECT} == {403}
    assert [one["name"] for one in reviewer.get(f"{PUBLIC}/api/projects").json()] == ["review"]
    sign_in(reviewer, team.server.people.invite("other", "Benjamin"))
    assert [reviewer.get(f"../{name}/settings").json()["reviewer"] for name in ("review", "other")] == [
        "Ben",
        "Benjamin",
    ]


def test_a_link_works_once_within_a_week_and_not_in_the_owners_browser(team, monkeypatch):
    first, late = team.invite("Ben"), team.invite("Cem")
    assert sign_in(team.owner, first).status_code == 400
    assert [sign_in(team.client(), first).status_code for _ in range(2)] == [200, 400]
    later = time.time() + people.INVITATION_SECONDS + 1
    monkeypatch.setattr(people.time, "time", lambda: later)
    assert sign_in(team.client(), late).status_code == 400


def test_revoking_ends_sessions_and_links_also_after_a_restart(start):
    team = start()
    ben, cem, unused = team.client(team.invite("Ben")), team.client(team.invite("Cem")), team.invite("Ben")
    team.owner.delete("invitations", params={"name": "Ben"})
    assert ben.get("status").status_code == 401
    restarted = start()
    assert sign_in(restarted.client(), unused).status_code == 400
    for client, status in [(ben, 401), (cem, 200)]:
        again = restarted.client()
        again.cookies.update(client.cookies)
        assert again.get("status").status_code == status


def test_signing_out_ends_the_session_on_the_server(team):
    thief = team.client()
    thief.cookies.update(team.owner.cookies)
    team.owner.delete(f"{PUBLIC}/api/session")
    assert thief.get("status").status_code == 401


def test_no_file_holds_a_secret(team, folder, state):
    unused, reviewer = team.invite("Cem"), team.client()
    cookie = sign_in(reviewer, team.invite("Ben")).headers["set-cookie"]
    assert all(flag in cookie for flag in ("__Host-", "HttpOnly", "Secure", "SameSite=lax"))
    session = re.match(r"[^=]+=([^;]+)", cookie)[1]
    projects, kept = (
        b"".join(p.read_bytes() for p in root.rglob("*") if p.is_file()) for root in (folder, state)
    )
    for secret in (unused, session):
        assert secret.encode() not in projects + kept
        assert people.digest(secret).encode() in kept and people.digest(secret).encode() not in projects


def test_a_change_needs_the_csrf_token(team):
    body = {"words": ["yoga"], "label": "relevant"}
    assert team.owner.post("keywords", json=body, headers={"X-CSRFToken": "wrong"}).status_code == 403
    assert (
        team.owner.post("keywords", json=body, headers={"Origin": "https://elsewhere.example"}).status_code
        == 403
    )
    assert team.owner.post("keywords", json=body, headers={"Origin": PUBLIC}).status_code == 204


def test_sign_in_and_sessions_are_rate_limited(team, monkeypatch):
    stranger = team.client()
    assert [sign_in(stranger, "guess").status_code for _ in range(30)] == [400] * 29 + [429]
    monkeypatch.setattr(limits, "SESSION_RATE", limits.parse("2/minute"))
    assert [team.owner.get("settings").status_code for _ in range(3)] == [200, 200, 429]


def test_the_owner_cannot_take_a_reviewers_name_or_vote_under_two(team):
    team.owner.patch("settings", json={"votes": 2})
    team.invite("Ben")
    assert [team.owner.put("name", json={"name": name}).status_code for name in ("Ben", "Ana")] == [400, 204]
    assert team.owner.post("invitations", json={"name": "Ana"}).status_code == 400
    team.owner.post("decisions", json={"id": "a1", "labels": ["relevant"]})
    assert team.owner.put("name", json={"name": "Ana again"}).status_code == 400


def test_an_owner_who_began_unnamed_gets_no_second_vote(team):
    team.owner.post("decisions", json={"id": "a1", "labels": ["relevant"]})
    team.owner.patch("settings", json={"votes": 2})
    assert [team.owner.put("name", json={"name": name}).status_code for name in ("Ana", "me")] == [400, 204]


def test_flipping_an_open_vote_changes_no_answer_to_anyone_else(team):
    team.owner.patch("settings", json={"votes": 3})
    ben, cem = (team.client(team.invite(name)) for name in ("Ben", "Cem"))
    for client, id, label in [
        (cem, "a2", "relevant"),
        (cem, "a3", "irrelevant"),
        (team.owner, "a3", "relevant"),
    ]:
        client.post("decisions", json={"id": id, "labels": [label]}).raise_for_status()
    reads = [route.split()[1] for route in team.routes() if route.startswith("GET") and "/review/" in route]
    reads += [
        f"/api/projects/review/{path}"
        for path in (
            "report/decisions.csv",
            "report/prisma.svg",
            "documents?by=Ben",
            "documents?text=hush",
            "documents?decision=relevant",
            "documents?order=score",
        )
    ]

    def seen_after(label, start):
        vote = {
            "id": "a1",
            "labels": [label],
            "note": f"hush {label}",
            "reason": "hush",
            "highlights": [{"start": start, "end": 30}],
        }
        ben.post("decisions", json=vote).raise_for_status()
        ben.post("keywords", json={"words": ["hush"], "label": label})
        asked = {path: PUBLIC + path + ("?id=a1" if path.endswith("/document") else "") for path in reads}
        seen = {
            (who, path): client.get(url).content
            for who, client in enumerate([cem, team.owner])
            for path, url in asked.items()
        }
        ben.post("undo", json={})
        return seen

    first, second = seen_after("relevant", 0), seen_after("irrelevant", 9)
    assert [key for key in first if first[key] != second[key] or b"hush" in first[key]] == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Referer": "https://proxy.example/projects/review/read"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
        {"X-Forwarded-For": "203.0.113.9"},
        {"Forwarded": "for=203.0.113.9"},
        {"Via": "1.1 proxy"},
    ],
    ids=str,
)
def test_a_local_project_is_closed_to_other_sites_and_to_proxies(headers, review, api):
    decision = {"id": "a1", "labels": ["relevant"]}
    assert api.get("documents", headers=headers).status_code == 403
    assert api.post("decisions", json=decision, headers=headers).status_code == 403
    assert api.get("status").json()["status"]["decided"] == 0


def test_a_proxy_that_adds_no_header_is_known_by_its_protocol(review, serve):
    port = serve().port
    for version, status in [("1.0", b"403"), ("1.1", b"200")]:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(f"GET /api/projects HTTP/{version}\r\nHost: 127.0.0.1:{port}\r\n\r\n".encode())
            assert connection.recv(100).split()[1] == status


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells whose a connection is.")
def test_a_proxy_that_leaves_no_trace_is_known_by_its_account(review, serve, monkeypatch):
    url = f"{serve().url}/api/projects"
    assert httpx2.get(url, trust_env=False).status_code == 200
    monkeypatch.setattr(locality, "OWN_ACCOUNTS", {max(locality.OWN_ACCOUNTS) + 1})
    answer = httpx2.get(url, trust_env=False)
    assert answer.status_code == 403 and "another account" in answer.json()["detail"]


def test_a_shared_server_hands_out_no_copy_of_the_project(team):
    assert "open votes" in team.owner.get("copy").json()["detail"]


def test_a_link_from_another_site_opens_a_page_under_a_strict_policy(api):
    page = api.get(
        "http://localhost/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    )
    policy = page.headers["content-security-policy"]
    assert page.status_code == 200 and "default-src 'self'" in policy and "unsafe" not in policy


def test_sign_in_is_on_anywhere_but_loopback():
    assert not any(Site(host).sign_in for host in ("127.0.0.1", "localhost", "::1"))
    assert all(Site(host).sign_in for host in ("0.0.0.0", "::", "", "192.0.2.7", "laptop.local"))


def test_a_public_url_is_an_origin():
    assert origin_of("HTTPS://Review.example.org:443/") == PUBLIC
    for url in ("review.example.org", f"{PUBLIC}/highlit", "https://", f"{PUBLIC}:port", ""):
        with pytest.raises(InputError, match="public URL"):
            origin_of(url)
