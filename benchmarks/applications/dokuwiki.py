"""DokuWiki and PHP, from Debian's packages."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha1
from pathlib import Path

from . import hosting
from .hosting import LOOPBACK, PASSWORD, USER, Records

ROOT = hosting.INSTALLED / "dokuwiki"
SITE = ROOT / "usr/share/dokuwiki"
PACKAGES = (
    *("dokuwiki", "php-geshi", "php-phpseclib", "php-random-compat", "libphp-simplepie"),
    *("libjs-jquery", "libjs-jquery-cookie", "libjs-jquery-ui"),
)
PHP_EXTENSIONS = ("ctype", "iconv", "xml")
DEBIAN_PATH = re.compile(rb"""(?<=['"])(?=/(usr/share|etc/dokuwiki|var/lib/dokuwiki))""")
CHANGING_FOLDERS = ("conf", "data", "sessions")


class DokuWiki:
    def __init__(self, folder: Path, port: int) -> None:
        self.address = f"http://{LOOPBACK}:{port}"
        self._live, self._signed_in = folder / "live", folder / "signed-in"
        with hosting.client_for(self.address) as visitor:
            visitor.post("/doku.php", data={"do": "login", "u": USER, "p": PASSWORD}).raise_for_status()
            self.cookies = dict(visitor.cookies)
        _copy_data(self._live, self._signed_in)

    def reset(self) -> None:
        _copy_data(self._signed_in, self._live)

    def records(self) -> Records:
        """A page's name is its id, since its heading is a part of its text."""
        records: Records = {}
        for file in (pages := self._live / "data/pages").rglob("*.txt"):
            name = ":".join(file.relative_to(pages).with_suffix("").parts)
            records[f"page/{name}"] = {"name": name, "text": file.read_text(encoding="utf-8")}
        for file in (media := self._live / "data/media").rglob("*.*"):
            records[f"file/{file.relative_to(media)}"] = {"name": file.name}
        for account in (self._live / "conf/users.auth.php").read_text(encoding="utf-8").splitlines():
            login, _, name, email, _ = account.split(":")
            records[f"user/{login}"] = {"name": name, "email": email}
        return records


@contextmanager
def open_application(folder: Path) -> Iterator[DokuWiki]:
    _install()
    live, port = folder / "live", hosting.free_port()
    php, environment = _configure(live)
    seeded = hosting.seeded("dokuwiki", _fill, "dokuwiki.toml", "dokuwiki.php", "people.toml")
    hosting.replace_folder(live / "data", source=seeded / "data")
    with hosting.serving((*php, "-S", f"{LOOPBACK}:{port}", "-t", SITE), port, folder / "server.log", environment):
        yield DokuWiki(folder, port)


def _install() -> None:
    if hosting.is_installed(ROOT):
        return
    with hosting.installing(ROOT):
        # DokuWiki sorts first, as it must: it leaves a link where a library then puts its folder.
        hosting.unpack_debian([*PACKAGES, *hosting.php_packages("xml")], ROOT)
        _relocate()


def _relocate() -> None:
    """Debian's links and patches name the places where it would have put things."""
    for path in list(ROOT.rglob("*")):
        if path.is_symlink():
            if (target := path.readlink()).is_absolute():
                path.unlink()
                path.symlink_to(ROOT / target.relative_to("/"))
        elif path.suffix == ".php" and "dokuwiki" in path.relative_to(ROOT).parts:
            path.write_bytes(DEBIAN_PATH.sub(lambda _: bytes(ROOT), path.read_bytes()))
    # Debian's hook for local code. It lets each run bring its own settings and data.
    (ROOT / "etc/dokuwiki/preload.php").write_text("<?php define('DOKU_CONF', getenv('WIKI_FOLDER') . '/conf/');\n")


def _configure(live: Path) -> tuple[tuple[str | Path, ...], dict[str, str]]:
    """Make an empty wiki in the folder, and give the command and the environment that run PHP for it."""
    shutil.copytree(ROOT / "var/lib/dokuwiki/data", live / "data")
    (live / "sessions").mkdir()
    (conf := live / "conf").mkdir()
    shutil.copy(hosting.SEED / "dokuwiki.php", conf / "local.php")
    (conf / "plugins.local.php").write_text("<?php $plugins['testing'] = 0;\n")
    (conf / "acl.auth.php").write_text("* @ALL 1\n* @user 8\npolicies:* @user 1\n")
    digest = sha1(PASSWORD.encode()).hexdigest()
    people = hosting.seed("people").items()
    accounts = (f"{login}:{digest}:{name}:{hosting.email_of(login)}:user\n" for login, name in people)
    (conf / "users.auth.php").write_text("".join(accounts), encoding="utf-8")
    settings = hosting.php_settings(
        ROOT,
        PHP_EXTENSIONS,
        f'session.save_path = "{live / "sessions"}"',
        "allow_url_fopen = Off",
        "disable_functions = fsockopen,mail",  # Its two ways of reaching another host.
    )
    (live / "php.ini").write_text(settings, encoding="utf-8")
    environment = {**hosting.php_environment(ROOT), "WIKI_FOLDER": str(live)}
    return (next(ROOT.glob("usr/bin/php*")), "-c", live / "php.ini"), environment


def _fill(folder: Path) -> None:
    php, environment = _configure(folder)
    for page, by, summary, text in _revisions():
        (draft := folder / "draft.txt").write_text(text, encoding="utf-8")
        commit = (SITE / "bin/dwpage.php", "--user", by, "commit", "--message", summary, draft, page)
        hosting.output_of(*php, *commit, environment=environment)
    hosting.output_of(*php, SITE / "bin/indexer.php", environment=environment)


def _revisions() -> Iterator[tuple[str, str, str, str]]:
    """The page, author, summary and whole text of each edit, oldest first."""
    texts: dict[str, str] = {}
    for edit in hosting.seed("dokuwiki")["edit"]:
        page = edit["page"]
        texts[page] = edit.get("text") or texts[page].replace(*edit["change"])
        yield page, edit["by"], edit.get("summary", "created"), texts[page]


def _copy_data(source: Path, target: Path) -> None:
    for name in CHANGING_FOLDERS:
        hosting.replace_folder(target / name, source=source / name)
