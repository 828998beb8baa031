import pytest
from selenium.common import exceptions as errors
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

WORLDS = pytest.mark.parametrize("world", ["", "/* isolated */"])


@WORLDS
def test_values_and_elements_cross_in_both_directions(any_driver, site, world):
    any_driver.get(site.page("<p>a</p><p>b</p>", headers={"Content-Security-Policy": "default-src 'none'"}))
    first, second = any_driver.find_elements(By.TAG_NAME, "p")
    value = {"list": [1, 2.5, None, True, "é😀\"'\\\n</script>\u2028"], "element": first}
    assert any_driver.execute_script(f"{world} return arguments[0]", value) == value
    assert any_driver.execute_script(f"{world} return document.querySelectorAll('p') // both") == [first, second]
    assert any_driver.execute_script(f"{world} return Promise.resolve(arguments[0].nextSibling)", first) == second
    assert any_driver.execute_async_script(f"{world} setTimeout(arguments[1], 5, [arguments[0]])", first) == [first]
    assert any_driver.execute_script(world) is None


@pytest.mark.parametrize(
    "script", ["throw new Error('no')", "return (", "return Promise.reject(1)", "const a = {}; a.a = a; return a"]
)
def test_a_failing_script(any_driver, script):
    with pytest.raises(errors.JavascriptException):
        any_driver.execute_script(script)


def test_a_script_that_never_answers(any_driver):
    any_driver.set_script_timeout(0.2)
    with pytest.raises(errors.TimeoutException):
        any_driver.execute_async_script("")


def test_a_script_whose_page_leaves(any_driver, site):
    any_driver.get(site.page(""))
    with pytest.raises((errors.JavascriptException, errors.TimeoutException)):
        any_driver.execute_async_script(
            "setTimeout(() => location = arguments[0], 50)", site.page("<title>Next</title>")
        )
    assert any_driver.title == "Next"


def test_a_document_that_rewrites_itself(any_driver, site):
    any_driver.get(site.page("<script>var answer = 42</script>"))
    any_driver.execute_script("document.open(); document.write('<b>new</b>'); document.close()")
    bold = any_driver.find_element(By.TAG_NAME, "b")
    assert any_driver.execute_script("return [answer, arguments[0].textContent]", bold) == [42, "new"]


def test_reading_elements(any_driver, site):
    any_driver.get(
        site.page("""<body style="margin: 0"><div style="width: 50px; height: 60px">One<br> two <i hidden>x</i></div>
        <input type=checkbox checked disabled data-n=7><p hidden>Hidden</p><a href=/next>Next page</a>""")
    )
    div, box, hidden = (any_driver.find_element(By.TAG_NAME, tag) for tag in ("div", "input", "p"))
    assert (div.tag_name, div.text, div.rect) == ("div", "One\ntwo", {"x": 0, "y": 0, "width": 50, "height": 60})
    assert (div.is_displayed(), hidden.is_displayed(), hidden.text) == (True, False, "")
    assert (box.is_selected(), box.is_enabled(), box.get_property("checked")) == (True, False, True)
    assert [box.get_dom_attribute(name) for name in ("data-n", "disabled", "title")] == ["7", "true", None]
    assert any_driver.find_element(By.PARTIAL_LINK_TEXT, "Next").get_attribute("href") == site.url("/next")
    assert div.find_element(By.XPATH, "following-sibling::input") == box
    assert div.value_of_css_property("width") == "50px"


def test_errors_in_finding(any_driver, site):
    any_driver.get(site.page("<p>a</p><b>b</b>"))
    with pytest.raises(errors.NoSuchElementException):
        any_driver.find_element(By.ID, "absent")
    with pytest.raises(errors.InvalidSelectorException):
        any_driver.find_element(By.XPATH, "//[")
    removed, left_behind = any_driver.find_elements(By.CSS_SELECTOR, "p, b")
    any_driver.execute_script("arguments[0].remove()", removed)
    with pytest.raises(errors.StaleElementReferenceException):
        removed.click()
    any_driver.refresh()
    with pytest.raises(errors.StaleElementReferenceException):
        any_driver.execute_script("return arguments[0]", left_behind)


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots(any_driver, site, mode):
    any_driver.get(
        site.page(f"""<div></div><script>var root = document.querySelector('div').attachShadow({{mode: '{mode}'}});
        root.innerHTML = '<input><button>Go</button>';
        root.lastChild.onclick = (event) => report([event.isTrusted, root.firstChild.value])</script>""")
    )
    if mode == "open":
        root = any_driver.find_element(By.TAG_NAME, "div").shadow_root
    else:
        root = any_driver.execute_script("return root")
    ActionChains(any_driver, duration=0).click(root.find_element(By.CSS_SELECTOR, "input")).send_keys(
        "inside"
    ).perform()
    root.find_element(By.CSS_SELECTOR, "button").click()
    assert site.wait_for_reports() == [[True, "inside"]]


def test_selects(any_driver, site):
    any_driver.get(
        site.page("""<select onchange="report(value)"><option>Red<option>Deep blue</select>
        <select multiple><option value=a>A<option value=b>B<option value=c>C</select>""")
    )
    single, multiple = map(Select, any_driver.find_elements(By.TAG_NAME, "select"))
    single.select_by_visible_text("Deep blue")
    for value in "abc":
        multiple.select_by_value(value)
    multiple.deselect_by_index(1)
    assert site.wait_for_reports() == ["Deep blue"]
    assert [option.text for option in multiple.all_selected_options] == ["A", "C"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_nested_frames_far_down_the_page(any_driver, site, host):
    inner = site.page("""<div style="height: 900px"></div><input>
        <button onclick="report([event.isTrusted, document.querySelector('input').value])">Go</button>""")
    middle = site.page(f"<p>Middle</p><iframe src={inner} style='border: 9px solid; padding: 21px'></iframe>")
    any_driver.get(
        site.page(f"""<h1>Top</h1><div style="height: 1500px"></div><iframe srcdoc=Decoy></iframe><script>
        const frame = Object.assign(document.createElement('iframe'), {{id: 'wanted', width: 500, height: 400}});
        frame.src = '{middle.replace("127.0.0.1", host)}'; document.querySelector('iframe').before(frame)</script>""")
    )
    any_driver.switch_to.frame("wanted")
    any_driver.switch_to.frame(0)
    any_driver.find_element(By.TAG_NAME, "input").send_keys("deep")
    any_driver.find_element(By.TAG_NAME, "button").click()
    assert site.wait_for_reports() == [[True, "deep"]]
    any_driver.switch_to.parent_frame()
    assert any_driver.find_element(By.TAG_NAME, "p").text == "Middle"
    any_driver.switch_to.default_content()
    with pytest.raises(errors.NoSuchFrameException):
        any_driver.switch_to.frame(any_driver.find_element(By.TAG_NAME, "h1"))


@pytest.mark.parametrize("frame", ["srcdoc='<p>Inside</p>'", "sandbox srcdoc='<p>Inside</p>'", "id=written"])
def test_frames_with_no_address(any_driver, site, frame):
    any_driver.get(
        site.page(f"""<iframe></iframe><iframe {frame}></iframe><script>
        const inner = window.written?.contentDocument; inner?.write('<p>Inside</p>'); inner?.close()</script>""")
    )
    any_driver.switch_to.frame(any_driver.find_elements(By.TAG_NAME, "iframe")[1])
    assert any_driver.find_element(By.TAG_NAME, "p").text == "Inside"
