// Generated from scip_fresh.lsp.protocol by `npm run protocol`. Do not edit.

export const SECTION = "scipFresh";
export const STATUS = "scipFresh/status";
export const CHECK = "scipFresh/check";
export const NOTICE = "scipFresh/notice";
export const NOT_INDEXED = "scipFresh/notIndexed";
export const REINDEX = "scipFresh.reindex";
export const STAMP = "scipFresh.stamp";
export const FORGET = "scipFresh.forget";
export const TRUST = "scipFresh.trust";
export const REVOKE = "scipFresh.revoke";
export const CANCEL = "scipFresh.cancel";

export interface Change {
  readonly path: string;
  readonly change: "modified" | "added" | "deleted";
  readonly role: "source" | "config" | "indexer" | "dependency";
}

export interface CommandArgument {
  readonly workspace?: string | null;
  readonly name?: string | null;
  readonly language?: string | null;
  readonly force?: boolean;
  readonly commit?: string | null;
  readonly wait?: boolean;
  readonly save?: ReadonlyArray<string> | null;
  readonly accept?: string | null;
}

export interface CommitsBehind {
  readonly kind: "commits_behind";
  readonly n: number;
  readonly last_indexed: string;
}

export interface Coverage {
  readonly sources: number;
  readonly indexed: number;
  readonly gaps: ReadonlyArray<Gap>;
}

export interface CoverageGap {
  readonly kind: "coverage_gap";
  readonly files_indexed: number;
  readonly files_in_repo: number;
}

export interface DiagnosticSettings {
  readonly severity: "auto" | "error" | "warning" | "information" | "hint" | "off";
  readonly movedDefinitions: boolean;
  readonly unsavedChanges: boolean;
}

export interface DigestMismatch {
  readonly kind: "digest_mismatch";
  readonly expected: string;
  readonly actual: string;
}

export interface Fresh {
  readonly kind: "fresh";
  readonly indexed_at: string;
}

export interface Gap {
  readonly cause: "project_failed" | "skipped" | "unsupported" | "not_built" | "dependencies_missing";
  readonly count: number;
  readonly paths: ReadonlyArray<string>;
  readonly summary: string;
}

export interface IndexDetails {
  readonly state: "fresh" | "stale" | "unverified" | "missing" | "broken";
  readonly path: string;
  readonly summary: string;
  readonly changed: number;
  readonly changes: ReadonlyArray<Change>;
  readonly kind: "scip" | "artifact" | "check";
  readonly expected: boolean;
  readonly branch: string | null;
  readonly indexed_commit: string | null;
  readonly indexed_at: string | null;
  readonly indexer: string | null;
  readonly adopted: boolean;
  readonly restorable: boolean;
  readonly notes: ReadonlyArray<string>;
  readonly next_steps: ReadonlyArray<"reindex" | "stamp" | "stamp_commit" | "stamp_anyway" | "forget" | "trust" | "edit_config" | "run_tool">;
  readonly built: "full" | "updated" | "adopted" | null;
  readonly coverage: Coverage | null;
  readonly incomplete: boolean;
  readonly root: string;
  readonly language: string | null;
  readonly counts: boolean;
  readonly last_failure: LastFailure | null;
  readonly running: boolean;
  readonly unindexed_projects: ReadonlyArray<UnindexedProject>;
}

export interface IndexHealth {
  readonly freshness: Fresh | Stale;
  readonly confidence: "high" | "medium" | "low";
  readonly current_commit: string | null;
  readonly last_indexed_at: string | null;
}

export interface IndexerError {
  readonly kind: "indexer_error";
  readonly message: string;
}

export interface LastFailure {
  readonly summary: string;
  readonly log: string | null;
}

export interface NotIndexed {
  readonly uris: ReadonlyArray<string>;
}

export interface Notice {
  readonly severity: "error" | "warning" | "information";
  readonly message: string;
  readonly steps: ReadonlyArray<"reindex" | "stamp" | "stamp_commit" | "stamp_anyway" | "forget" | "trust" | "edit_config" | "run_tool" | "open_log" | "open_note" | "save" | "skip_saving">;
  readonly argument: CommandArgument;
  readonly file: string | null;
}

export interface Report {
  readonly index_health: Readonly<Record<string, IndexHealth>>;
  readonly details: Readonly<Record<string, IndexDetails>>;
  readonly confidence: "high" | "medium" | "low";
  readonly warnings: ReadonlyArray<string>;
}

export interface Settings {
  readonly diagnostics: DiagnosticSettings;
  readonly autoReindex: "off" | "onSave" | "onHeadChange" | "onIdle";
  readonly autoReindexDelay: number;
  readonly trusted: boolean;
}

export interface Stale {
  readonly kind: "stale";
  readonly reason: CommitsBehind | DigestMismatch | CoverageGap | IndexerError;
}

export interface Status {
  readonly workspace: string;
  readonly root: string;
  readonly revision: number;
  readonly busy: boolean;
  readonly report: Report;
  readonly titles: Readonly<Record<string, string>>;
  readonly packages: Readonly<Record<string, string>>;
  readonly unbuilt: ReadonlyArray<Unbuilt>;
}

export interface Unbuilt {
  readonly root: string;
  readonly language: string;
  readonly last_failure: LastFailure | null;
  readonly running: boolean;
  readonly title: string;
  readonly name: string;
}

export interface UnindexedProject {
  readonly root: string;
  readonly language: string;
  readonly last_failure: LastFailure | null;
  readonly running: boolean;
}
