"""WordPress, PHP and MariaDB, from Debian's packages."""

import getpass
import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from webhand.core.errors import SetupError

from . import hosting
from .hosting import LOOPBACK, PASSWORD, USER, Records

ROOT = hosting.INSTALLED / "wordpress"
SITE = ROOT / "usr/share/wordpress"
SCRIPTS = hosting.SEED.resolve() / "wordpress"
PACKAGES = (
    *("wordpress", "wordpress-theme-twentytwentythree", "libjs-cropper", "libjs-underscore", "php-getid3"),
    *("mariadb-server-core", "libaio1", "libnuma1", "liburing2"),
    "libonig5",  # For mbstring.
)
PHP_PARTS = ("mbstring", "mysql", "xml")
PHP_EXTENSIONS = ("ctype", "dom", "fileinfo", "iconv", "mbstring", "mysqlnd", "mysqli", "xml")


class WordPress:
    def __init__(self, folder: Path, port: int) -> None:
        self._origin = f"http://{LOOPBACK}:{port}"
        self.address = f"{self._origin}/wp-admin/"
        self.cookies: dict[str, str] = {}
        self.php = (next(ROOT.glob("usr/bin/php*")), "-c", ROOT / "php.ini")
        self.environment = {
            **hosting.php_environment(ROOT),
            "WORDPRESS_CONFIG": str(SCRIPTS / "config.php"),
            "WORDPRESS_ADDRESS": self._origin,
            "WORDPRESS_SOCKET": str(folder / "socket"),
        }

    def prepare(self) -> None:
        with hosting.client_for(self._origin) as visitor:
            visitor.post("/wp-login.php", data={"log": USER, "pwd": PASSWORD}).raise_for_status()
            self.cookies = {cookie.name: cookie.value or "" for cookie in visitor.cookies.jar}
        self.run("copy.php", "wordpress", "seeded")

    def reset(self) -> None:
        self.run("copy.php", "seeded", "wordpress")

    def records(self) -> Records:
        return dict(json.loads(self.run("records.php")))

    def run(self, script: str, *arguments: str) -> str:
        return hosting.output_of(*self.php, SCRIPTS / script, *arguments, folder=SITE, environment=self.environment)


@contextmanager
def open_application(folder: Path) -> Iterator[WordPress]:
    _install()
    folder, port = folder.resolve(), hosting.free_port()
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)  # The database asks for no password, so only this user may reach its socket.
    site = WordPress(folder, port)
    seeded = hosting.seeded("wordpress", lambda data: _fill(site, data), "wordpress.toml", "wordpress/fill.php")
    hosting.replace_folder(folder / "data", source=seeded)
    server = (*site.php, "-S", f"{LOOPBACK}:{port}", "-t", SITE)
    with _database(site, folder / "data"), hosting.serving(server, port, folder / "server.log", site.environment):
        site.prepare()
        yield site


def _install() -> None:
    if hosting.is_installed(ROOT):
        return
    with hosting.installing(ROOT):
        hosting.unpack_debian([*PACKAGES, *hosting.php_packages(*PHP_PARTS)], ROOT)
        (SITE / "wp-config.php").write_text("<?php require getenv('WORDPRESS_CONFIG');\n")
        settings = hosting.php_settings(ROOT, PHP_EXTENSIONS, "log_errors = On", "sendmail_path = /bin/true")
        (ROOT / "php.ini").write_text(settings, encoding="utf-8")


def _fill(site: WordPress, data: Path) -> None:
    (data / "wordpress").mkdir()  # To MariaDB, a folder is a database.
    with _database(site, data):
        site.run("fill.php", USER, PASSWORD, json.dumps(hosting.seed("wordpress")))


@contextmanager
def _database(site: WordPress, data: Path) -> Iterator[None]:
    """MyISAM keeps the data to a few small files, which are quick to copy."""
    socket = Path(site.environment["WORDPRESS_SOCKET"])
    log = socket.with_name("database.log")
    command = (
        *(ROOT / "usr/sbin/mariadbd", "--no-defaults", f"--basedir={ROOT / 'usr'}", f"--datadir={data}"),
        *(f"--socket={socket}", f"--user={getpass.getuser()}", "--skip-networking", "--skip-grant-tables"),
        *("--skip-innodb", "--default-storage-engine=MyISAM", "--skip-sync-frm"),
    )
    with log.open("wb") as file, subprocess.Popen(command, env=site.environment, stdout=file, stderr=file) as server:
        try:
            deadline = time.monotonic() + hosting.PATIENCE
            while not socket.exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SetupError(f"MariaDB did not start:\n{log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield
        finally:
            server.terminate()
