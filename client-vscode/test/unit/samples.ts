// Builds snapshots from the few fields that a test cares about.

import type { Folder, Snapshot } from "../../src/presentation/snapshot";
import type { Change, IndexDetails, IndexHealth } from "../../src/protocol";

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
};

const HEALTH: IndexHealth = {
  freshness: { kind: "stale", reason: { kind: "indexer_error", message: "provenance_unknown" } },
  confidence: "low",
  current_commit: "41d0aaaabbbb",
  last_indexed_at: null,
};

export function folder(
  indexes: Record<string, Partial<IndexDetails>>,
  {
    name = "shop",
    root = name,
    busy = false,
  }: { name?: string; root?: string; busy?: boolean } = {},
): Folder {
  const entries = Object.entries(indexes);
  const report = {
    index_health: Object.fromEntries(entries.map(([key]) => [key, HEALTH])),
    details: Object.fromEntries(entries.map(([key, details]) => [key, { ...DETAILS, ...details }])),
    confidence: "low",
    warnings: [],
  } as const;
  const status = {
    workspace: `file:///${name}`,
    root: `file:///${root}`,
    revision: 1,
    busy,
    report,
  };
  return { name, status };
}

export function running(...folders: Folder[]): Snapshot {
  return { server: { phase: "running" }, folders, trusted: true };
}

export function without(server: Snapshot["server"]): Snapshot {
  return { server, folders: [{ name: "shop" }], trusted: true };
}

export function modified(path: string): Change {
  return { path, change: "modified", role: "source" };
}
