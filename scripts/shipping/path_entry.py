"""Add the program's folder to the user's PATH, or with "remove" take it out again.

The installer's own strings end at 1,024 characters, and would cut a longer PATH short.
"""

import sys
import winreg
from pathlib import Path

folder = str(Path(__file__).parents[1])
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    others = [entry for entry in path.split(";") if path and entry.lower() != folder.lower()]
    winreg.SetValueEx(
        key, "Path", 0, kind, ";".join(others + [folder] * ("remove" not in sys.argv))
    )
