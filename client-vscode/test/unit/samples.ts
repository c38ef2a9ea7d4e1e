// Builds snapshots from the few fields that a test cares about.

import type { Folder, Snapshot } from "../../src/presentation/snapshot";
import type { Change, IndexDetails, IndexHealth, Unbuilt } from "../../src/protocol";

export const NOW = Date.parse("2030-01-01T12:00:00Z");
export const HOSTILE = "\x1b[31m[a](command:b)$(zap)\u202e<b>\udc80.ts";

const DETAILS: IndexDetails = {
  state: "fresh",
  path: "index.scip",
  summary: "summary",
  changed: 0,
  changes: [],
  kind: "scip",
  expected: true,
  branch: null,
  indexed_commit: null,
  indexed_at: null,
  indexer: null,
  adopted: false,
  restorable: false,
  notes: [],
  next_steps: [],
  built: null,
  coverage: null,
  incomplete: false,
  root: "",
  language: null,
  counts: true,
  last_failure: null,
  running: false,
  unindexed_projects: [],
};

const HEALTH: IndexHealth = {
  freshness: { kind: "stale", reason: { kind: "indexer_error", message: "provenance_unknown" } },
  confidence: "low",
  current_commit: "41d0aaaabbbb",
  last_indexed_at: null,
};

interface Options {
  name?: string;
  root?: string;
  busy?: boolean;
  unbuilt?: Partial<Unbuilt>[];
  warnings?: string[];
  packages?: Record<string, string>;
}

const PROJECT: Unbuilt = {
  root: "api",
  language: "go",
  name: "./api",
  title: "api (Go)",
  last_failure: null,
  running: false,
};

export const FAILURE = { summary: "Run `npm install`", log: ".scip-fresh/logs/a (1).log" };

export function folder(
  indexes: Record<string, Partial<IndexDetails>>,
  {
    name = "shop",
    root = name,
    busy = false,
    unbuilt = [],
    warnings = [],
    packages = {},
  }: Options = {},
): Folder {
  const entries = Object.entries(indexes);
  const report = {
    index_health: Object.fromEntries(entries.map(([key]) => [key, HEALTH])),
    details: Object.fromEntries(entries.map(([key, details]) => [key, detailsOf(details)])),
    confidence: "low",
    warnings,
  } as const;
  const status = {
    workspace: `file:///${name}`,
    root: `file:///${root}`,
    revision: 1,
    busy,
    report,
    titles: {},
    packages,
    unbuilt: unbuilt.map((project) => ({ ...PROJECT, ...project })),
  };
  return { name, status };
}

function detailsOf(given: Partial<IndexDetails>): IndexDetails {
  const { state = "fresh", kind } = given;
  const step = kind === "check" ? "run_tool" : "reindex";
  return { ...DETAILS, next_steps: state === "fresh" ? [] : [step], ...given };
}

export function running(...folders: Folder[]): Snapshot {
  return { server: { phase: "running" }, folders, trusted: true, activeFileIsNotIndexed: false };
}

export function without(server: Snapshot["server"]): Snapshot {
  return { server, folders: [{ name: "shop" }], trusted: true, activeFileIsNotIndexed: false };
}

export function modified(path: string): Change {
  return { path, change: "modified", role: "source" };
}
