"""Break working mods in single ways, and list the breakages that civmod does not report.

A breakage is caught when it brings an error or warning that the whole mod does not have.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from mod_rows import read, rows_of
from mutations import Mutation, misspellings, removals

MUTANTS_PER_CALL = 40
TRANSLATION = re.compile(r"<(Item|Update\w+|ImportFiles)\s+locale=[^>]*>.*?</\1>", re.S)


@dataclass(frozen=True)
class Finding:
    severity: str
    rule: str
    message: str


@dataclass(frozen=True)
class Result:
    mutation: Mutation
    new: list[Finding]

    @property
    def verdict(self) -> str:
        severities = {finding.severity for finding in self.new}
        return "caught" if severities - {"note"} else "note" if severities else "missed"


@dataclass(frozen=True)
class Checker:
    program: Path
    game: str

    def findings(self, folders: list[Path]) -> list[Counter[Finding]]:
        """Each folder's findings, from one call. The folders have one parent and different names."""
        command = [str(self.program), "check", "--notes", "--format", "json", "--game", self.game]
        names = [folder.name for folder in folders]
        run = subprocess.run(command + names, cwd=folders[0].parent, capture_output=True, encoding="utf-8")
        if run.returncode not in (0, 1):
            sys.exit(f"civmod could not run: {run.stderr}")
        found: dict[str, Counter[Finding]] = {name: Counter() for name in names}
        for diagnostic in json.loads(run.stdout)["diagnostics"]:
            finding = Finding(diagnostic["severity"], diagnostic["rule"], diagnostic["message"])
            found.get(Path(diagnostic["file"]).parts[0], Counter())[finding] += 1
        return list(found.values())


def copy_in_english(modinfo: Path, folder: Path) -> Path:
    """Translations take most of the time of a check, and are not mutated."""
    for file in modinfo.parent.rglob("*"):
        is_other_mod = file.suffix == ".modinfo" and file != modinfo
        if file.is_file() and not is_other_mod and not {"l10n", ".git"} & set(file.relative_to(modinfo.parent).parts):
            copy = folder / file.relative_to(modinfo.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    listed = re.sub(r"<(Item|File)>\s*l10n/[^<]*</\1>", "", TRANSLATION.sub("", read(modinfo)))
    (folder / modinfo.name).write_bytes(listed.encode("latin-1"))
    return folder / modinfo.name


def make_mutant(mutation: Mutation, folder: Path) -> None:
    shutil.copytree(mutation.modinfo.parent, folder, copy_function=os.link)
    for file in {edit.file for edit in mutation.edits}:
        content = bytearray((folder / file).read_bytes())
        for edit in mutation.edits:
            if edit.file == file:
                content[edit.start : edit.start + len(edit.text)] = edit.text.encode("latin-1")
        (folder / file).unlink()
        (folder / file).write_bytes(content)


def try_all(checker: Checker, mutations: list[Mutation], before: dict[Path, Counter[Finding]]) -> list[Result]:
    results = []
    for start in range(0, len(mutations), MUTANTS_PER_CALL):
        batch = mutations[start : start + MUTANTS_PER_CALL]
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, str(number)) for number in range(len(batch))]
            for mutation, folder in zip(batch, folders):
                make_mutant(mutation, folder)
            for mutation, found in zip(batch, checker.findings(folders)):
                results.append(Result(mutation, list(found - before[mutation.modinfo])))
        print(f"{len(results)} of {len(mutations)}", file=sys.stderr)
    return results


def report(title: str, results: list[Result], verbose: bool) -> None:
    by_place = defaultdict(list)
    for result in results:
        by_place[result.mutation.place].append(result)
    verdicts = Counter(result.verdict for result in results)
    share = f"{verdicts['caught']} of {len(results)} caught ({verdicts['caught'] / len(results):.1%})"
    print(f"\n{title}: {share}, {verdicts['note']} only as a note, {verdicts['missed']} missed")
    for place, tried in sorted(by_place.items()):
        listed = [result for result in tried if verbose or result.verdict != "caught"]
        if listed:
            print(f"  {place}: {sum(result.verdict == 'caught' for result in tried)} of {len(tried)} caught")
        for result in listed:
            rules = Counter(finding.rule for finding in result.new)
            found = "".join(f" [{rule} x{count}]" for rule, count in rules.items())
            print(f"    {result.verdict} {result.mutation.modinfo.stem}: {result.mutation.description}{found}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["remove", "misspell"], help="one table's rows, or one name in each column")
    parser.add_argument("paths", nargs="+", type=Path, help="mods, or folders of mods or DLC")
    parser.add_argument("--civmod", type=Path, default=Path("target/release/civmod"))
    parser.add_argument("--game", default="builtin", help="as for civmod")
    parser.add_argument("--sample", type=int, help="try only this many, drawn at random")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the place, such as 'shell Civ'")
    parser.add_argument("--optional", action="store_true", help="also try the removals that do not matter")
    parser.add_argument("--with-errors", action="store_true", help="also break mods that already have errors")
    parser.add_argument("--verbose", action="store_true", help="also list what is caught, and by which rules")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    game = options.game if options.game == "builtin" else str(Path(options.game).resolve())
    checker = Checker(options.civmod.resolve(), game)
    originals = sorted(modinfo for path in options.paths for modinfo in path.rglob("*.modinfo"))
    if not originals:
        sys.exit("found no .modinfo")
    with tempfile.TemporaryDirectory() as scratch:
        copies = [copy_in_english(modinfo, Path(scratch, str(number))) for number, modinfo in enumerate(originals)]
        before = dict(zip(copies, checker.findings([copy.parent for copy in copies])))
        rows = {copy: list(rows_of(copy)) for copy in copies}
        uses = Counter(cell.value for of_mod in rows.values() for row in of_mod for cell in row.cells)
        clean = [c for c in copies if options.with_errors or all(found.severity != "error" for found in before[c])]
        mutations = [
            mutation
            for mod in clean
            for mutation in (
                removals(mod, rows[mod])
                if options.kind == "remove"
                else misspellings(mod, rows[mod], uses, options.seed)
            )
            if re.search(options.only, mutation.place) and (mutation.matters or options.optional)
        ]
        print(f"{len(mutations)} breakages in {len(clean)} of {len(copies)} mods")
        random.Random(options.seed).shuffle(mutations)
        results = try_all(checker, mutations[: options.sample], before)
    main_title = "Removed parts that matter" if options.kind == "remove" else "Misspelt names"
    for title, matters in ((main_title, True), ("Other removals", False)):
        if chosen := [result for result in results if result.mutation.matters == matters]:
            report(title, chosen, options.verbose)


if __name__ == "__main__":
    main()
