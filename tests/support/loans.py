"""A library's loans: a list of two pages, a note form for each, and a sign-in that may want a code."""

import time
from urllib.parse import parse_qsl, urlsplit

import pyotp

PAGE_SIZE = 2
KEY = "MFRG GZDF MZTW Q2LK NNWG 23TP OBYX E43U"
SIGN_IN = "<form method=post action=/enter><label>Password <input type=password name=word></label><button>Go</button>"
NOTE = "<form method=post><textarea aria-label=Note name=note></textarea><button>Save</button></form>"
CODE = "<form method=post action=/code><label>Code <input name=code></label><button>Verify</button></form>"


class Loans:
    """The loan that was changed last is listed first, and every link carries a token that differs by request."""

    def __init__(self, site):
        self.notes = {number: [] for number in range(1, 5)}
        self.order, self.signed_in, self.sign_ins = list(self.notes), True, 0
        self.wants_code = False
        for path, render in {
            "/start": self._list,
            "/loan": self._loan,
            "/enter": self._enter,
            "/code": self._code,
        }.items():
            site.route(path, lambda request, render=render: self._respond(request, render))

    def _respond(self, request, render):
        query, form = (dict(parse_qsl(text)) for text in (urlsplit(request.path).query, request.body.decode()))
        html = render(query, form) if self.signed_in or render in (self._enter, self._code) else SIGN_IN
        if html.startswith("/"):
            return 303, {"Location": html}, b""
        return 200, {"Content-Type": "text/html"}, f"<!doctype html><main>{html}</main>".encode()

    def _enter(self, query, form):
        if form["word"] != "shelf-key":
            return SIGN_IN
        return CODE if self.wants_code else self._let_in()

    def _code(self, query, form):
        return self._let_in() if pyotp.TOTP(KEY.replace(" ", "")).verify(form["code"], valid_window=1) else CODE

    def _let_in(self):
        self.signed_in, self.sign_ins = True, self.sign_ins + 1
        return "/start"

    def _list(self, query, form):
        start = int(query.get("from", 0))
        rows = "".join(
            f"<tr><td>{place + 1}<td><a href='/loan?id={number}&t={time.time_ns()}'>Book {'ABCD'[number - 1]}</a>"
            f"<td>{len(self.notes[number])} notes"
            for place, number in list(enumerate(self.order))[start : start + PAGE_SIZE]
        )
        pager = "<a href=/start>Previous</a>" if start else f"<a href=/start?from={PAGE_SIZE}>Next</a>"
        return f"<h1>Loans</h1><table><tr><th>No.<th>Title<th>Notes{rows}</table>{pager}"

    def _loan(self, query, form):
        number = int(query["id"])
        if form:
            self.notes[number].append(form["note"])
            self.order.insert(0, self.order.pop(self.order.index(number)))
            return f"/loan?id={number}"
        notes = "".join(f"<p>{note}" for note in self.notes[number])
        return f"<h1>Loan {number}</h1>{notes}{NOTE}"

    @property
    def counts(self):
        return [len(notes) for notes in self.notes.values()]
