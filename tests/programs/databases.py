"""PostgreSQL and MariaDB servers of our own, in a temporary folder and on a free loopback port."""

import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pg8000.dbapi
import pymysql

from tests.browser.server import START_SECONDS, free_port

# Neither server runs as root.
USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def _program(name):
    debian = ["/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian])):
        return path
    raise FileNotFoundError(f"{name} was not found. `make test-programs` installs it on Debian.")


@contextmanager
def _folder():
    with TemporaryDirectory() as folder:
        if USER:
            shutil.chown(folder, USER)
        yield folder


@contextmanager
def _running(command, folder, connect):
    log = Path(folder, "server.log")
    with log.open("w") as output:
        server = subprocess.Popen(command, user=USER, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while True:
            try:
                connection = connect()
                break
            except (pg8000.dbapi.Error, pymysql.Error):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}") from None
                time.sleep(0.1)
        with closing(connection):
            yield connection
    finally:
        server.terminate()
        server.wait()


@contextmanager
def postgres():
    port = free_port()

    def connect():
        connection = pg8000.dbapi.connect("test", "127.0.0.1", "postgres", port)
        connection.autocommit = True
        return connection

    with _folder() as folder:
        create = [_program("initdb"), "data", "--username=test", "--auth=trust", "--no-sync"]
        create += ["--encoding=UTF8", "--no-locale"]
        subprocess.run(create, user=USER, cwd=folder, check=True, capture_output=True)
        serve = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with _running(serve, folder, connect) as connection:
            yield connection


@contextmanager
def mariadb():
    port = free_port()

    def connect():
        return pymysql.connect(host="127.0.0.1", port=port, user="root", autocommit=True)

    with _folder() as folder:
        own = ["--no-defaults", f"--datadir={folder}/data"]
        create = [_program("mariadb-install-db"), *own, "--auth-root-authentication-method=normal"]
        subprocess.run(create, user=USER, cwd=folder, check=True, capture_output=True)
        serve = [_program("mariadbd"), *own, "--bind-address=127.0.0.1", f"--port={port}"]
        with _running([*serve, f"--socket={folder}/socket"], folder, connect) as connection:
            connection.cursor().execute("CREATE DATABASE trees CHARACTER SET utf8mb4")
            connection.select_db("trees")
            yield connection
