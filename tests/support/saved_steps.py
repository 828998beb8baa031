"""Hypothesis strategies for automations of every kind of step, full of awkward text."""

from hypothesis import strategies as st

from webhand.automation import format as saved
from webhand.core import actions
from webhand.core.file_patterns import FACTS, Fact, Filing
from webhand.core.targets import Description, Frame, Locator, Point, Target
from webhand.core.values import Joined, Secret, Variable
from webhand.text.relative_dates import SUGGESTIONS

AWKWARD = ['"', "'", '"""', "\\", "\n", "\r", "\0", "{x}", "#", "\u2028", "\x0c", "é", "🎉", " ", ")", "import os"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=4).map("".join)


def few(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=2).map(tuple)


parts = texts | st.builds(Variable, variable=texts) | st.builds(Secret, secret=texts)
values = parts | st.builds(Joined, parts=few(parts))
roles = st.sampled_from(["textbox", "button", "radio", "slider", "combobox", "text"])
targets = st.builds(
    Target,
    description=st.builds(Description, role=roles, name=texts, row=texts, tag=st.sampled_from(["input", "select"])),
    locators=few(st.builds(Locator, by=st.just("css"), value=texts), 1),
    frames=few(st.builds(Frame, selector=texts)),
    shadows=few(texts),
)
# Every field is named: a record shows none to Hypothesis until some test has used it.
spots = targets | st.builds(Point, x=st.integers(), y=st.integers())
facts = st.builds(Fact, fact=st.sampled_from(FACTS))
filings = st.builds(Filing, folder=texts, name=few(texts | st.builds(Variable, variable=texts) | facts))
any_action = st.one_of(
    st.builds(actions.Click, target=spots, how=st.sampled_from(["single", "double", "right"])),
    st.builds(actions.Hover, target=spots),
    st.builds(actions.Type, target=spots, value=values, submit=st.booleans()),
    st.builds(actions.Choose, target=targets, value=values),
    st.builds(actions.Tick, target=targets, on=st.booleans()),
    st.builds(actions.Press, keys=st.just(("Control", '"')), target=st.none() | targets),
    st.builds(actions.Drag, target=spots, to=spots),
    st.builds(actions.Scroll, direction=st.sampled_from([None, "up"]), target=st.none() | spots),
    st.builds(actions.Upload, target=targets, value=values),
    st.builds(actions.Download, target=targets, filing=st.none() | filings),
    st.builds(actions.SaveAs, value=values),
    st.builds(actions.SavePdf, filing=filings),
    st.builds(actions.AnswerDialog, accept=st.booleans(), value=st.none() | values),
    st.builds(actions.GoTo, value=values),
    st.builds(actions.NewTab, value=st.none() | values),
    st.builds(actions.WaitForText, value=values),
    st.builds(actions.Wait, seconds=st.floats(0, 60)),
    st.sampled_from([actions.Navigate(way="back"), actions.SwitchTab(tab=1), actions.CloseTab()]),
)
conditions = st.builds(saved.Presence, subject=targets | values, there=st.booleans()) | st.builds(
    saved.Comparison,
    subject=targets | values | st.just(saved.PageFact(page="title")),
    relation=st.sampled_from(["is", "below", "lacks"]),
    value=values,
    kind=st.sampled_from(["text", "number", "date"]),
)
common = {"words": texts, "enabled": st.sampled_from([True, True, False])}
steps = st.recursive(
    st.one_of(
        st.builds(saved.Act, action=any_action, **common),
        st.builds(saved.Remember, target=targets, name=texts, result=st.booleans(), **common),
        st.builds(saved.Check, condition=conditions, **common),
        st.builds(saved.Pause, request=texts, **common),
    ),
    lambda inner: (
        st.builds(saved.OnlyIf, condition=conditions, steps=few(inner), **common)
        | st.builds(
            saved.Repeat, items=values | st.builds(saved.PageList, selector=texts), name=texts, steps=few(inner)
        )
    ),
    max_leaves=4,
)
automations = st.builds(
    saved.Automation,
    name=texts,
    start=texts.map("https://example.org/{}".format),
    variables=st.dictionaries(
        texts, texts | st.builds(saved.RelativeDate, date=st.sampled_from(SUGGESTIONS)), max_size=2
    ),
    steps=st.lists(steps, max_size=4).map(tuple),
)
