"""Fills an empty Gitea with `seed/gitea.toml`, through its API, and through its forms where it has no API."""

from base64 import b64encode
from typing import Any

import httpx2

from webhand.core.errors import SetupError

from .hosting import PASSWORD, USER, email_of, seed

Entry = dict[str, Any]


def fill(api: httpx2.Client, browser: httpx2.Client) -> None:
    content, people = seed("gitea"), seed("people")
    for login, name in (people | content["guests"]).items():
        account = {"username": login, "full_name": name, "email": email_of(login), "password": PASSWORD}
        _send(api, "POST", "/admin/users", None, **account, must_change_password=False)
    organisation = content["organisation"]
    _send(api, "POST", "/orgs", USER, **organisation)
    owners = _send(api, "GET", f"/orgs/{organisation['username']}/teams", USER)[0]
    for login in people:
        _send(api, "PUT", f"/teams/{owners['id']}/members/{login}", USER)
    for entry in content["repository"]:
        _Repository(api, entry, people).fill()
    for team in content["teams"]:
        _add_team(api, organisation["username"], **team)
    for method, path, fields in content["requests"]:
        _send(api, method, path, USER, **fields)
    browser.post("/user/login", data={"user_name": USER, "password": PASSWORD}).raise_for_status()
    for path, fields in content["forms"]:
        browser.post(path, data=fields | {"_csrf": browser.cookies["_csrf"]}).raise_for_status()


def _add_team(api: httpx2.Client, organisation: str, members: list[str], **fields: str) -> None:
    rights = dict.fromkeys(("repo.code", "repo.issues", "repo.wiki"), "read")
    team = _send(api, "POST", f"/orgs/{organisation}/teams", USER, permission="read", units_map=rights, **fields)
    for login in members:
        _send(api, "PUT", f"/teams/{team['id']}/members/{login}", USER)


class _Repository:
    def __init__(self, api: httpx2.Client, entry: Entry, people: dict[str, str]) -> None:
        self._api, self._entry, self._people = api, entry, people
        self._owner, self._name = entry["name"].split("/")
        self._keeper = self._owner if self._owner in people else USER
        self._ids: dict[str, int] = {}

    def fill(self) -> None:
        entry = self._entry
        place = "/user/repos" if self._owner in self._people else f"/orgs/{self._owner}/repos"
        _send(self._api, "POST", place, self._keeper, name=self._name, description=entry["description"])
        for name, colour in entry.get("labels", {}).items():
            self._ids[name] = self._post("labels", self._keeper, name=name, color=colour)["id"]
        for title, due in entry.get("milestones", {}).items():
            self._ids[title] = self._post("milestones", self._keeper, title=title, due_on=f"{due}T12:00:00Z")["id"]
        for commit in entry.get("commit", ()):
            self._commit(commit)
        for issue in entry.get("issues", ()):
            self._open(issue)
        for pull in entry.get("pulls", ()):
            self._post("pulls", pull["by"], title=pull["title"], head=pull["branch"], base="main")
        for release in entry.get("releases", ()):
            self._post("releases", self._keeper, target_commitish="main", **release)
        for branch in entry.get("branches", ()):
            self._post("branches", self._keeper, new_branch_name=branch)
        for title, text in entry.get("wiki", {}).items():
            self._post("wiki/new", self._keeper, title=title, content_base64=b64encode(text.encode()).decode())
        for login in entry.get("stars", ()):
            _send(self._api, "PUT", f"/user/starred/{entry['name']}", login)

    def _commit(self, commit: Entry) -> None:
        by, when = commit["by"], f"{commit['on']}T12:00:00Z"
        author = {"name": self._people[by], "email": email_of(by)}
        files = [
            {"operation": "create", "path": path, "content": b64encode(text.encode()).decode()}
            for path, text in commit["files"].items()
        ]
        details = {"author": author, "committer": author, "dates": {"author": when, "committer": when}}
        self._post("contents", by, message=commit["message"], files=files, new_branch=commit.get("branch"), **details)
        if release := commit.get("release"):
            self._post("releases", by, target_commitish="main", **release)

    def _open(self, issue: Entry) -> None:
        number = self._post(
            "issues",
            issue["by"],
            title=issue["title"],
            body=issue.get("body", ""),
            labels=[self._ids[name] for name in issue.get("labels", ())],
            milestone=self._ids[issue["milestone"]] if "milestone" in issue else 0,
            assignees=issue.get("assignees", []),
            closed=issue.get("closed", False),
        )["number"]
        for login, text in issue.get("comments", ()):
            self._post(f"issues/{number}/comments", login, body=text)

    def _post(self, path: str, login: str, /, **fields: Any) -> Any:
        return _send(self._api, "POST", f"/repos/{self._entry['name']}/{path}", login, **fields)


def _send(api: httpx2.Client, method: str, path: str, login: str | None, /, **fields: Any) -> Any:
    """Ask as the person with that login, or as the administrator."""
    reply = api.request(method, path, json=fields or None, headers={"Sudo": login} if login else {})
    if reply.is_error:
        raise SetupError(f"Gitea refused {method} {path} while it was being seeded: {reply.text}")
    return reply.json() if reply.content else None
