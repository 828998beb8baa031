"""Forms of a name and a password that sign nobody in."""

from urllib.parse import parse_qsl

import pytest

from webhand.automation.format import Check, Presence
from webhand.automation.stages import sign_in_steps
from webhand.core.actions import Click, Type
from webhand.core.outcomes import Outcome
from webhand.core.values import Secret

FORM = """<form method=post action=/people><label>Navn <input name=who></label>
<label>Kode <input type=password name=word {}></label><button>OK</button></form>"""
MENU = "<nav><a href=/help>Hjelp</a> <span hidden><a href=/session/log_out>Avslutt</a></span></nav>"
PLAIN_MENU = "<nav><a href=/help>Hjelp</a></nav>"
GIVEN = {"password": "fern-42"}


def adding_a_user(bench, menu, form):
    """Returns the automation, and the list to which the site adds the names."""

    def add(request):
        names.append(dict(parse_qsl(request.body.decode()))["who"])
        return 303, {"Location": "/start"}, b""

    names = []
    bench.site.route("/people", add)
    bench.site.page("<h1>Hjelp</h1>", "/help")
    bench.page.driver.get(bench.site.page(menu + form, "/new"))
    name, password = bench.named("Navn"), bench.named("Kode")
    filling = Type(target=name, value="ola"), Type(target=password, value=Secret(secret="password"))
    sending = Click(target=bench.named("OK"))
    bench.open(f"{menu}<a href=/new>Ny</a>")
    steps = Click(target=bench.named("Ny")), *filling, sending, Click(target=bench.named("Hjelp"))
    return bench.automation(*steps), names


@pytest.mark.parametrize(("menu", "marks"), [(MENU, ""), (PLAIN_MENU, "autocomplete=new-password")])
def test_adding_a_user_is_a_change_and_is_never_passed_over(bench, menu, marks):
    automation, names = adding_a_user(bench, menu, FORM.format(marks))
    bench.stepper.access = "rehearse"
    assert (bench.replay(automation, GIVEN).steps[-1].outcome, names) == (Outcome.HELD_BACK, [])
    bench.stepper.access = "write"
    assert any(step.changes for step in bench.replay(automation, GIVEN).steps)
    bench.serve(f"{menu}<p>Ingen ledige plasser")
    assert (bench.replay(automation, GIVEN).steps[-1].outcome, names) == (Outcome.TARGET_MISSING, ["ola"])


def test_steps_whose_link_outlasts_them_are_not_repeated_as_if_the_site_had_timed_out(bench):
    automation, names = adding_a_user(bench, PLAIN_MENU, FORM.format(""))
    failing = Check(condition=Presence(subject="Takk"), seconds=0)
    assert not bench.replay(bench.automation(*automation.steps[:-1], failing), GIVEN).passed
    assert names == ["ola"]


def test_a_way_out_in_a_hidden_part_of_the_page_does_not_mean_signed_in(bench):
    automation, _ = adding_a_user(bench, f"{PLAIN_MENU}<div hidden><a href=/logout>Ut</a></div>", FORM.format(""))
    assert sign_in_steps(automation.steps) == 4
