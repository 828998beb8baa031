import base64
import threading
from datetime import date

import pytest

from webhand.browser.launcher import saved_files
from webhand.core.actions import Download, SavePdf
from webhand.core.file_patterns import ORIGINAL_NAME, Fact, Filing
from webhand.core.values import Variable
from webhand.executor import downloads, files
from webhand.instructions.understanding.page_commands import page_command

ATTACHED = {"Content-Disposition": "attachment"}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_file_that_a_variable_names_is_asked_for_once(stage, site, tmp_path):
    def bill(request):
        asked.append(request.path)
        return 200, ATTACHED, request.path.encode()

    asked, folder = [], tmp_path / "bills"
    site.route("/bill.txt", bill)
    stage.open("<a href=/bill.txt?1>Gas</a> <a href=/bill.txt?2>Water</a>")
    stage.values.variables["day"] = "24/06/2030"
    filing = Filing(folder=str(folder), name=(Variable(variable="day"), " ", ORIGINAL_NAME))
    gas, water = (Download(target=stage.target(name), filing=filing) for name in ("Gas", "Water"))

    said = [stage.do(action).message.split()[0] for action in (gas, water, gas, water)]
    assert said == ["Saved", "Saved", "Skipped:", "Skipped:"]
    assert contents(folder) == {"24-06-2030 bill.txt": b"/bill.txt?1", "24-06-2030 bill (1).txt": b"/bill.txt?2"}
    assert asked == ["/bill.txt?1", "/bill.txt?2"]
    assert set(folder.iterdir()) <= set(saved_files(stage.driver))

    (folder / "24-06-2030 bill.txt").unlink()
    assert stage.do(gas).message.startswith("Saved")


def test_a_name_with_a_new_date_is_fetched_anew(stage, site, tmp_path, monkeypatch):
    stage.open("<a href=/monthly.csv>Statement</a>")
    stage.values.variables["account"] = "gas"
    filing = Filing(folder=str(tmp_path / "kept"), name=(Fact(fact="last month"), " ", Variable(variable="account")))
    for month in ("May", "June"):
        monkeypatch.setattr(downloads, "dated", lambda _, month=month: month)
        site.file(month.encode(), "/monthly.csv", ATTACHED)
        stage.do(Download(target=stage.target("Statement"), filing=filing))
    assert contents(tmp_path / "kept") == {"May gas.csv": b"May", "June gas.csv": b"June"}


def test_a_link_whose_file_may_change_is_always_fetched_and_only_news_is_kept(stage, site, tmp_path):
    stage.open("<a href=/latest.csv>Statement</a>")
    action = Download(target=stage.target("Statement"), filing=Filing(folder=str(tmp_path / "kept")))
    for content in (b"May", b"May", b"June"):
        site.file(content, "/latest.csv", ATTACHED)
        stage.do(action)
    assert contents(tmp_path / "kept") == {"latest.csv": b"May", "latest (1).csv": b"June"}


@pytest.mark.parametrize("opens", ["_self", "_blank"])
def test_a_pdf_that_the_browser_would_show_is_saved_and_the_list_comes_back(stage, site, tmp_path, opens):
    stage.open(f"<a href=/shown{opens}.pdf target={opens}>Receipt</a>")
    pdf = base64.b64decode(stage.driver.print_page())
    site.file(pdf, f"/shown{opens}.pdf", {"Content-Type": "application/pdf"})
    tabs = stage.driver.window_handles
    stage.do(Download(target=stage.target("Receipt"), filing=Filing(folder=str(tmp_path / "kept"), name=("Mine",))))
    assert contents(tmp_path / "kept") == {"Mine.pdf": pdf}
    assert (stage.driver.current_url, stage.driver.window_handles) == (stage.address, tabs)


def test_a_file_is_kept_only_once_it_is_whole(stage, site, tmp_path, monkeypatch):
    def in_two_halves(request):
        request.send_response(200)
        for name, value in {**ATTACHED, "Content-Type": "application/zip", "Content-Length": 2 * len(half)}.items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(half)
        seen_arriving.wait(120)
        request.wfile.write(half)
        return 200, {}, b""

    def watching(driver):
        if arrived := bytes_arriving(driver):
            seen_arriving.set()
        return arrived

    half, seen_arriving, bytes_arriving = b"x" * 100_000, threading.Event(), files.bytes_arriving
    monkeypatch.setattr(files, "bytes_arriving", watching)
    site.route("/big.zip", in_two_halves)
    stage.open("<a href=/big.zip>Archive</a>")
    stage.do(Download(target=stage.target("Archive"), filing=Filing(folder=str(tmp_path / "kept"))))
    assert seen_arriving.is_set()
    assert contents(tmp_path / "kept") == {"big.zip": half * 2}


@pytest.mark.usefixtures("midday")
def test_a_page_is_saved_as_a_pdf_named_by_its_title(stage, home, tmp_path):
    stage.open("<title>Order 7/8: paid</title><h1>Thanks</h1>")
    stage.do(page_command("Save this page as a PDF"))
    assert (home / "downloads" / "Order 7-8 - paid.pdf").read_bytes().startswith(b"%PDF")

    stage.do(SavePdf(filing=Filing(folder=str(tmp_path / "kept"), name=(Fact(fact="this month"), ".pdf"))))
    assert list(contents(tmp_path / "kept")) == [f"{date.today():%Y-%m}.pdf"]
    (tmp_path / "a file").touch()
    assert "Choose another folder" in stage.refusal(SavePdf(filing=Filing(folder=str(tmp_path / "a file"))))
