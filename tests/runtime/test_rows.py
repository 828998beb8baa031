import pytest
from selenium.webdriver.support.wait import WebDriverWait

from support.school import HEADINGS, PASSWORD, enrolment
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.choices import Choices
from webhand.automation.rows.ledger import open_ledger
from webhand.automation.rows.plan import make_plan
from webhand.core.control import StopSignal, Unattended
from webhand.runtime.models import Models
from webhand.runtime.rows import Clerk
from webhand.runtime.session import Session
from webhand.sheets.reading import read_sheet


class Quiet:
    def perform(self, session, row, events):
        return session.run(events)

    def ended(self, row, result):
        pass


@pytest.fixture
def enter(driver, school, stand_in, tmp_path):
    def run(*lines, person=None, **choices):
        path = tmp_path / "pupils.csv"
        path.write_text(HEADINGS + "\n".join(lines))
        plan = make_plan(enrolment(school.start), read_sheet(path), Choices(fixed={"password": PASSWORD}, **choices))
        with open_ledger(plan, tmp_path / "enrol.json", None) as ledger:
            batch = Batch(ledger, person or Unattended())
            Clerk(Session(driver, Models(StopSignal()), batch), batch, Quiet()).lead()
        return list(ledger.standings.values())

    return run


def statuses(standings):
    return " ".join(standing.status for standing in standings)


def test_a_rehearsal_submits_nothing_and_the_next_run_is_still_signed_in(enter, school):
    assert statuses(enter("Ada,,,1,,", "Bo,,Other,2,,", rehearse=True)) == "rehearsed failed"
    assert school.pupils == []
    assert enter("Ada,,,1,,")[0].remembered == {"number": "P1"}
    assert (school.names, school.sign_ins) == (["Ada"], 1)


def test_refused_rows_have_failed_and_three_alike_stop_the_run(enter, school):
    standings = enter("Ada,,,a,,", "Bo,,,b,,", "Cy,,,c,,", "Di,,,4,,")
    assert statuses(standings) == "failed failed failed waiting"
    assert "Locker" in standings[0].note
    assert school.pupils == []


def test_a_sign_in_page_pauses_and_a_submission_that_met_one_is_not_called_done(enter, school, site, driver):
    class SigningIn(Unattended):
        def take_over(self, request):
            asked.append(request)
            fill = "user.value = 'office'; password.value = arguments[0]; enter.click()"
            driver.execute_script(fill, PASSWORD)
            WebDriverWait(driver, 60).until(lambda _: driver.find_elements("id", "next"))
            return True

    def expire_before_enrolling(request):
        answer = second_page(request)
        if b"name=Bo" in request.body:
            school.sign_everyone_out()
        return answer

    asked, second_page = [], site.routes["/second"]
    site.route("/second", expire_before_enrolling)
    school.on_enrol = lambda: school.names == ["Ada"] and school.sign_everyone_out()
    assert statuses(enter("Ada,,,1,,", "Bo,,,2,,", "Cy,,,3,,", person=SigningIn())) == "done unsure done"
    assert school.names == ["Ada", "Cy"]
    assert asked == ["Paused. The site is asking you to sign in."] * 2
