/**
 * The contract between an adapter, which drives one indexer's own code, and the harness that runs
 * it. An adapter's main module exports `open`.
 *
 * A full run calls `open`, `metadata` and `documents`, then `index` and `describe` for each
 * document, and `gaps` last. An update calls `open` unless a session is alive, then `refresh` and
 * `documents`, then `index` and `describe` for the documents that are due, and `gaps` last.
 * Everything is synchronous. If anything throws, the session ends and a full run follows.
 */
export interface Adapter<Settings = unknown> {
  open(job: Job<Settings>): Session<Settings>;
}

/** A path relative to the project's root, with `/` between its parts. */
export type Path = string;

export interface Job<Settings = unknown> {
  /** The absolute path of the indexer's package folder. */
  indexer: string;
  /** The absolute path of the project, which is also the working folder. */
  root: string;
  /** The files that must each get exactly one document. */
  sources: Path[];
  /** Whatever the language's `plan()` made. It must not name the scratch folder. */
  settings: Settings;
}

export interface Session<Settings = unknown> {
  /**
   * Says that these documents' files were edited, added or removed. Returns the other documents
   * that must be made again although no key shows it.
   *
   * It is also called on a session that has just been opened, which never saw the earlier files.
   * So whatever can be said with keys should be, such as "no file is at this path".
   */
  refresh(job: Job<Settings>, changed: Path[], kinds: { added: Path[]; removed: Path[] }): Path[];

  /** Returns an encoded SCIP `Index` that holds only the metadata. */
  metadata(): Uint8Array;

  /**
   * Returns all that get a document, in a fixed order: the sources, and any ignored files that the
   * project uses. An update passes the old index's documents, so that a session can keep the
   * ignored files of a part of the project that it has not loaded.
   */
  documents(previous?: Path[]): Path[];

  /**
   * Returns the same documents in groups. A full run may give each group to a session in another
   * thread, and calls `startGroup` before each. Which session makes a group must not show in its
   * bytes. Without these two, that must hold for every single document. An update keeps a small
   * group's documents in one thread.
   */
  groups?(): Path[][];
  startGroup?(): void;

  /**
   * Returns an encoded `Index` that holds this one document, even an empty one, and the external
   * symbols that it uses. The bytes depend only on the files, never on what was indexed before.
   */
  index(path: Path, earlier?: Earlier): Uint8Array;

  /** Always follows `index` of the same path, so it can use what that call found. */
  describe(path: Path): Facts;

  /**
   * Returns all that the index leaves out. A `skipped` gap is about one document, and only those made
   * since the last refresh are reported. The harness keeps the others.
   */
  gaps(): Gap[];
}

/**
 * What decides which documents an edit affects. A key is any string, about one for each declaration
 * that another file can see. Like the document, facts depend only on the files.
 *
 * An update makes the changed documents again, and takes the keys whose offers differ, appeared or
 * vanished. It adds every key that rests on one of those, at any distance, and makes each document
 * that needs one of them again. If that changes more offers, it goes on in the same way.
 */
export interface Facts {
  /** A digest, or any text, of what other files can see of each key. Files may share a key. */
  offers: Record<string, string>;
  /** The keys on which the meaning of each key rests. */
  restsOn: Record<string, string[]>;
  /** The keys on which this document rests, even if nobody offers them. All files need `*`. */
  needs: string[];
  /** Any JSON value. It is stored with the document, and comes back in `Earlier`. */
  notes?: unknown;
  /**
   * The keys that what was taken from the earlier document rests on. If one of them turns out to
   * have changed, the document is asked for again.
   */
  assumed?: string[];
}

/** The document that the old index has for a file. An adapter may keep parts of it. */
export interface Earlier {
  /** An encoded SCIP `Document`. */
  document: Uint8Array;
  notes: unknown;
  isExternal: (symbol: string) => boolean;
  /** Whether the update has found, so far, that a key has changed. */
  hasChanged: (key: string) => boolean;
}

export interface Gap {
  cause: "project_failed" | "skipped" | "unsupported" | "not_built" | "dependencies_missing";
  paths: Path[];
  summary: string;
}
