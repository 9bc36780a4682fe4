"""Make one system's release files: its wheel, and an archive of the program inside it, tried on a mod first."""

import argparse
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def extract_program(wheel: Path, folder: Path) -> Path:
    with zipfile.ZipFile(wheel) as archive:
        [name] = [name for name in archive.namelist() if ".data/scripts/civmod" in name]
        program = folder / Path(name).name
        program.write_bytes(archive.read(name))
    program.chmod(0o755)
    return program


def try_program(program: Path, folder: Path) -> None:
    for command in (["init", "trial"], ["check", "trial", "--deny-warnings"]):
        subprocess.run([program, *command, "--game", "builtin"], cwd=folder, check=True)


def pack(wheel: Path, target: str, output: Path) -> None:
    version = wheel.name.split("-")[1]
    name = f"civmod-{version}-{target}"
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch, name)
        contents.mkdir()
        try_program(extract_program(wheel, contents), Path(scratch))
        for document in ("README.md", "LICENSE"):
            shutil.copy(REPOSITORY / document, contents)
        shutil.copytree(REPOSITORY / "docs", contents / "docs")
        shutil.make_archive(str(output.resolve() / name), "zip" if "windows" in target else "gztar", scratch, name)
    shutil.copy(wheel, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("target", help="the Rust target that the wheel was built for")
    parser.add_argument("output", type=Path, help="the folder to write to")
    arguments = parser.parse_args()
    pack(arguments.wheel, arguments.target, arguments.output)
