// Holds the extension to the server's models.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import manifest from "../../package.json";
import { python } from "../../scripts/python.mjs";

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  [keyword: string]: unknown;
}

const contributed: Record<string, Schema> = manifest.contributes.configuration.properties;
const programs = manifest.capabilities.untrustedWorkspaces.restrictedConfigurations;

test("src/protocol.ts is what `npm run protocol` generates", () => {
  assert.equal(readFileSync("src/protocol.ts", "utf8"), python("scripts/protocol_types.py"));
});

test("the extension and the server have one version", () => {
  const version = python("-c", "import scip_fresh; print(scip_fresh.__version__)");
  assert.equal(manifest.version, version.trim());
});

test("each setting is the server's, with its values and default, or is restricted", () => {
  const root = JSON.parse(python("scripts/protocol_types.py", "--settings")) as Schema;
  const leaves = (schema: Schema, key: string): [string, Schema][] => {
    const { properties } = root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""] ?? schema;
    if (!properties) return [[key, schema]];
    return Object.entries(properties).flatMap(([name, inner]) => leaves(inner, `${key}.${name}`));
  };
  const rules = (settings: [string, Schema][], except: string[]) =>
    Object.fromEntries(
      settings
        .filter(([key]) => !except.includes(key))
        .map(([key, rule]) => [
          key,
          [rule.type, rule.default, rule.enum, rule.minimum, rule.maximum],
        ]),
    );
  assert.deepEqual(
    rules(Object.entries(contributed), programs),
    rules(leaves(root, "scipFresh"), ["scipFresh.trusted"]),
  );
});
