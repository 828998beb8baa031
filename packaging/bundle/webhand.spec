"""PyInstaller's recipe, run by `python3 packaging/launch.py bundle`. Only its Linux side has been tested."""

import shutil
import sys
from importlib import metadata
from pathlib import Path

RECIPE = Path(SPECPATH)
sys.path[:0] = [str(RECIPE), str(RECIPE.parent)]

import libraries
import native
from icon import PICTURE, program_icon
from notices import write_notices

analysis = Analysis(
    [str(RECIPE / "start.py")],
    datas=[*libraries.files(), (str(RECIPE.parent / "webhand.desktop"), ".")],
    hiddenimports=[*libraries.standard_modules(), *libraries.qt_modules()],
    excludes=libraries.not_analysed(),
)
binaries, datas = native.trimmed(analysis.binaries, analysis.datas)
notices = write_notices(Path(workpath), native.from_system(binaries))
archive, icon = PYZ(analysis.pure), program_icon(Path(workpath))

# On Windows a program either has a console or cannot print to one. A Mac's app must have none, and can still print.
consoles = {"webhand": sys.platform != "darwin", **({"webhand-window": False} if sys.platform == "win32" else {})}
programs = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)
    for name, console in consoles.items()
]
if sys.platform == "darwin":
    folder = COLLECT(*programs, binaries, datas, [(notices.name, str(notices), "DATA")], name="webhand")
    BUNDLE(folder, name="webhand.app", icon=icon, bundle_identifier="app.webhand", version=metadata.version("webhand"))
else:
    folder = COLLECT(*programs, binaries, datas, name="webhand")
    for file in (notices, PICTURE, RECIPE / "README.txt"):
        shutil.copyfile(file, Path(folder.name) / file.name)
