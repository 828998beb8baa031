"""Totals from downloaded PDFs, entered into a form by one automation with the default model.

    python benchmarks/pdf_totals.py [--wanted "the total to pay"]

The browser prints the invoices of pdf_totals.toml, which differ in layout and language. The automation runs once for
each: it downloads the PDF, reads the total, types it and saves. What counts is the number that the server receives.
"""

import argparse
import base64
import sys
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path
from urllib.parse import parse_qsl

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.site import Site
from webhand.automation.format import Act, Automation, ReadValue
from webhand.automation.variables import values_for
from webhand.core.actions import Click, Download, Type
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.values import Variable
from webhand.runtime.models import Models
from webhand.runtime.requests import ReplayRequest
from webhand.runtime.session import NewBrowser, open_session

FORM = """<h1>Supplier invoice</h1><p><a id=file href="/{number}.pdf">Open the invoice</a>
<form action=/book method=post><input type=hidden name=number value={number}>
<label>Amount <input id=amount name=amount></label> <button id=save>Save</button></form>"""


def publish(site, driver, number, html):
    """Returns the address of the invoice's form."""
    driver.get(site.page(html))
    headers = {"Content-Type": "application/pdf", "Content-Disposition": f"attachment; filename={number}.pdf"}
    site.file(base64.b64decode(driver.print_page()), f"/{number}.pdf", headers)
    return site.page(FORM.format(number=number))


def automation_on(page, address, wanted):
    def at(name):
        return page.target(page.inspect(page.driver.find_element("id", name)))

    page.driver.get(address)
    steps = (
        Act(action=Download(target=at("file"))),
        ReadValue(name="total", wanted=wanted, source="download", kind="number", result=True),
        Act(action=Type(target=at("amount"), value=Variable(variable="total"))),
        Act(action=Click(target=at("save"))),
    )
    return Automation(name="Book an invoice", steps=steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--wanted", default="the total to pay")
    arguments = parser.parse_args()
    invoices = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["invoice"]
    site, booked, verdicts = Site(), {}, Counter()

    def book(request):
        sent = dict(parse_qsl(request.body.decode()))
        booked[int(sent["number"])] = sent["amount"]
        return 200, {"Content-Type": "text/html"}, b"<p role=status>The invoice was saved.</p>"

    site.route("/book", book)
    with (
        tempfile.TemporaryDirectory() as folder,
        open_session(NewBrowser(downloads=Path(folder)), Models(StopSignal()), Unattended(approves=True)) as session,
    ):
        forms = [publish(site, session.page.driver, number, each["html"]) for number, each in enumerate(invoices)]
        automation = automation_on(session.page, forms[0], arguments.wanted)
        for number, invoice in enumerate(invoices):
            one, started = automation.model_copy(update={"start": forms[number]}), time.monotonic()
            result = session.run(ReplayRequest(one, values_for(one), screenshots=False))
            is_right = booked.get(number) == invoice.get("total")
            verdict = "right" if is_right else "WRONG" if number in booked else "stopped"
            verdicts[verdict] += 1
            said = result.remembered.get("total source", [result.steps[-1].message])[0]
            print(f"{verdict:8}{result.status:8}{time.monotonic() - started:4.0f} s  {invoice['layout']}")
            print(f"{'':8}{booked.get(number, 'nothing')} from {said}", flush=True)
    site.close()
    print(f"{dict(verdicts)} with {result.model}")


if __name__ == "__main__":
    main()
