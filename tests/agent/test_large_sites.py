"""Plans on a site with many sections, which the agent reads in the background."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from support.pursuing import Planning
from webhand.core.interaction import Unattended

SECTIONS = ("Reports", "Calendar", "Help", "Branches", "Settings")
BRANCHES = {"north": ["Mop", "Pail", "Ladder"], "south": ["Rake", "Hose"]}
COMMANDS = ("/session/end", "/inbox?item=5&do=close", "/tidy?token=ab12", "/jobs/1/archive", "/jobs/2/archive")


def table(headings, rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<table><tr>{''.join(f'<th>{name}' for name in headings)}{body}</table>"


class Company:
    """Each branch has its own tools, and the people are three levels down."""

    def __init__(self, site):
        self.site, self.asked, self.posted = site, [], []
        labels = ("Log out", "Finished", "Tidy up", "Archive", "Archive")
        commands = "".join(f"<li><a href='{at}'>{label}</a>" for at, label in zip(COMMANDS, labels, strict=True))
        self.serve("/", "Home", f"<ul>{commands}</ul>")
        for address in (*COMMANDS, *(f"/{name.lower()}" for name in SECTIONS)):
            self.serve(urlsplit(address).path, "Page", "<p>Nothing here")
        self.serve("/settings", "Settings", "<ul><li><a href=/settings/access>Access</a></ul>")
        self.serve("/settings/access", "Access", "<ul><li><a href=/settings/access/people>People</a></ul>")
        people = [("Ann Lee", "York", "Active"), ("Bo Ray", "York", "Away"), ("Cy Fox", "Hull", "Active")]
        people += [("Di Orr", "Hull", "Away"), ("Ed Poe", "York", "Active")]
        rows = [(*person, "<button>Lock</button>") for person in people]
        self.serve("/settings/access/people", "People", table(("Name", "Town", "State", ""), rows))
        links = "".join(f"<li><a href=/branches/{name}>{name.title()} yard</a>" for name in BRANCHES)
        self.serve("/branches", "Branches", f"<ul>{links}</ul>")
        for name, tools in BRANCHES.items():
            at, title = f"/branches/{name}", f"{name.title()} yard"
            self.serve(at, title, f"<ul><li><a href={at}/tools>Tools</a></ul>")
            listing = table(("Name", "Hours"), [(tool, "1:45") for tool in tools])
            search = "<form><label>Name <input name=name></label><button>Apply</button></form>"
            self.serve(f"{at}/tools", f"Tools - {title}", f"<a href={at}/tools/new>New tool</a>{search}{listing}")
            fields = (
                "<label>Name <input name=name></label><label><input type=checkbox name=shared>Make it shared</label>"
            )
            buttons = "<button name=as value=draft>Save draft</button>"
            buttons += "<button name=as value=live style='background:blue'>Release</button>"
            self.serve(f"{at}/tools/new", f"New tool - {title}", f"<form method=post>{fields}{buttons}</form>")

    def serve(self, path, title, body):
        def respond(request):
            self.asked.append(request.path)
            if request.body:
                self.posted.append((path, dict(parse_qsl(request.body.decode()))))
            shown = "<p class=success>Saved</p>" if request.body else body
            menu = "".join(f"<a href=/{name.lower()}>{name}</a> " for name in SECTIONS)
            page = f"<!doctype html><title>{title}</title><nav>{menu}</nav><h1>{title}</h1>{shown}"
            return 200, {"Content-Type": "text/html"}, page.encode()

        self.site.route(path, respond)


@pytest.fixture
def company(site):
    return Company(site)


@pytest.fixture
def ask(pursue, company):
    def run(request, plan, intent="look", **options):
        return pursue(company.site.url("/"), request, model=Planning(plan, intent=intent), **options)

    return run


def test_a_list_three_levels_down_is_opened_at_once_and_no_command_is_fetched(ask, company):
    result = ask("how many people are away, for the archive", 'count("people", state="away")')
    assert result.answer == "2"
    assert [step.instruction for step in result.steps if step.action] == [
        f"Go to {company.site.url('/settings/access/people')}"
    ]
    assert not set(COMMANDS) & set(company.asked)


def test_a_record_is_found_on_the_page_that_mentions_it(ask):
    assert ask("what town is Cy Fox in", 'find("Cy Fox")\nread("town")').answer == "Hull"


@pytest.mark.parametrize("plan", ['count("tool", branch="south yard")', 'count("tool")'])
def test_the_part_of_the_site_that_the_request_names_is_used_even_if_the_plan_drops_it(ask, plan):
    assert ask("how many tools has north yard", 'count("tool")').answer == "3"
    assert ask("how many tools has south yard", plan).answer == "2"


def test_a_list_that_several_parts_have_is_asked_about(ask):
    result = ask("how many tools are there", 'count("tool")', person=Unattended(approves=True))
    assert (result.status, result.answer) == ("failed", None)
    assert "North yard" in result.steps[-1].message
    assert "South yard" in result.steps[-1].message


def test_a_condition_that_the_plan_drops_is_taken_from_the_lists_own_words(ask):
    assert ask("how many active people are in York", 'count("people", town="York")').answer == "2"


def test_a_button_in_a_row_is_not_its_state(ask):
    assert ask("how many people are locked", 'count("people", status="locked")').status != "done"


def test_hours_and_minutes_are_added_up(ask):
    assert ask("hours on the north yard tools", 'total("tool", "hours")').answer == "5:15"


@pytest.mark.parametrize(
    ("request_", "sent"),
    [
        ("add a tool Spade to south yard", {"name": "Spade", "as": "live"}),
        ("add a shared tool Spade to south yard, as a draft", {"name": "Spade", "shared": "on", "as": "draft"}),
    ],
)
def test_a_record_is_made_on_its_form_and_not_in_the_lists_filter(ask, company, request_, sent):
    assert ask(request_, 'create("tool", name="Spade")', intent="change").status == "done"
    assert company.posted == [("/branches/south/tools/new", sent)]
