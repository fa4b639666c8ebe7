#!/bin/sh
# Opens the window, or runs a subcommand, with the Python in this folder. A link to this works too.
here=$(dirname "$(readlink -f "$0")")
# The keyboard library in this folder was built elsewhere, and must be told where the layouts are.
export XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-/usr/share/X11/xkb}"
export XLOCALEDIR="${XLOCALEDIR:-/usr/share/X11/locale}"
exec "$here/python/bin/python3" -I -m perceptron_gui "$@"
