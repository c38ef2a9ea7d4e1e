// Builds scip-fresh-<platform>.vsix for this platform, or for each `--target <platform>`.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { python } from "./python.mjs";

// Everything in this folder goes into the package, and nothing else.
const STAGE = "build/extension";

const { values } = parseArgs({
  options: {
    target: { type: "string", multiple: true },
    "base-url": { type: "string" },
    "without-python": { type: "boolean" },
  },
});

rmSync(STAGE, { recursive: true, force: true });
mkdirSync(STAGE, { recursive: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: join(STAGE, "dist"),
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  minify: true,
  keepNames: true,
  metafile: true,
});
writeFileSync(join(STAGE, "dist/THIRD-PARTY-LICENSES.txt"), licences(Object.keys(metafile.inputs)));
writeFileSync(join(STAGE, "README.md"), page("README.md", values["base-url"]));
writeFileSync(join(STAGE, "CHANGELOG.md"), page("../CHANGELOG.md", values["base-url"]));
writeFileSync(join(STAGE, ".vscodeignore"), "");
cpSync("package.json", join(STAGE, "package.json"));
cpSync("assets", join(STAGE, "assets"), { recursive: true, filter: (f) => !f.endsWith(".svg") });
cpSync("../LICENSE", join(STAGE, "LICENSE"));

for (const target of values.target ?? [`${process.platform}-${process.arch}`]) {
  const options = values["without-python"] ? ["--without-python"] : [];
  python("-B", "scripts/bundle_server.py", target, join(STAGE, "bundled"), ...options);
  await createVSIX({
    cwd: resolve(STAGE),
    packagePath: resolve(`scip-fresh-${target}.vsix`),
    target,
    dependencies: false,
    allowMissingRepository: true,
    // vsce's search for secrets takes over a minute, so it is kept for a package to be published.
    allowPackageAllSecrets: !values["base-url"],
    allowPackageEnvFile: !values["base-url"],
  });
}
// A second copy of the server in the checkout would be found by searches and indexers.
rmSync(STAGE, { recursive: true });

/** Returns the licence of each npm package that went into the bundle. The rest carry their own. */
function licences(inputs) {
  const folders = new Set(
    inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]),
  );
  folders.delete(undefined);
  return [...folders]
    .map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`;
    })
    .join("\n\n");
}

/**
 * Returns a page for the package. VS Code follows only absolute links there and shows only
 * HTTPS images, so without the address of the repository's files, images go and links become text.
 */
function page(file, baseUrl) {
  const relativeLink = /(!?)\[([^\]]*)\]\((?!https:|#)(?:\.\.\/)?([^)]*)\)/g;
  return readFileSync(file, "utf8").replace(relativeLink, (_, image, text, path) => {
    if (baseUrl) return `${image}[${text}](${baseUrl.replace(/\/$/, "")}/${path})`;
    return image ? "" : text;
  });
}
