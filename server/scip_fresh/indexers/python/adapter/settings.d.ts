/** What launch.py hands to the adapter. All paths are absolute. */
export interface Settings {
  /** The project itself first, then the projects in it and those that it depends on. */
  members: Member[];
  environments: Environment[];
  /** The files that get no document even if they are imported. */
  excluded: [pattern: string, excludes: boolean][];
  /** The settings of Pyright's that can change an index, and the folder that they start from. */
  pyright: { folder: string; values: Record<string, unknown> };
}

/** A folder with a manifest of its own. */
export interface Member {
  folder: string;
  /** The package that its symbols carry. A member without one is part of the member around it. */
  package: Package | null;
  /** The folders that its modules are imported from, as its settings name them. */
  roots: string[];
  /** Is false for a folder that only lists requirements, so that others cannot import from it. */
  isInstallable: boolean;
  /** Is false for a project that only an editable install leads to. */
  isDeclared: boolean;
  /** An index into `environments`. */
  environment: number;
}

export interface Package {
  name: string;
  version: string;
}

export interface Environment {
  pythonVersion: string;
  searchPaths: string[];
  /** The installed distribution that owns each module, and all below that module. */
  owners: Record<string, Distribution>;
}

export interface Distribution extends Package {
  /** Its `.dist-info` or `.egg-info`. */
  record: string;
}
