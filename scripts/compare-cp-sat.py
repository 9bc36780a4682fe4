#!/usr/bin/env python3
"""Times `civmod plan` against OR-Tools CP-SAT on the same instances, and fails if their optima differ.

    pip install ortools
    scripts/compare-cp-sat.py target/release/civmod [CIV6_MAP.json ...]

The ratio is of CP-SAT's solve alone to civmod's search, which includes making its tables. civmod's whole process, which
also loads the game's rules, is shown beside it. CP-SAT runs with one worker and with eight, and the quicker counts.
Its models are written here from the rules, not from civmod's search: sites that cannot be used have no
variable, and what the land gives is a constant.
"""

import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

Point = tuple[int, int]
Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
CIV6: Json = tomllib.loads((ROOT / "src/sim/civ6/rules.toml").read_text(encoding="utf-8"))
BUILDINGS = "granary library monument market barracks altar garden academy amphitheater blacksmith villa arena".split()
SOLVER_SECONDS = 60.0


def neighbours(at: Point) -> list[Point]:
    """In the order of Civ VI's river edges."""
    x, y = at
    right = x + y % 2
    return [(x + 1, y), (right, y - 1), (right - 1, y - 1), (x - 1, y), (right - 1, y + 1), (right, y + 1)]


def distance(a: Point, b: Point) -> int:
    across, down = (a[0] - a[1] // 2) - (b[0] - b[1] // 2), a[1] - b[1]
    return max(abs(across), abs(down), abs(across + down))


def run_civmod(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.argv[1], *arguments, "--game", "builtin", "--format", "json"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8")


def civmod(*arguments: str) -> Json:
    result: Json = json.loads(run_civmod(*arguments).stdout)
    return result


def time_plan(arguments: list[str]) -> tuple[float, float]:
    """The median seconds of the search, and of the whole process."""
    searches, processes = [], []
    for _ in range(9):
        start = time.perf_counter()
        progress = run_civmod("plan", *arguments).stderr
        processes.append(time.perf_counter() - start)
        searches.append(float(progress.split()[-2]))
    return statistics.median(searches), statistics.median(processes)


def city_model(scenario: Path) -> cp_model.CpModel:
    """Twelve buildings around a Palace, two to a tile. Each used tile needs a neighbour that was built before it."""
    model = cp_model.CpModel()
    palace = civmod("eval", str(scenario))["builds"][0]
    center: Point = (palace["at"][0], palace["at"][1])
    objective: list[Any] = [sum(palace["yields"].values())]
    on_tile: dict[Point, list[cp_model.IntVar]] = {}
    for building in BUILDINGS:
        sites = civmod("eval", str(scenario), "--where", building)["sites"]["tiles"]
        choices = []
        for site in (site for site in sites if site["valid"] or site["later"]):
            choices.append(model.new_bool_var(""))
            on_tile.setdefault((site["at"][0], site["at"][1]), []).append(choices[-1])
            objective.append(sum(site["yields"].values()) * choices[-1])
        model.add_exactly_one(choices)
    used = {at: model.new_bool_var("") for at in on_tile}
    depth = {at: model.new_int_var(distance(at, center), len(BUILDINGS), "") for at in on_tile}
    for at, choices in on_tile.items():
        if at == center:
            model.add_at_most_one(choices)
            continue
        quarter = model.new_bool_var("")
        model.add(sum(choices) == used[at] + quarter)
        model.add_implication(quarter, used[at])
        if distance(at, center) == 1:
            objective.append(2 * quarter)  # The Palace's Science and Culture.
            continue
        parents = {near: model.new_bool_var("") for near in neighbours(at) if near in used}
        model.add(sum(parents.values()) == used[at])
        for near, is_parent in parents.items():
            model.add_implication(is_parent, used[near])
            if distance(near, center) > 1:
                model.add(depth[near] < depth[at]).only_enforce_if(is_parent)
    model.maximize(sum(objective))
    return model


def random_city(seed: int) -> str:
    rng = random.Random(seed)
    lands = ['terrain = "mountain"', 'terrain = "coast"', 'river = "navigable"', 'resource = "horses"']
    places = [(x, y) for x in range(9) for y in range(9) if (x, y) != (4, 4) and rng.random() < 0.3]
    tiles = "".join(f"[[tile]]\nat = [{x}, {y}]\n{rng.choice(lands)}\n" for x, y in places)
    return f"[[settlement]]\ncenter = [4, 4]\ncapital = true\n{tiles}"


def passes(tile: Json, test: str) -> bool:
    kind, _, name = test.partition(":")
    feature = (tile.get("feature") or "").removeprefix("FEATURE_")
    answers: dict[str, bool] = {
        "terrain": tile["terrain"] == name,
        "feature": feature == name,
        "improvement": tile.get("improvement") == name,
        "mountain": tile["terrain"] == "MOUNTAIN",
        "natural_wonder": "NATURAL_WONDER" in feature or feature in CIV6["natural_wonders"],
        "river": bool(tile.get("river_edges")),
        "strategic": tile.get("resource_type") == "STRATEGIC",
        "luxury": tile.get("resource_type") == "LUXURY",
        "sea_resource": tile["terrain"] in CIV6["water"] and bool(tile.get("resource")),
    }
    return answers.get(kind, False)


def fits(tiles: dict[Point, Json], district: Json, at: Point, center: Point) -> bool:
    tile, needs = tiles[at], district.get("needs", [])
    around = [near for near in neighbours(at) if near in tiles]
    waters = [near for near in around if tiles[near]["terrain"] in CIV6["water"]]
    edges, beside = tile.get("river_edges", []), center in around
    met = {
        "shore": tile["terrain"] in ("COAST", "LAKE") and len(waters) < len(around),
        "flat": not tile.get("is_hills"),
        "away_from_center": not beside,
        "beside_center": beside,
        "fresh_water": any(neighbours(at)[edge] != center for edge in edges)
        or any(passes(tiles[near], test) for near in around for test in CIV6["fresh_water"]),
        "floodplains": bool(tile.get("is_floodplains")),
        "river_on_two_edges": len(edges) >= 2,
        "joins_water": (beside and bool(waters)) or any(distance(a, b) > 1 for a in waters for b in waters),
    }
    blocks = ["mountain", "natural_wonder", *(CIV6["blocked"] if district["name"] != "CITY_CENTER" else [])]
    is_dry = "shore" in needs or tile["terrain"] not in CIV6["water"]
    return is_dry and not any(passes(tile, test) for test in blocks) and all(met[need] for need in needs)


def district_model(path: Path, population: int) -> cp_model.CpModel:
    """One city whose centre is chosen too. Districts that can do no more than a Neighborhood are left out."""
    tiles = {(tile["x"], tile["y"]): tile for tile in json.loads(path.read_text(encoding="utf-8"))["tiles"]}
    model, (city_center, *others) = cp_model.CpModel(), CIV6["district"]
    named = {source["from"] for own in others for source in own.get("sources", []) + CIV6["shared"]}
    useful = [d for d in others if "sources" in d or f"district:{d['name']}" in named or d["name"] == "NEIGHBORHOOD"]
    centers = {at: model.new_bool_var("") for at in tiles if fits(tiles, city_center, at, at)}
    model.add_exactly_one(centers.values())
    built: dict[Point, dict[str, cp_model.IntVar]] = {at: {} for at in tiles}
    for at, district in itertools.product(tiles, useful):
        near = (center for center in centers if 0 < distance(center, at) <= CIV6["range"])
        if allowing := [centers[center] for center in near if fits(tiles, district, at, center)]:
            built[at][district["name"]] = model.new_bool_var("")
            model.add(built[at][district["name"]] <= sum(allowing))
    for at, center in centers.items():
        built[at]["CITY_CENTER"] = center
    for choices in built.values():
        model.add_at_most_one(choices.values())

    def gives(at: Point, test: str) -> list[Any]:
        """Terms that sum to 1 if a tile passes, and else to 0. None at all if it never does."""
        kind, _, name = test.partition(":")
        if kind == "district":
            return [chosen for own, chosen in built[at].items() if name in ("", own)]
        is_lost = kind in ("improvement", "sea_resource") or name in CIV6["cleared_features"]
        clearing = [chosen for own, chosen in built[at].items() if is_lost and own != "CITY_CENTER"]
        return [1 - sum(clearing)] if passes(tiles[at], test) else []

    objective: list[Any] = []
    specialties: list[cp_model.IntVar] = []
    for district in (district for district in useful if district.get("limit") != "none"):
        sites = {at: choices[district["name"]] for at, choices in built.items() if district["name"] in choices}
        model.add_at_most_one(sites.values())
        specialties += sites.values()
        sources = district["sources"] + CIV6["shared"] if "sources" in district else []
        for (at, chosen), source in itertools.product(sites.items(), sources):
            seen = [at] if source.get("own_tile") else [near for near in neighbours(at) if near in tiles]
            terms, per = [terms for near in seen if (terms := gives(near, source["from"]))], source.get("per", 1)
            is_unique = any(source["from"] == f"district:{d['name']}" and d.get("limit") != "none" for d in others)
            most = min(len(terms) // per, 1 if is_unique or source["from"] == "district:CITY_CENTER" else 6)
            if most > 0:
                sets = model.new_int_var(0, most, "")
                model.add(per * sets <= sum(itertools.chain(*terms)))
                model.add(sets <= most * chosen)
                objective.append(source["amount"] * sets)
    model.add(sum(specialties) <= 1 + (population - 1) // CIV6["citizens_per_district"])
    model.maximize(sum(objective))
    return model


def instances(folder: Path) -> Iterator[tuple[str, list[str], cp_model.CpModel]]:
    for seed in range(1, 7):
        scenario = folder / f"city-{seed}.toml"
        scenario.write_text(random_city(seed), encoding="utf-8")
        yield f"Civ VII, seed {seed}", [str(scenario), "--build", ",".join(BUILDINGS)], city_model(scenario)
    maps = [ROOT / "fixtures/civ6/maps/delta.json", *map(Path, sys.argv[2:])]
    for path, population in itertools.product(maps, (3, 6, 9)):
        arguments = [str(path), "--population", str(population)]
        yield f"Civ VI, {path.stem}, population {population}", arguments, district_model(path, population)


def solve(model: cp_model.CpModel, workers: int, limit: float) -> tuple[float, float | None]:
    """The seconds taken, and the optimum if it was proven."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    solver.parameters.max_time_in_seconds = limit
    is_proven = solver.solve(model) == cp_model.OPTIMAL
    return solver.wall_time, solver.objective_value if is_proven else None


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    disagreements = 0
    print("| Instance | Optimum | CP-SAT's | Process, ms | Search, ms | CP-SAT, ms | Ratio |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments, model in instances(Path(folder)):
            plan, (search, process) = civmod("plan", *arguments)["plan"], time_plan(arguments)
            first = solve(model, 8, SOLVER_SECONDS)
            proofs = [run for run in (first, solve(model, 1, first[0])) if run[1] is not None]
            seconds, optimum = min(proofs, default=first)
            disagreements += not plan["proven"] or optimum not in (None, plan["bound"])
            theirs = "not proven" if optimum is None else f"{optimum:g}"
            times = " | ".join(f"{1000 * taken:.1f}" for taken in (process, search, seconds))
            print(f"| {name} | {plan['bound']} | {theirs} | {times} | {seconds / search:.0f} |", flush=True)
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
