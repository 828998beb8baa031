"""What the person is told when a watched value or list has changed."""

import pytest

from webhand.automation.schedules.differences import Snapshot, differences
from webhand.automation.schedules.results import in_brief

STOCK = (("1", "Kettle", "4"), ("2", "Mug", "12"))


def listed(*rows, columns=("#", "Name", "Stock")):
    return Snapshot(columns=columns, rows=rows)


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ("1.299,50 €", "1.300,00 €", "price changed from “1.299,50 €” to “1.300,00 €” (+0.50)."),
        ("1.234", "1.250", "price changed from “1.234” to “1.250”."),
        ("$5", "€6", "price changed from “$5” to “€6”."),
        ("3 May 2030", "4 May 2030", "price changed from “3 May 2030” to “4 May 2030”."),
        ("$5", "", "price changed from “$5” to “”."),
        ("Sold  out", "Sold out\n", ""),
    ],
)
def test_a_value_has_an_amount_only_where_that_is_certain(before, after, told):
    assert in_brief(differences(Snapshot(values={"price": (before,)}), Snapshot(values={"price": (after,)}))) == told


def test_a_long_text_is_quoted_where_it_differs():
    before, after = (Snapshot(values={"terms": (f"{'Words. ' * 90}Pay by {way}.",)}) for way in ("card", "cheque"))
    (told,) = differences(before, after)
    assert "Pay by card.” to “…" in told
    assert told.endswith("Pay by cheque.”.")


def test_only_the_watched_value_counts():
    before = Snapshot(values={"title": ("Emma", "Persuasion"), "time": ("9:00",)})
    after = Snapshot(values={"title": ("Sanditon", "Emma"), "time": ("9:30",)}, columns=("a",), rows=(("b",),))
    assert differences(before, after, "title") == ["Added to title: “Sanditon”.", "Removed from title: “Persuasion”."]


def test_items_are_known_again_by_their_names():
    after = listed(("1", "Kettle", "0"), ("2", "Lamp", "3"))
    assert differences(listed(*STOCK), after) == [
        "Stock of “Kettle” changed from “4” to “0” (-4).",
        "Added: “2, Lamp, 3”.",
        "Removed: “2, Mug, 12”.",
    ]


def test_a_new_order_is_no_change_but_a_second_copy_is():
    assert differences(listed(*STOCK), listed(*reversed(STOCK))) == []
    assert differences(listed(*STOCK), listed(*STOCK, STOCK[0])) == ["Added: “1, Kettle, 4”."]


def test_a_column_that_comes_and_a_list_that_empties():
    plain = listed(*(row[:2] for row in STOCK), columns=("#", "Name"))
    assert differences(plain, listed(*STOCK)) == ["The list now shows Stock."]
    assert in_brief(differences(plain, Snapshot()), most=1) == "Removed: “1, Kettle”. And 1 more difference."
