# Sourced by the other scripts: makes the virtual environment and installs what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
bin=$venv/bin

# What Qt loads even to draw without a screen, each with its Debian package.
drawing_libraries=(
    libdbus-1.so.3:libdbus-1-3
    libEGL.so.1:libegl1
    libfontconfig.so.1:libfontconfig1
    libGL.so.1:libgl1
    libglib-2.0.so.0:libglib2.0-0
    libX11.so.6:libx11-6
    libxkbcommon.so.0:libxkbcommon0
)
# What a window on X11 adds.
window_libraries=(
    libX11-xcb.so.1:libx11-xcb1
    libxcb-cursor.so.0:libxcb-cursor0
    libxcb-icccm.so.4:libxcb-icccm4
    libxcb-image.so.0:libxcb-image0
    libxcb-keysyms.so.1:libxcb-keysyms1
    libxcb-randr.so.0:libxcb-randr0
    libxcb-render-util.so.0:libxcb-render-util0
    libxcb-shape.so.0:libxcb-shape0
    libxcb-sync.so.1:libxcb-sync1
    libxcb-util.so.1:libxcb-util1
    libxcb-xfixes.so.0:libxcb-xfixes0
    libxcb-xkb.so.1:libxcb-xkb1
    libxkbcommon-x11.so.0:libxkbcommon-x11-0
)

fail() {
    echo "$*" >&2
    exit 1
}

# Takes pairs of NAME:PACKAGE.
install_from_system() {
    [ $# -gt 0 ] || return 0
    command -v apt-get >/dev/null ||
        fail "Install these with your package manager, then run this again: ${*%%:*}"
    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing with apt: ${*##*:}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || true # One unreachable source need not stop the rest.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${@##*:}" >&2 ||
        fail "That failed. As an administrator, run: apt-get install ${*##*:}"
}

# Takes libraries and programs, as pairs of NAME:PACKAGE, and installs those that are missing.
require() {
    [ "$(uname)" = Linux ] || return 0
    local present missing=() pair
    present=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
    for pair in "$@"; do
        case ${pair%%:*} in
        *.so.*) [[ $present == *"${pair%%:*} "* ]] ;;
        *) command -v "${pair%%:*}" >/dev/null ;;
        esac || missing+=("$pair")
    done
    install_from_system "${missing[@]}"
}

# Takes the programs needed besides the window's libraries, as pairs of PROGRAM:PACKAGE.
prepare_system() {
    require "${drawing_libraries[@]}" "${window_libraries[@]}" "$@"
}

make_venv() {
    local python
    for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    [ -n "$python" ] || fail "Perceptron GUI needs Python 3.11 or later. Install it, then run this again."
    "$python" -c 'import ensurepip' 2>/dev/null || install_from_system "$python-venv:$python-venv"
    "$python" -m venv --clear "$venv"
}

# Takes the extra to install. pip runs again only when pyproject.toml has changed.
prepare_python() {
    [ -x "$bin/pip" ] && [ -x "$bin/python" ] || make_venv
    "$bin/python" -I -S "$root/scripts/relocate.py" "$venv"
    local stamp=$venv/installed-$1
    cmp -s "$root/pyproject.toml" "$stamp" && return 0
    echo "Installing Python packages into $venv. This takes a minute, once." >&2
    (cd "$root" && "$bin/python" -m pip install --quiet --disable-pip-version-check -e ".[$1]" >&2)
    "$bin/python" -m compileall -q "$root/perceptron_gui" >&2 # As pip does for other installs.
    cp "$root/pyproject.toml" "$stamp"
}
