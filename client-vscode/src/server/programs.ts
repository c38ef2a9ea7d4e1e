// Finds programs without a shell, and never inside a workspace that is not trusted.

import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

export interface Surroundings {
  /** The value of PATH. */
  readonly searchPath: string;
  /** The paths of the workspace folders. */
  readonly folders: readonly string[];
  readonly trusted: boolean;
}

/** Returns each executable that `name` may mean, best first. It is a path or a name on PATH. */
export function findPrograms(name: string, surroundings: Surroundings): string[] {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  const found = places(name, surroundings)
    .flatMap((place) => suffixes.map((suffix) => place + suffix))
    .filter(isExecutable)
    .filter((program) => surroundings.trusted || !isInside(program, surroundings.folders));
  return [...new Set(found)];
}

function places(name: string, { searchPath, folders }: Surroundings): string[] {
  if (/^~[/\\]/.test(name)) return [path.join(homedir(), name.slice(2))];
  if (path.isAbsolute(name)) return [name];
  if (/[/\\]/.test(name)) return folders.slice(0, 1).map((folder) => path.join(folder, name));
  return searchPath
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  return isAccessible(file, constants.X_OK) && statSync(file).isFile();
}

export function isAccessible(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}

/** A link counts if it or its target is inside: a virtual environment's Python is such a link. */
function isInside(program: string, folders: readonly string[]): boolean {
  const forms = [program, real(path.dirname(program)), real(program)];
  return folders
    .flatMap((folder) => [folder, real(folder)])
    .some((folder) => forms.some((form) => contains(folder, form)));
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function real(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
