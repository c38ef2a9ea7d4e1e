import assert from "node:assert/strict";
import { test } from "node:test";
import { actionsFor, actionsForNotice } from "../../src/presentation/actions";
import type { Snapshot } from "../../src/presentation/snapshot";
import { statusItem } from "../../src/presentation/statusItem";
import { FAILURE, folder, HOSTILE, modified, NOW, running, without } from "./samples";

const FRESH = folder({ scip: {} });
const STALE = folder({ scip: { state: "stale", changed: 3 } }, { name: "api" });
const NO_INDEX = { scip: { state: "missing", expected: false } } as const;
const FAILED_PROJECT = { unbuilt: [{ last_failure: FAILURE }] };

// A label that ends in "!" takes a background colour.
const LABELS: [string, Snapshot, string | undefined][] = [
  ["fresh", running(FRESH), "fresh"],
  ["stale, with the count", running(STALE), "stale (3)"],
  ["stale, with no file to name", running(folder({ scip: { state: "stale" } })), "stale"],
  ["unverified", running(folder({ scip: { state: "unverified" } })), "unverified"],
  ["missing", running(folder({ scip: { state: "missing" } })), "missing"],
  ["broken", running(STALE, folder({ scip: { state: "broken" } })), "broken!"],
  ["the worst folder", running(FRESH, STALE), "stale (3)"],
  [
    "the most changed",
    running(STALE, folder({ a: { state: "stale", changed: 1200 } })),
    "stale (1,200)",
  ],
  [
    "an artifact counts",
    running(folder({ scip: {}, tags: { kind: "artifact", state: "stale" } })),
    "stale",
  ],
  [
    "a check does not",
    running(folder({ semgrep: { kind: "check", state: "broken" }, scip: {} })),
    "fresh",
  ],
  ["only a check", running(folder({ semgrep: { kind: "check", state: "stale" } })), undefined],
  [
    "someone else's index does not",
    running(folder({ scip: {}, old: { state: "broken", counts: false } })),
    "fresh",
  ],
  ["a failed part", running(folder({ scip: { state: "stale", incomplete: true } })), "incomplete"],
  [
    "a failed run",
    running(STALE, folder({ scip: { state: "stale", last_failure: FAILURE } })),
    "re-index failed",
  ],
  [
    "a failed rebuild of a fresh index",
    running(folder({ scip: { last_failure: FAILURE } })),
    "fresh",
  ],
  ["one project's first build failed", running(folder({ scip: {} }, FAILED_PROJECT)), "incomplete"],
  ["the only first build failed", running(folder(NO_INDEX, FAILED_PROJECT)), "re-index failed"],
  ["a file in no index", { ...running(FRESH), activeFileIsNotIndexed: true }, "not indexed"],
  ["another process's run", running(folder({ scip: { running: true } })), "indexing"],
  ["no index", running(folder(NO_INDEX)), undefined],
  ["no index in another folder", running(FRESH, folder(NO_INDEX, { name: "docs" })), "fresh"],
  ["the first build", running(folder(NO_INDEX, { busy: true })), "indexing"],
  ["a folder still to report", running(FRESH, { name: "api" }), "checking"],
  ["stale, whatever is still to report", running(STALE, { name: "shop" }), "stale (3)"],
  ["the first start", without({ phase: "starting" }), undefined],
  ["a restart", without({ phase: "restarting" }), "restarting"],
  ["no Python", without({ phase: "noPython", reason: "why" }), "needs Python!"],
  ["a stopped server", without({ phase: "stopped", reason: "why" }), "stopped!"],
];

for (const [name, snapshot, expected] of LABELS) {
  test(`label: ${name}`, () => {
    const item = statusItem(snapshot, NOW);
    assert.equal(item && item.label + (item.alarming ? "!" : ""), expected && `SCIP: ${expected}`);
  });
}

const ALWAYS = ["Check Now", "Show Log", "Restart Server", "Open Settings"];
const APPROVE = "Approve Workspace Commands...";
const BUILDING = ["Rebuild Index", APPROVE, "Withdraw Approval", ...ALWAYS];
const ACTIONS: [string, Snapshot, string[]][] = [
  ["fresh", running(FRESH), BUILDING],
  [
    "a stale check",
    running(folder({ scip: {}, semgrep: { kind: "check", state: "stale" } })),
    BUILDING,
  ],
  ["stale", running(STALE), ["Re-index Now", ...BUILDING]],
  [
    "unverified",
    running(folder({ scip: { state: "unverified", next_steps: ["reindex", "stamp"] } })),
    ["Re-index Now", "Stamp Index...", ...BUILDING],
  ],
  [
    "a typo in the configuration",
    running(folder({ scip: { state: "broken", next_steps: ["edit_config"] } })),
    ["Edit Configuration", ...BUILDING.slice(1)],
  ],
  [
    "a project that failed to build",
    running(folder({ scip: {} }, FAILED_PROJECT)),
    ["Build Index", "Open Indexer Log", ...BUILDING],
  ],
  [
    "automatic runs that wait",
    running(folder({ scip: {} }, { warnings: ["index_health.automatic_not_approved"] })),
    [APPROVE, "Rebuild Index", "Withdraw Approval", ...ALWAYS],
  ],
  ["indexing", running(folder({ scip: {} }, { busy: true })), ["Cancel Re-index", ...ALWAYS]],
  ["Restricted Mode", { ...running(STALE), trusted: false }, ["Manage Workspace Trust", ...ALWAYS]],
  [
    "no server",
    without({ phase: "stopped", reason: "why" }),
    ["Restart Server", "Open Settings", "Show Log"],
  ],
];

for (const [name, snapshot, expected] of ACTIONS) {
  test(`actions: ${name}`, () => {
    assert.deepEqual(
      actionsFor(snapshot).map(({ title }) => title),
      expected,
    );
  });
}

test("a notice's steps become buttons that act on its index", () => {
  const notice = { severity: "error", message: "", argument: { name: "a" }, file: null } as const;
  const buttons = actionsForNotice({ ...notice, steps: ["stamp_anyway", "run_tool"] });
  assert.deepEqual(
    buttons.map((button) => [button.title, button.arguments]),
    [["Stamp Anyway...", [{ name: "a", force: true }]]],
  );
  assert.equal(actionsForNotice({ ...notice, steps: [] })[0]?.title, "Show Log");
});

function tooltipOf(snapshot: Snapshot): string {
  return statusItem(snapshot, NOW)?.tooltip ?? assert.fail("The item is hidden.");
}

test("the tooltip gives the reason, the first files, the provenance and the notes", () => {
  const scip = {
    state: "stale",
    summary: "2 commits behind HEAD",
    changed: 300,
    changes: ["a", "b", "c", "d", "e", "f"].map(modified),
    branch: "main",
    indexed_commit: "9f2c00001111",
    indexed_at: "2030-01-01T09:30:00+00:00",
    indexer: "ctags",
    notes: ["Polling"],
  } as const;
  const [section, links] = tooltipOf(running(folder({ scip }))).split("\n\n---\n\n");
  assert.deepEqual(section?.split("\n\n"), [
    "$(history) **scip: stale**",
    "2 commits behind HEAD",
    "- a: modified\n- b: modified\n- c: modified\n- d: modified\n- e: modified\n- and 295 more",
    "Indexed 2 hours ago at 9f2c000 by ctags  \nNow on main at 41d0aaa",
    "Polling",
  ]);
  assert.match(links ?? "", /^\[Re-index Now\]\(command:scipFresh\.reindex\?/);
});

test("the tooltip gives the last failure, with its log, and the coverage", () => {
  const gaps = [{ cause: "unsupported", count: 2, paths: [], summary: "2 Vue files" }] as const;
  const scip = { last_failure: FAILURE, coverage: { sources: 53, indexed: 51, gaps } };
  const tooltip = tooltipOf(running(folder({ scip })));
  assert.match(tooltip, /failed\\: Run `npm install`\n.*Covers 51 of 53 source files\n\n- 2 Vue/s);
  const query = /command:scipFresh\.openLog\?([^\s()]+) /.exec(tooltip)?.[1] ?? "";
  assert.deepEqual(JSON.parse(decodeURIComponent(query)), [
    "file:///shop/.scip-fresh/logs/a%20%281%29.log",
  ]);
});

test("the tooltip of a monorepo shows the worst indexes and counts the rest", () => {
  const indexes = { a: {}, b: {}, c: {}, d: {}, e: {}, f: { state: "stale" } } as const;
  const tooltip = tooltipOf(running(folder(indexes)));
  assert.deepEqual(tooltip.match(/(?<=\*\*)\w(?=:)/g), ["f", "a", "b", "c"]);
  assert.match(tooltip, /2 more in the SCIP Index view/);
});

test("the tooltip says why there is no server", () => {
  assert.match(tooltipOf(without({ phase: "noPython", reason: "Install it" })), /^Install it\n/);
});

test("no field of a report puts markup in the tooltip", () => {
  const [summary, branch, indexer, indexed_commit] = [HOSTILE, HOSTILE, HOSTILE, HOSTILE];
  const details = {
    summary,
    branch,
    indexer,
    indexed_commit,
    notes: [HOSTILE],
    changes: [modified(HOSTILE)],
  };
  const tooltip = tooltipOf(running(folder({ [HOSTILE]: details }, { name: HOSTILE }), STALE));
  for (const markup of ["\x1b", "[a]", "$(zap)", "\u202e", "<b>", "\udc80"]) {
    assert.ok(!tooltip.includes(markup), JSON.stringify(markup));
  }
});
