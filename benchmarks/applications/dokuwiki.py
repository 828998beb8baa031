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
# The extension manager would change the installation that all runs share. The others talk to other hosts, or test.
UNUSED_PLUGINS = ("extension", "popularity", "authad", "authldap", "authpdo", "testing")
SETTING = re.compile(r"^\$conf\['(.+)'\] = '?(.*?)'?;$", re.MULTILINE)
STYLE = re.compile(r'^__(\w+)__ *= *"(.*?)"', re.MULTILINE)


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
        for file in (meta := self._live / "data/meta").rglob("*.mlist"):
            name = ":".join(file.relative_to(meta).parts).removesuffix(".mlist")
            for login, style, *_ in map(str.split, _lines(file)):
                records[f"subscription/{name} {login}"] = {"name": name, "user": login, "style": style}
        return records | _administered(self._live / "conf")


@contextmanager
def open_application(folder: Path) -> Iterator[DokuWiki]:
    _install()
    live, port = folder / "live", hosting.free_port()
    php, environment = _configure(live)
    seeded = hosting.seeded("dokuwiki", _fill, "dokuwiki.toml", "dokuwiki.php", "dokuwiki_protected.php", "people.toml")
    hosting.replace_folder(live / "data", source=seeded / "data")
    with hosting.serving((*php, "-S", f"{LOOPBACK}:{port}", "-t", SITE), port, folder / "server.log", environment):
        yield DokuWiki(folder, port)


def _administered(conf: Path) -> Records:
    """The accounts, access rules, styles and settings. A setting that has its default is not listed."""
    records: Records = {}
    for account in _lines(conf / "users.auth.php"):
        login, digest, name, email, groups = re.split(r"(?<!\\):", account)
        groups = ",".join(sorted(groups.split(",")))
        records[f"user/{login}"] = {"name": name, "login": login, "email": email, "groups": groups, "password": digest}
    for place, who, level in map(str.split, _lines(conf / "acl.auth.php")):
        records[f"rule/{place} {who}"] = {"name": place, "who": who, "level": level}
    records["settings/wiki"] = dict(SETTING.findall((conf / "local.php").read_text(encoding="utf-8")))
    sheets = [SITE / "lib/tpl/dokuwiki/style.ini", *conf.glob("tpl/dokuwiki/style.ini")]
    styles = STYLE.findall("\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    # The form saves #abc as #aabbcc.
    records["settings/style"] = {name: re.sub(r"^#(.)(.)(.)$", r"#\1\1\2\2\3\3", value) for name, value in styles}
    return records


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line.strip() and line[0] != "#"]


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
    shutil.copy(hosting.SEED / "dokuwiki_protected.php", conf / "local.protected.php")
    (conf / "plugins.local.php").write_text(
        "<?php\n" + "".join(f"$plugins['{name}'] = 0;\n" for name in UNUSED_PLUGINS)
    )
    (conf / "acl.auth.php").write_text(
        "".join("\t".join(rule.split()) + "\n" for rule in hosting.seed("dokuwiki")["rules"])
    )
    (conf / "users.auth.php").write_text("".join(_accounts()), encoding="utf-8")
    settings = hosting.php_settings(
        ROOT,
        PHP_EXTENSIONS,
        f'session.save_path = "{live / "sessions"}"',
        "opcache.revalidate_freq = 0",  # A reset puts the old settings back at once.
        "allow_url_fopen = Off",
        "disable_functions = fsockopen,mail",  # Its two ways of reaching another host.
    )
    (live / "php.ini").write_text(settings, encoding="utf-8")
    environment = {**hosting.php_environment(ROOT), "WIKI_FOLDER": str(live)}
    return (next(ROOT.glob("usr/bin/php*")), "-c", live / "php.ini"), environment


def _accounts() -> Iterator[str]:
    digest = sha1(PASSWORD.encode()).hexdigest()
    for login, name in hosting.seed("people").items():
        yield f"{login}:{digest}:{name}:{hosting.email_of(login)}:{'admin,user' if login == USER else 'user'}\n"
    for login, account in hosting.seed("dokuwiki")["accounts"].items():
        email = hosting.email_of(account.get("mailbox", login))
        yield f"{login}:{digest}:{account['name']}:{email}:{account['groups']}\n"


def _fill(folder: Path) -> None:
    php, environment = _configure(folder)
    for page, by, summary, text in _revisions():
        (draft := folder / "draft.txt").write_text(text, encoding="utf-8")
        commit = (SITE / "bin/dwpage.php", "--user", by, "commit", "--message", summary, draft, page)
        hosting.output_of(*php, *commit, environment=environment)
    hosting.output_of(*php, SITE / "bin/indexer.php", environment=environment)
    for name, size in hosting.seed("dokuwiki")["files"].items():
        (file := folder / "data/media" / name).parent.mkdir(exist_ok=True)
        file.write_bytes(b"%PDF-1.4\n".ljust(size * 1024))
    for page in hosting.seed("dokuwiki")["subscriptions"]:
        (folder / "data/meta" / f"{page.replace(':', '/')}.mlist").write_text(f"{USER} every\n")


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
