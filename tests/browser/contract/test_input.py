import pytest
from selenium.common import exceptions as errors
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


@pytest.fixture
def show(any_driver, site):
    """Open the HTML and return its elements that have an id. `log` collects the trusted events that are named."""

    def open_page(html, *events, detail="event.type"):
        any_driver.get(
            site.page(f"""{html}<script>var log = []; for (const type of {list(events)})
            addEventListener(type, (event) => event.isTrusted && log.push({detail}), true)</script>""")
        )
        return any_driver.find_elements(By.CSS_SELECTOR, "[id]")

    return open_page


@pytest.fixture
def chain(any_driver):
    return ActionChains(any_driver, duration=0)


def logged(driver):
    return driver.execute_script("return log")


def test_a_click_is_real_input(any_driver, show):
    (button,) = show(
        "<p style='height: 3000px'></p><button id=a>Go</button>",
        "mousedown",
        "focus",
        "mouseup",
        "click",
        detail="event.target.id && event.type",
    )
    button.click()
    assert [name for name in logged(any_driver) if name] == ["mousedown", "focus", "mouseup", "click"]


def test_single_double_and_right_clicks(any_driver, show, chain):
    (button,) = show("<button id=a>Go</button>", "click", "dblclick", "contextmenu")
    button.click()
    button.click()
    chain.double_click(button).perform()
    chain.context_click(button).perform()
    assert logged(any_driver) == ["click"] * 4 + ["dblclick", "contextmenu"]


def test_a_click_that_cannot_land(show):
    covered, hidden = show("<button id=a>A</button><input id=b hidden><div style='position: fixed; inset: 0'></div>")
    with pytest.raises(errors.ElementClickInterceptedException):
        covered.click()
    with pytest.raises(errors.ElementNotInteractableException):
        hidden.click()
    with pytest.raises(errors.ElementNotInteractableException):
        hidden.send_keys("x")


def test_hovering(show, chain):
    menu, item = show("<style>b {display: none} p:hover b {display: block}</style><h1>Top</h1><p id=a>Menu<b id=b>Item")
    chain.move_to_element(menu).perform()
    assert item.is_displayed()


@pytest.mark.parametrize("field", ["<input id=a>", "<textarea id=a></textarea>", "<p id=a contenteditable></p>"])
def test_typing_any_text(any_driver, show, field):
    text = "Aa1 ~!@#$%^&*()_+{}|:\"<>?`-=[]\\;',./ Åßñ Жя 東京 שלום 😀 e\u0301"
    (element,) = show(field)
    element.send_keys(text)
    assert any_driver.execute_script("return a.value ?? a.textContent") == text
    element.clear()
    assert any_driver.execute_script("return a.value ?? a.textContent") == ""


def test_typing_goes_on_at_the_end(show):
    (field,) = show("<input id=a value=12>")
    field.send_keys("34")
    assert field.get_property("value") == "1234"


def test_keys_tell_the_page_what_they_are(any_driver, show):
    (field,) = show("<input id=a>", "keydown", detail="[event.key, event.code, event.keyCode, event.ctrlKey].join()")
    field.send_keys("a7 .", Keys.LEFT, Keys.ESCAPE, Keys.RETURN, Keys.CONTROL, "b")
    assert logged(any_driver) == [
        "a,KeyA,65,false",
        "7,Digit7,55,false",
        " ,Space,32,false",
        ".,Period,190,false",
        "ArrowLeft,ArrowLeft,37,false",
        "Escape,Escape,27,false",
        "Enter,Enter,13,false",
        "Control,ControlLeft,17,true",
        "b,KeyB,66,true",
    ]


def test_editing_keys_and_chords(any_driver, show, chain):
    first, second = show("<input id=a value=old><textarea id=b></textarea>", "change")
    first.send_keys(
        Keys.CONTROL, "a", Keys.NULL, "next", Keys.BACKSPACE, Keys.HOME, Keys.SHIFT, "x1", Keys.NULL, Keys.TAB
    )
    assert any_driver.switch_to.active_element == second
    chain.send_keys("one", Keys.ENTER).key_down(Keys.SHIFT).send_keys("t").key_up(Keys.SHIFT).send_keys("wo").perform()
    assert [field.get_property("value") for field in (first, second)] == ["X!nex", "one\nTwo"]
    assert logged(any_driver) == ["change"]


def test_enter_submits_a_form(any_driver, site, show):
    (field,) = show(f"<form action={site.page('<title>Results</title>')}><input id=a name=q></form>")
    field.send_keys("mugs", Keys.ENTER)
    WebDriverWait(any_driver, 60, 0.02).until(lambda driver: driver.title == "Results")
    assert any_driver.current_url.endswith("?q=mugs")


def test_choosing_from_a_select_that_was_clicked_open(show):
    select, option, field = show("<select id=a><option>Red<option id=b>Blue</select><input id=c>")
    select.click()
    option.click()
    field.click()
    field.send_keys("after")
    assert (select.get_property("value"), field.get_property("value")) == ("Blue", "after")


def test_a_path_typed_into_a_text_box_stays_text(show):
    (field,) = show("<input id=a>")
    field.send_keys(__file__)
    assert field.get_property("value") == __file__


@pytest.mark.parametrize("host", [None, "localhost"])
def test_uploading_through_a_hidden_input(any_driver, site, tmp_path, host):
    files = [tmp_path / "one.txt", tmp_path / "två.txt"]
    for file in files:
        file.write_text(file.stem, encoding="utf-8")
    form = site.page("""<input type=file multiple hidden
        onchange="Promise.all([...files].map(async (file) => [file.name, await file.text()])).then(report)">""")
    any_driver.get(site.page(f"<iframe src={form.replace('127.0.0.1', host)}></iframe>") if host else form)
    if host:
        any_driver.switch_to.frame(0)
    field = any_driver.find_element(By.TAG_NAME, "input")
    with pytest.raises(errors.InvalidArgumentException):
        field.send_keys(str(tmp_path / "absent.txt"))
    field.send_keys("\n".join(map(str, files)))
    assert site.wait_for_reports() == [[["one.txt", "one"], ["två.txt", "två"]]]


def test_dragging_a_slider(show, chain):
    (slider,) = show("<input id=a type=range style='width: 400px'>")
    chain.click_and_hold(slider).move_by_offset(50, 0).move_by_offset(300, 0).release().perform()
    assert slider.get_property("value") == "100"


def test_html_drag_and_drop(site, show, chain):
    card, column = show("""<p id=a draggable=true ondragstart="event.dataTransfer.setData('x/card', 'Milk')">Milk</p>
        <div id=b style="height: 200px" ondragover="event.preventDefault()"
             ondrop="report(event.dataTransfer.getData('x/card'))"></div>""")
    chain.click_and_hold(card).move_by_offset(10, 0).move_to_element(column).move_by_offset(2, 2).release().perform()
    assert site.wait_for_reports() == ["Milk"]


def test_the_wheel_scrolls_what_is_under_it(any_driver, show, chain):
    (box,) = show(
        "<div id=a style='height: 200px; overflow: auto'><p style='height: 900px'></div><p style='height: 3000px'>"
    )
    chain.scroll_from_origin(ScrollOrigin.from_element(box), 0, 130).perform()
    wait = WebDriverWait(any_driver, 60, 0.02)
    wait.until(lambda _: box.get_property("scrollTop") == 130)
    chain.scroll_from_origin(ScrollOrigin.from_viewport(600, 600), 0, 450).perform()
    assert wait.until(lambda driver: driver.execute_script("return scrollY") == 450)


def test_the_mouse_stays_in_the_viewport(chain):
    with pytest.raises(errors.MoveTargetOutOfBoundsException):
        chain.move_by_offset(5000, 0).perform()
