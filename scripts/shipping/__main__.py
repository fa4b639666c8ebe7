"""Build one package, try it, and only then put it in dist/."""

import shutil
import sys

from shipping import linux, sources, windows
from shipping.places import BUILD, ROOT

_TARGETS = {"windows": (windows, 85_000_000), "linux": (linux, 120_000_000)}


def main(target: str, *flags: str) -> None:
    if target == "lock":
        sources.lock()
        return
    (module, most_bytes), is_draft = _TARGETS[target], "--draft" in flags
    shutil.rmtree(work := BUILD / target, ignore_errors=True)
    package = module.build(work, is_draft)
    size = package.stat().st_size
    if size > most_bytes and not is_draft:
        sys.exit(f"{package.name} has {size / 1e6:.1f} MB, and may have {most_bytes / 1e6:.0f}.")
    module.try_out(package, work)
    if not is_draft:
        (ROOT / "dist").mkdir(exist_ok=True)
        package = shutil.move(package, ROOT / "dist" / package.name)
    print(f"{package}: {size / 1e6:.1f} MB, and its tour passed.")


main(*sys.argv[1:])
