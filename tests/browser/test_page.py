"""Frames, shadow roots, hostile pages, limits and the three views."""

import time

import pytest

from support.pages import named, summary
from webhand.browser import frames
from webhand.browser.accessibility_tree import accessibility_tree
from webhand.browser.page import Page
from webhand.core.errors import StepError, StoppedError
from webhand.core.interaction import StopSignal


def test_frames_and_shadow_roots_are_read_in_order(any_driver, site):
    page = Page(any_driver, StopSignal())
    site.page("<button onclick=report(1)>Far</button>", "/far")
    near = site.page(f"<button>Near</button><iframe src={site.url('/far', 'localhost')}></iframe>")
    any_driver.get(
        site.page(
            f"<button>First</button><iframe src={near} width=500 height=300></iframe>"
            "<x-box>Slotted</x-box><p id=shut></p>"
            "<script>document.querySelector('x-box').attachShadow({mode: 'open'}).innerHTML = '<button><slot>';"
            "const root = shut.attachShadow({mode: 'closed'}); root.innerHTML = '<span>Closed</span>';"
            "root.firstChild.addEventListener('click', () => {})</script>"
        )
    )
    page.settle()
    elements = page.observe().elements
    assert [element.description.name for element in elements] == ["First", "Near", "Far", "Slotted", "Closed"]
    assert {element.visibility for element in elements} == {"visible"}
    stranger = Page(any_driver, StopSignal())
    assert [stranger.locate(page.target(element)).key for element in elements] == [element.key for element in elements]
    page.handle(named(elements, "Far")).click()
    assert site.wait_for_reports() == [1]


def test_a_hostile_page_is_still_read(any_driver, site):
    page = Page(any_driver, StopSignal())
    sabotage = """
        Element.prototype.getAttribute = Element.prototype.querySelectorAll = () => { throw new Error() };
        Element.prototype.getBoundingClientRect = window.getComputedStyle = () => null;
        Array.prototype.toJSON = () => 'no'; window.JSON = {stringify: () => 'no'};
        window.Map = window.Set = undefined;"""
    fields = ["id", "children", "parentNode", "localName", "nodeType", "firstChild"]
    inputs = "".join(f"<label>{name} <input name={name}></label>" for name in fields)
    site.file(sabotage.encode(), "/sabotage.js", {"Content-Type": "text/javascript"})
    policy = {"Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'"}
    html = f"<title>Odd</title><img name=title><form>{inputs}</form><script src=/sabotage.js></script>"
    any_driver.get(site.page(html, headers=policy))
    observation = page.observe()
    assert (observation.title, summary(observation.elements)) == ("Odd", [("textbox", name) for name in fields])
    page.outline(observation.elements)
    assert page.locate(page.target(observation.elements[2])).key == observation.elements[2].key


def test_too_many_controls_are_cut_off(show, page, monkeypatch):
    monkeypatch.setattr(frames, "MOST_CONTROLS", 20)
    assert len(show("<button>Go</button>" * 30)) == 20
    assert page.observe().notices == (frames.TOO_LARGE,)


def test_too_many_nodes_are_cut_off(show, page):
    assert summary(show(f"<button>Early</button><p hidden>{'<i></i>' * 61000}</p><button>Late</button>")) == [
        ("button", "Early")
    ]
    assert page.observe().notices == (frames.TOO_LARGE,)


def test_frames_past_the_depth_limit_are_cut_off(show, page, site):
    html = "<button>Go</button>"
    for _ in range(frames.DEEPEST_FRAME + 2):
        html = f"<button>Go</button><iframe src={site.page(html)}></iframe>"
    assert len(show(html)) == frames.DEEPEST_FRAME + 1
    assert page.observe().notices == (frames.TOO_DEEP,)


def test_an_open_dialog_is_reported(show, page):
    [button] = show("<button onclick=\"confirm('Sure?')\">Go</button>")
    page.handle(button).click()
    page.settle()
    observation = page.observe()
    assert (observation.dialog.text, observation.elements) == ("Sure?", ())


def test_open_tabs_are_listed(show, page, site):
    show("<title>One</title>")
    page.driver.switch_to.new_window("tab")
    show("<title>Two</title>")
    tabs = Page(page.driver, StopSignal()).observe().tabs
    assert [(tab.title, tab.current) for tab in tabs] == [("One", False), ("Two", True)]


def test_find_text_gives_the_smallest_holders_exact_first(show, page):
    show("<div><p>The <b>total</b> due is 5</p><p>Total <i>due</i></p><button><b>Pay total due</b></button></div>")
    assert summary(page.find_text("total due")) == [
        ("text", "Total due"),
        ("text", "The total due is 5"),
        ("button", "Pay total due"),
    ]


def test_a_removed_element_has_no_handle(show, page):
    [button] = show("<button>Go</button>")
    page.driver.execute_script("document.querySelector('button').remove()")
    with pytest.raises(StepError, match="no longer on the page"):
        page.handle(button)


def test_the_outline_shows_in_screenshots_and_changes_nothing_else(show, page):
    elements = show("<a href=/a>One</a> <a href=/b>Two</a>")
    markup, plain = page.dom(), page.screenshot()
    page.outline(elements)
    assert page.screenshot() != plain
    assert (page.observe().elements, page.dom()) == (elements, markup)
    page.outline(())
    assert page.screenshot() == plain


def test_settle_waits_for_a_request(show, page, site):
    site.route("/slow", lambda _: (time.sleep(1.5), (200, {}, b"Arrived"))[1])
    [button] = show(
        "<button onclick=\"fetch('/slow').then(r => r.text()).then(t => this.textContent = t)\">Go</button>"
    )
    page.handle(button).click()
    page.settle()
    assert summary(page.observe().elements) == [("button", "Arrived")]


def test_a_page_that_never_rests_is_read_and_can_be_stopped(show, page):
    assert show("<button>Go</button><p id=clock></p><script>setInterval(() => clock.textContent += '.', 5)</script>")
    page.stop.set()
    with pytest.raises(StoppedError):
        page.settle()


def test_the_accessibility_tree(show, page):
    show(
        "<title>Shop</title><main><h1>Order</h1><label>Size <select><option>S<option>M</select></label>"
        '<fieldset><legend>Extras</legend><label><input type=checkbox disabled>"Gift"</label></fieldset>'
        "<button hidden>Secret</button></main>"
    )
    page.last_error = "It broke."
    assert accessibility_tree(page.observe()).splitlines()[1:] == [
        'last error "It broke."',
        "main",
        '  section "Order"',
        '    [1] combobox "Size" value="S" options=["S", "M"]',
        '    group "Extras"',
        '      [2] checkbox "\\"Gift\\"" unchecked disabled',
    ]


@pytest.mark.parametrize("later", ["setTimeout(add, 25)", "requestAnimationFrame(() => requestAnimationFrame(add))"])
def test_a_page_is_taken_to_be_finished_only_if_it_has_left_nothing_for_later(embedded, site, later):
    def is_finished(script):
        embedded.get(site.page(f"<script>const add = () => document.body.append('More'); {script}</script>"))
        page.settle()
        return page.call("activity", "activity", True, True)[1] > 600

    page = Page(embedded, StopSignal())
    assert is_finished("")
    assert not is_finished(later)
