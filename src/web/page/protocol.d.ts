// What the page and the server say to each other. `web/session.rs` and `report/eval/scene` are the other side.

export type Point = [number, number];
/** Left, top, right and bottom, in the picture's units. */
export type Area = [number, number, number, number];
export type Yields = Record<string, number>;

export type Brush =
  | { kind: "terrain" | "biome"; name: string }
  | { kind: "feature" | "resource" | "river"; name: string | null }
  | { kind: "lake" | "clear" };

export type Edit =
  | { kind: "paint"; brush: Brush; tiles: Point[] }
  | { kind: "found"; at: Point }
  | { kind: "place"; type: string; at: Point }
  | { kind: "move"; build: number; to: Point }
  | { kind: "remove"; build: number }
  | { kind: "specialists"; build: number; count: number }
  | { kind: "rank"; build: number; rank: string }
  | { kind: "civilization" | "leader"; name: string | null }
  | { kind: "tradition" | "research"; name: string; on: boolean }
  | { kind: "keep_as_test" };

export type Action =
  | { do: "edit"; edit: Edit; revision: number | null }
  | { do: "undo" | "redo" | "reload" | "cancel_plan" }
  | { do: "save"; overwrite: boolean }
  | { do: "plan"; settlement: string; maximize: string | null };

/** What the page is looking at. */
export interface Look {
  age: number | null;
  area: Area | null;
  placing: string | null;
  moving: number | null;
}

export interface Cited {
  module: string | null;
  file: string | null;
  line: number | null;
  table: string | null;
  guess: string | null;
}

export interface Reason extends Cited {
  message: string;
}

export interface Source extends Cited {
  kind: string;
  yield: string;
  amount: number;
  percent: number | null;
  rule: string | null;
  modifier: string | null;
  from: Point | null;
}

export interface Build {
  type: string;
  at: Point;
  age: string;
  settlement: string | null;
  valid: boolean;
  reasons: Reason[];
  standing: boolean;
  obsolete: boolean;
  replaced_by: string | null;
  quarter: boolean;
  unique_quarter: string | null;
  specialists: number;
  yields: Yields;
  upkeep: Yields;
  sources: Source[];
}

export interface Settlement {
  name: string;
  center: Point;
  capital: boolean;
  town: boolean;
  population: number;
  fresh_water: boolean;
  net: Yields;
  /** What is paid to the settlement itself, and not to a build. */
  sources: Source[];
}

export interface Modifier extends Cited {
  modifier: string;
  reason: string | null;
}

/** One age, as `civmod eval --format json` gives it, with only the modifiers that need a word. */
export interface Evaluation {
  age: string;
  builds: Build[];
  settlements: Settlement[];
  transition: Reason[];
  player: { sources: Source[] };
  /** Those that pay nothing only because the scenario leaves a key at its default. */
  waiting: Modifier[];
  not_applied: Modifier[];
}

export interface Site {
  at: Point;
  valid: boolean;
  reasons: Reason[];
  gain: Yields;
}

export interface Choice {
  name: string;
  title: string;
  on: boolean;
}

export interface Buildable {
  name: string;
  title: string;
  group: string;
  yields: Yields;
}

export interface Choices {
  builds: Buildable[];
  brushes: { title: string; group: string; brush: Brush }[];
  civilizations: Choice[];
  leaders: Choice[];
  traditions: Choice[];
  research: Choice[];
}

export interface YieldStyle {
  name: string;
  title: string;
  initial: string;
  color: string;
}

export interface Picture {
  /** From a hex's centre to a corner. */
  radius: number;
  /** The south-west and north-east tiles. */
  corners: [Point, Point];
  tiles: { at: Point; land: string; svg: string }[];
  borders: string;
  legend: string;
}

/** One age of a scenario that could be played. */
export interface Scene {
  age: number;
  ages: { age: number; title: string }[];
  evaluation: Evaluation;
  /** By build. */
  entries: { title: string; age: number; center: boolean; specialists: number }[];
  sites: Site[];
  picture: Picture;
  choices: Choices;
  yields: YieldStyle[];
}

export interface Diagnostic {
  severity: string;
  message: string;
  help: string | null;
  file: string;
  line: number;
}

export interface View {
  /** Rises with every change of anything here. */
  version: number;
  /** Rises when the scenario's text changes. */
  revision: number;
  /** Rises when the mods were read again. */
  loads: number;
  file: string;
  exists: boolean;
  /** The scenario's text, while it differs from the file. */
  unsaved: string | null;
  changed_outside: boolean;
  can_undo: boolean;
  can_redo: boolean;
  /** The map is the last good one. */
  stale: boolean;
  load_failure: string | null;
  diagnostics: Diagnostic[];
  /** The search's progress, while it runs. */
  planning: string | null;
  notice: { version: number; text: string } | null;
  refusal: string | null;
  scene: Scene | null;
}
