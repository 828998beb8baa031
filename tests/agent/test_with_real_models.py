"""What only the real models can decide."""

from functools import partial

import pytest

from support.pursuing import SENDS, paged_table

pytestmark = pytest.mark.model


@pytest.fixture
def ask(pursue, model, embedder):
    return partial(pursue, model=model, embedder=embedder)


def test_values_find_fields_that_the_objective_does_not_name(ask, site):
    fields = "".join(f"<label>{name} <input name={name}></label>" for name in ("Town", "Passenger", "Voucher"))
    result = ask(f"<form {SENDS}>{fields}<button>Book</button></form>", "Book a taxi for Maria Rossi in Glasgow")
    assert result.status == "done"
    assert site.wait_for_reports() == [{"Town": "Glasgow", "Passenger": "Maria Rossi", "Voucher": ""}]
    assert result.steps[0].reasoning.prompt_tokens > 0


def test_an_answer_is_copied_from_another_page(ask, site):
    site.page("<h1>Visiting</h1><p>Dogs are welcome. Parking costs £3 a day. The café shuts at dusk.</p>", "/visit")
    result = ask("<h1>Walled garden</h1><a href=/visit>Visiting and parking</a>", "How much is it to park?")
    assert "£3" in result.answer
    assert (result.source.address, result.source.passage) == (site.url("/visit"), "Parking costs £3 a day.")


def test_the_model_reads_an_unusual_superlative(ask, site):
    rows = [("Assam", "250 g"), ("Sencha", "900 g"), ("Keemun", "100 g")]
    assert ask(paged_table(site, ("Name", "Weight"), rows), "Which tea is the heaviest?").answer == "Sencha, 900 g"
