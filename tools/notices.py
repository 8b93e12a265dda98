"""Gather the licence notices of everything that the site bundles."""

import json
import re
import zipfile
from collections.abc import Iterator

from tools.environment import ROOT, WEB
from tools.runtime import WHEELS

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def collect() -> str:
    own = "howsure", (ROOT / "LICENSE").read_bytes()
    # These are published without their licence text.
    kept = [(path.stem, path.read_bytes()) for path in sorted((WEB / "licences").iterdir())]
    rule = "=" * 80
    return "\n".join(
        f"{rule}\n{name}\n{rule}\n\n{text.decode().strip()}\n"
        for name, text in [own, *kept, *_wheels(), *_node_packages()]
    )


def _wheels() -> Iterator[tuple[str, bytes]]:
    for wheel in sorted(WHEELS.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    yield name.replace(".dist-info/licenses/", ": "), archive.read(name)


def _node_packages() -> Iterator[tuple[str, bytes]]:
    packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    for place, package in packages.items():
        folder = ROOT / place
        if not place or package.get("dev") or not folder.is_dir():
            continue
        about = json.loads((folder / "package.json").read_bytes())
        files = [path for path in sorted(folder.iterdir()) if _NOTICE.match(path.name)]
        text = b"\n".join(path.read_bytes() for path in files if path.is_file())
        stated = f"Licence: {about.get('license')}. Author: {about.get('author', 'see above')}."
        yield f"{about['name']} {about['version']}", text or stated.encode()
