import assert from "node:assert/strict";
import { test } from "node:test";
import { tree, welcome } from "../../src/presentation/tree";
import type { Change } from "../../src/protocol";
import { FAILURE, folder, HOSTILE, modified, NOW, running, without } from "./samples";

test("an index lists its changes, how many were not sent, and its notes", () => {
  const changes: Change[] = [
    modified("a.ts"),
    { path: "tsconfig.json", change: "added", role: "config" },
  ];
  const scip = { state: "stale", changed: 5, changes, notes: ["Polling"] } as const;
  const [row] = tree(running(folder({ scip })), NOW);
  assert.equal(row?.description, "stale · summary");
  assert.deepEqual(
    row.children?.map(({ label, description }) => [label, description]),
    [
      ["a.ts", "modified"],
      ["tsconfig.json", "added (config)"],
      ["and 3 more", undefined],
      ["Polling", undefined],
    ],
  );
});

test("only a file that exists inside the workspace opens, relative to the root", () => {
  const changes: Change[] = [
    modified("src/a.ts"),
    modified("../outside.ts"),
    modified("\udc80.ts"),
    { path: "gone.ts", change: "deleted", role: "source" },
    { path: "/usr/bin/indexer", change: "modified", role: "indexer" },
  ];
  const [row] = tree(running(folder({ scip: { changes } }, { name: "top/web", root: "top" })), NOW);
  const files = row?.children?.flatMap(({ click }) => click?.arguments ?? []);
  assert.deepEqual(files, ["file:///top/src/a.ts"]);
});

test("a check has no menu, and an index's commands name it exactly", () => {
  const rows = tree(
    running(folder({ [HOSTILE]: { state: "stale" }, semgrep: { kind: "check" } })),
    NOW,
  );
  assert.deepEqual(
    rows.map(({ menu, target }) => [menu, target]),
    [
      ["outdatedIndex", { workspace: "file:///shop", name: HOSTILE }],
      [undefined, undefined],
    ],
  );
  assert.equal(rows[0]?.label, "\ufffd[31m[a]\u200a(command:b)$\u200a(zap)<b>\ufffd.ts");
});

test("folders that share a root show its indexes once", () => {
  const web = folder({ scip: {} }, { name: "web", root: "top" });
  const api = folder({ scip: {} }, { name: "api", root: "top" });
  const labels = (...others: ReturnType<typeof folder>[]) =>
    tree(running(web, api, ...others), NOW).map(({ label }) => label);
  assert.deepEqual(labels(), ["scip"]);
  assert.deepEqual(labels(folder({ scip: {} })), ["web: scip", "shop: scip"]);
});

test("a changed dependency is one row that names the package, and opens nothing", () => {
  const changes = [{ ...modified("node_modules/@a/db"), role: "dependency" }] as const;
  const packages = { "node_modules/@a/db": "@a/db" };
  const [row] = tree(running(folder({ scip: { changes } }, { packages })), NOW);
  assert.deepEqual(
    row?.children?.map(({ label, click }) => [label, click]),
    [["@a/db", undefined]],
  );
});

test("a gap lists its files", () => {
  const gaps = [{ cause: "skipped", count: 3, paths: ["a.ts"], summary: "Why" }] as const;
  const [row] = tree(
    running(folder({ scip: { coverage: { sources: 9, indexed: 6, gaps } } })),
    NOW,
  );
  const [gap] = row?.children ?? [];
  assert.deepEqual(
    [gap?.label, gap?.children?.map(({ label }) => label)],
    ["Why", ["a.ts", "and 2 more"]],
  );
});

test("a project with no index has a row that says why, and builds it", () => {
  const [, row] = tree(
    running(folder({ scip: {} }, { unbuilt: [{ last_failure: FAILURE }] })),
    NOW,
  );
  const [failure, build] = row?.children ?? [];
  assert.equal(failure?.label, 'The last run failed: Run "npm install"');
  assert.deepEqual(build?.click?.arguments, [
    { workspace: "file:///shop", name: "./api", language: "go" },
  ]);
});

test("an empty view says why it is empty", () => {
  const none = { scip: { state: "missing", expected: false } } as const;
  assert.deepEqual(tree(running(folder(none)), NOW), []);
  assert.equal(welcome(running(folder(none))), "noIndex");
  assert.equal(welcome(running(folder(none, { busy: true }))), "indexing");
  assert.equal(welcome(without({ phase: "restarting" })), "checking");
  assert.equal(welcome(without({ phase: "noPython", reason: "why" })), "noPython");
});
