#!/bin/sh
# Installs what pip cannot. What is already there is left alone. Run it from the project's root.
#   setup.sh venv PYTHON       the venv module of that Python
#   setup.sh browser PYTHON    a browser and fonts, unless the tests already find a browser
#   setup.sh chromium          Debian's Chromium and those fonts
#   setup.sh programs          the programs that tests/programs runs
#   setup.sh packages NAME...  any Debian packages
set -eu

FONTS="fonts-dejavu-core fonts-noto-cjk"
PROGRAMS="nginx-light weka r-cran-rpart postgresql mariadb-server sqlite3 firefox-esr webkit2gtk-driver xvfb xauth"
# Each service that those bring, and the package that holds its start-up script.
SERVICES="nginx:nginx-common postgresql:postgresql-common mariadb:mariadb-server"
# While this program exits with 101, installing a package starts no service.
POLICY=/usr/sbin/policy-rc.d

fail() { echo "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }
installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"; }

absent() {
    for package; do installed "$package" || printf '%s ' "$package"; done
}

# Makes sure that apt can install the given packages, and reads its lists once.
prepare_apt() {
    has apt-get || fail "This needs Debian's packages, and there is no apt-get. Install by hand: $*"
    [ "$(id -u)" = 0 ] || has sudo || fail "There is no sudo. As root, run: apt-get install $*"
    [ -n "${updated-}" ] || apt_get update || echo "Some package lists could not be updated." >&2
    updated=yes
}

packages() {
    wanted=$(absent "$@")
    [ -n "$wanted" ] || return 0
    echo "Installing $wanted"
    prepare_apt $wanted
    apt_get install --yes --no-install-recommends --no-remove $wanted ||
        fail "Installing failed. As root, try: apt-get install $wanted"
}

venv() {
    "$1" -c 'import ensurepip, venv' 2>/dev/null && return
    packages "$("$1" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
}

chromium() { packages chromium $FONTS; }

browser() {
    find_browser='from tests.browser.chromium import find; find()'
    "$1" -c "$find_browser" 2>/dev/null && return
    [ -z "${DTREE_BROWSER-}" ] || fail "DTREE_BROWSER=$DTREE_BROWSER is not a program."
    if ! has apt-get; then
        "$1" -m playwright install --no-shell chromium
        return
    fi
    prepare_apt chromium $FONTS
    if LC_ALL=C apt-cache policy chromium | grep -q 'Candidate: [0-9]'; then
        chromium
    else  # Ubuntu has Chromium only as a snap
        packages $FONTS
        "$1" -m playwright install --no-shell --with-deps chromium
    fi
}

# The tests start servers of their own, so new services run neither now nor at the next boot.
programs() {
    [ -n "$(absent $PROGRAMS)" ] || return 0
    prepare_apt $(absent $PROGRAMS)
    new_services="" own_policy=""
    for service in $SERVICES; do
        installed "${service#*:}" || new_services="$new_services $service"
    done
    trap restore_services EXIT
    trap 'exit 1' HUP INT TERM
    if ! as_root test -e $POLICY; then  # the machine's own policy is left to decide
        own_policy=yes
        printf '#!/bin/sh\nexit 101\n' | as_root tee $POLICY >/dev/null
        as_root chmod 755 $POLICY
    fi
    packages $PROGRAMS
}

restore_services() {
    [ -z "$own_policy" ] || as_root rm -f $POLICY
    for service in $new_services; do
        if installed "${service#*:}"; then
            as_root update-rc.d "${service%:*}" disable ||
                echo "The service ${service%:*} may start at the next boot." >&2
        fi
    done
}

case "${1-}" in
    venv | browser | chromium | programs | packages) "$@" ;;
    *) fail "Name one of: venv, browser, chromium, programs, packages." ;;
esac
