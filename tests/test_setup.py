"""scripts/setup.sh, on a pretend machine whose commands only write down how they were called."""

import shutil
import subprocess

import pytest

from tests.browser.server import ROOT

INSTALL = "apt-get -qq install --yes --no-install-recommends --no-remove"
FONTS = "fonts-dejavu-core fonts-noto-cjk"
PROGRAMS = "nginx-light weka r-cran-rpart postgresql mariadb-server"
PROGRAMS += " sqlite3 firefox-esr webkit2gtk-driver xvfb xauth"
POLICY = "/usr/sbin/policy-rc.d"
STUBS = {
    "id": 'echo "${USER_ID-1000}"',
    "dpkg-query": 'grep -qw -- "$4" "$HOME/installed" && printf installed',
    "apt-cache": 'echo "  Candidate: ${CANDIDATE-140.0}"',
    "apt-get": """echo "apt-get $*" >>"$HOME/calls"
        [ "$2" = update ] && exit
        [ -z "$APT_FAILS" ] && echo "$* nginx-common postgresql-common" >>"$HOME/installed" """,
    # Nothing but the pretend apt-get is ever run through it.
    "sudo": """case $1 in
        env) exec "$@" ;;
        test) [ -n "$HAS_POLICY" ] ;;
        tee) cat >"$HOME/policy"; echo "$*" >>"$HOME/calls" ;;
        *) echo "$*" >>"$HOME/calls" ;;
        esac""",
    "python": """case $2 in
        *version_info*) echo python3.11-venv ;;
        playwright) echo "python $*" >>"$HOME/calls" ;;
        *) [ -n "$FOUND" ] ;;
        esac""",
}


@pytest.fixture
def setup(tmp_path):
    """Runs the script. Gives the calls that would change the machine, and the error if it fails."""

    def run(*arguments, installed="", without=(), **variables):
        for name in ("env", "grep", "cat"):
            (tmp_path / name).symlink_to(shutil.which(name))
        for name in STUBS.keys() - set(without):
            (tmp_path / name).write_text(f"#!/bin/sh\n{STUBS[name]}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "installed").write_text(installed + "\n")
        (tmp_path / "calls").touch()
        env = {"PATH": str(tmp_path), "HOME": str(tmp_path), **variables}
        command = [ROOT / "scripts/setup.sh", *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=30)
        assert bool(done.returncode) == bool(done.stderr)
        return (tmp_path / "calls").read_text().splitlines(), done.stderr

    return run


@pytest.mark.parametrize("what", ["browser", "venv"])
def test_nothing_is_installed_if_it_is_found(setup, what):
    assert setup(what, "python", FOUND="yes") == ([], "")


@pytest.mark.parametrize("machine", [{}, {"USER_ID": "0", "without": ["sudo"]}])
def test_chromium_and_missing_fonts_come_from_apt(setup, machine):
    calls = ["apt-get -qq update", f"{INSTALL} chromium fonts-noto-cjk"]
    assert setup("browser", "python", installed="fonts-dejavu-core", **machine) == (calls, "")


def test_playwright_downloads_chromium_where_apt_has_none(setup):
    calls, _ = setup("browser", "python", CANDIDATE="(none)")
    download = "python -m playwright install --no-shell --with-deps chromium"
    assert calls[1:] == [f"{INSTALL} {FONTS}", download]


def test_playwright_downloads_chromium_where_there_is_no_apt(setup):
    download = "python -m playwright install --no-shell chromium"
    assert setup("browser", "python", without=["apt-get", "dpkg-query"]) == ([download], "")


def test_a_wrongly_named_browser_is_not_replaced(setup):
    calls, error = setup("browser", "python", DTREE_BROWSER="/gone")
    assert not calls and "DTREE_BROWSER=/gone" in error


def test_a_missing_venv_module_is_installed_for_that_python(setup):
    assert setup("venv", "python")[0][-1] == f"{INSTALL} python3.11-venv"


def test_without_sudo_the_command_for_root_is_named(setup):
    calls, error = setup("venv", "python", without=["sudo"])
    assert not calls and "apt-get install python3.11-venv" in error


def test_without_apt_the_programs_are_named(setup):
    calls, error = setup("programs", without=["apt-get", "dpkg-query"])
    assert not calls and PROGRAMS in error


def test_programs_that_are_there_are_left_alone(setup):
    assert setup("programs", installed=PROGRAMS) == ([], "")


def test_new_services_neither_start_nor_wait_for_the_next_boot(setup, tmp_path):
    calls, error = setup("programs")
    assert not error and calls == [
        "apt-get -qq update",
        f"tee {POLICY}",
        f"chmod 755 {POLICY}",
        f"{INSTALL} {PROGRAMS}",
        f"rm -f {POLICY}",
        *(f"update-rc.d {service} disable" for service in ("nginx", "postgresql", "mariadb")),
    ]
    assert subprocess.run(["sh", tmp_path / "policy"]).returncode == 101


def test_the_machines_own_services_and_policy_stay(setup):
    calls, _ = setup("programs", installed="nginx-common mariadb-server", HAS_POLICY="yes")
    assert calls[1:] == [
        f"{INSTALL} nginx-light weka r-cran-rpart postgresql"
        " sqlite3 firefox-esr webkit2gtk-driver xvfb xauth",
        "update-rc.d postgresql disable",
    ]


def test_a_failed_installation_leaves_no_policy_behind(setup):
    calls, error = setup("programs", APT_FAILS="yes")
    assert calls[-1] == f"rm -f {POLICY}" and f"apt-get install {PROGRAMS}" in error
