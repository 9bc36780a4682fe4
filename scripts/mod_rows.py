"""The rows that a mod's data files spell out, with their places, read without civmod's help."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DATABASES = {"UpdateText": "text", "UpdateIcons": "icons", "UpdateColors": "colors", "UpdateVisualRemaps": "remaps"}
ATTRIBUTE = re.compile(r'([\w-]+)\s*=\s*"([^"]*)"')
LEAF = re.compile(r"<(\w+)>\s*([^<]*?)\s*</\1>")
XML_TABLE = re.compile(r"<(?!Database\b)(\w+)\s*>(.*?)</\1\s*>", re.S)
XML_OPERATION = re.compile(r"<(Row|Replace|InsertOrIgnore|Update|Delete)\b(?:[^>]*/>|.*?</\1\s*>)", re.S)
EFFECT_ELEMENT = re.compile(r"<(Modifier|RequirementSet|Requirement|Argument|String)\b([^>]*)>\s*([^<]*?)\s*(?=<)")
SQL_STATEMENT = re.compile(r"(?:'[^']*'|[^;'])+;?")
SQL_INSERT = re.compile(r"\s*(?:INSERT(?:\s+OR\s+\w+)?|REPLACE)\s+INTO\s+\W?(\w+)\W?\s*\(([^)]*)\)\s*VALUES", re.I)
SQL_TUPLE = re.compile(r"\((?:'[^']*'|[^()'])*\)")
SQL_ITEM = re.compile(r"(?:'[^']*'|[^,'])+")


@dataclass(frozen=True)
class Cell:
    column: str
    value: str
    start: int


@dataclass(frozen=True)
class Row:
    """An operation, or an element of GameEffects. `span` is the text that inserts it, if it is an insert."""

    file: Path
    database: str
    table: str
    cells: tuple[Cell, ...]
    span: tuple[int, int] | None


def read(path: Path) -> str:
    """Latin-1 gives back every byte as it was, whatever the file's encoding."""
    return path.read_bytes().decode("latin-1")


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def without_xml_comments(text: str) -> str:
    return re.sub(r"<!--.*?-->", lambda comment: blank(comment[0]), text, flags=re.S)


def without_sql_comments(text: str) -> str:
    pattern = r"'[^']*'|(--[^\n]*|/\*.*?\*/)"
    return re.sub(pattern, lambda found: blank(found[0]) if found[1] else found[0], text, flags=re.S)


def listed_files(modinfo: Path) -> dict[Path, str]:
    """Each data file, relative to the mod, with the database that it goes to."""
    files = {}
    for group in re.finditer(r"<ActionGroup\b([^>]*)>(.*?)</ActionGroup>", without_xml_comments(read(modinfo)), re.S):
        main = "shell" if '"shell"' in group[1] else "gameplay"
        for action in re.finditer(r"<(Update(?!Art)\w+)\s*>(.*?)</\1>", group[2], re.S):
            for item in re.findall(r"<Item>\s*([^<]*?)\s*</Item>", action[2]):
                path = Path(item.replace("\\", "/"))
                if not path.is_absolute() and ".." not in path.parts and (modinfo.parent / path).is_file():
                    files[path] = DATABASES.get(action[1], main)
    return files


def rows_of(modinfo: Path) -> Iterator[Row]:
    for file, database in listed_files(modinfo).items():
        text = read(modinfo.parent / file)
        if file.suffix.lower() == ".sql":
            yield from sql_rows(file, database, without_sql_comments(text))
        elif "<GameEffects" in text:
            yield from effect_rows(file, database, without_xml_comments(text))
        else:
            yield from table_rows(file, database, without_xml_comments(text))


def cells_in(pattern: re.Pattern[str], text: str, span: tuple[int, int]) -> list[Cell]:
    return [Cell(found[1], found[2], found.start(2)) for found in pattern.finditer(text, *span)]


def table_rows(file: Path, database: str, text: str) -> Iterator[Row]:
    for table in XML_TABLE.finditer(text):
        for operation in XML_OPERATION.finditer(text, *table.span(2)):
            cells = cells_in(ATTRIBUTE, text, operation.span()) + cells_in(LEAF, text, operation.span())
            inserts = operation[1] not in ("Update", "Delete")
            yield Row(file, database, table[1], tuple(cells), operation.span() if inserts else None)


def effect_rows(file: Path, database: str, text: str) -> Iterator[Row]:
    for element in EFFECT_ELEMENT.finditer(text):
        cells = cells_in(ATTRIBUTE, text, element.span(2))
        if element[3]:
            label = next((cell.value for cell in cells if cell.column in ("name", "context")), "")
            cells.append(Cell(f"[{label}]", element[3], element.start(3)))
        yield Row(file, database, f"<{element[1]}>", tuple(cells), None)


def sql_rows(file: Path, database: str, text: str) -> Iterator[Row]:
    """Only literal inserts that name their columns. All of a statement's tuples count as one row."""
    for statement in SQL_STATEMENT.finditer(text):
        insert = SQL_INSERT.match(text, *statement.span())
        if not insert:
            continue
        columns = re.findall(r"\w+", insert[2])
        cells = []
        for values in SQL_TUPLE.finditer(text, insert.end(), statement.end()):
            for column, item in zip(columns, SQL_ITEM.finditer(text, values.start() + 1, values.end() - 1)):
                if quoted := re.fullmatch(r"\s*['\"]([^']*)['\"]\s*", item[0]):
                    cells.append(Cell(column, quoted[1], item.start() + quoted.start(1)))
        yield Row(file, database, insert[1], tuple(cells), statement.span())
