"""The single changes that break a mod, and which of them matter."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from mod_rows import Cell, Row, blank, read

NAME = re.compile(r"(?!true$|false$)[A-Za-z]\w{3,}", re.I | re.A)

# A mod without these rows is a smaller mod that works. Every other table matters.
OPTIONAL_TABLES = {
    "what the AI prefers": "Ai* Strateg* *Advisories *CivPriorities *CivilizationBias *FavoredWonders LeaderCivPar*",
    "what the AI thinks a quarter is worth": "UniqueQuarterModifiers",
    "where a start is likely": "StartBias* StartPosition  Resource_Required*",
    "flavour": "Named* *Quotes *CitizenNames *Movies UnitNames Narrative* Civilopedia* ModifierStrings *Metadatas",
    "rewards kept on the publisher's servers": "Metaprogression* Challenge* LegendPath* OwnershipConditions",
    "a limit or price that many shipped things lack": "Constructible_Valid[TBF]* Constructible_Required* "
    "Constructible_Invalid* *_Maintenances *_Plunders *CostProgressions",
}
# The columns in which a mod coins the names that its other rows describe.
DEFINING_COLUMNS = {
    ("Types", "Type"),
    ("Parameters", "ParameterID"),
    ("Parameters", "Domain"),
    ("UniqueQuarters", "UniqueQuarterType"),
    ("Modifiers", "ModifierId"),
    ("Requirements", "RequirementId"),
    ("RequirementSets", "RequirementSetId"),
    ("Adjacency_YieldChanges", "ID"),
    ("Warehouse_YieldChanges", "ID"),
    ("<Modifier>", "id"),
}


@dataclass(frozen=True)
class Edit:
    file: Path
    start: int
    text: str


@dataclass(frozen=True)
class Mutation:
    """`place` is the table or column, by which results are grouped."""

    modinfo: Path
    place: str
    description: str
    matters: bool
    edits: tuple[Edit, ...]


def is_optional(table: str) -> bool:
    patterns = " ".join(OPTIONAL_TABLES.values()).lower().split()
    return any(fnmatch(table.lower(), pattern) for pattern in patterns)


def own_names(rows: list[Row]) -> set[str]:
    """The names that the mod coins, and the text keys that its data uses."""
    return {
        cell.value
        for row in rows
        for cell in row.cells
        if (row.table, cell.column) in DEFINING_COLUMNS or row.database != "text" and cell.value.startswith("LOC_")
    }


def removals(modinfo: Path, rows: list[Row]) -> Iterator[Mutation]:
    """For each table, its inserted rows gone. That matters if the rest of the mod still has what they described."""
    inserts = defaultdict(list)
    for row in rows:
        if row.span:
            inserts[row.database, row.table].append((row, row.span))
    uses = Counter(cell.value for row in rows for cell in row.cells)
    own = own_names(rows)
    texts = {file: read(modinfo.parent / file) for file in {row.file for row in rows}}
    for (database, table), removed in inserts.items():
        gone = Counter(cell.value for row, _ in removed for cell in row.cells)
        described = [name for name, count in gone.items() if name in own and uses[name] > count]
        edits = (Edit(row.file, start, blank(texts[row.file][start:end])) for row, (start, end) in removed)
        description = f"{len(removed)} removed, about {', '.join(described[:2]) or 'nothing of its own'}"
        matters = bool(described) and not is_optional(table)
        yield Mutation(modinfo, f"{database} {table}", description, matters, tuple(edits))


def misspellings(modinfo: Path, rows: list[Row], uses: Counter[str], seed: int) -> Iterator[Mutation]:
    """For each column, two letters swapped in one name. A word that occurs only once in `uses` names nothing."""
    columns: defaultdict[str, list[tuple[Row, Cell]]] = defaultdict(list)
    for row in rows:
        for cell in row.cells:
            if NAME.fullmatch(cell.value) and uses[cell.value] > 1 and cell.column != "Text" and swappable(cell.value):
                columns[f"{row.database} {row.table}.{cell.column}"].append((row, cell))
    for place, cells in columns.items():
        chance = random.Random(f"{seed} {modinfo.name} {place}")
        row, cell = chance.choice(cells)
        name, at = cell.value, chance.choice(swappable(cell.value))
        wrong = name[:at] + name[at + 1] + name[at] + name[at + 2 :]
        yield Mutation(modinfo, place, f"{row.file}: {name} as {wrong}", True, (Edit(row.file, cell.start, wrong),))


def swappable(name: str) -> list[int]:
    """Where two different letters stand together, after the prefix that tells the name's kind."""
    pairs = ((at, name[at : at + 2]) for at in range(name.find("_") + 1, len(name) - 1))
    return [at for at, pair in pairs if pair.isalpha() and pair[0].lower() != pair[1].lower()]
