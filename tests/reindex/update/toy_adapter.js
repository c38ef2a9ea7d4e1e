// Indexes a toy language. Each line is "def NAME VALUE BASE...", "use NAME", "import NAME",
// "crash", "hang" or "slow FILE", which takes a while until a second thread has written that file.
const fs = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const field = (number, ...parts) => {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length < 128 ? [body.length] : [(body.length & 127) | 128, body.length >> 7];
  return Buffer.concat([Buffer.from([number * 8 + 2, ...size]), body]);
};
const linesOf = (path, word) =>
  fs
    .readFileSync(path, "utf8")
    .split("\n")
    .map((line) => line.split(" "))
    .filter(([first]) => first === word)
    .map(([, ...rest]) => rest);

exports.open = (job) => {
  const meaning = (name, above) =>
    job.sources
      .flatMap((path) => linesOf(path, "def"))
      .filter(([defined]) => defined === name && !above.includes(name))
      .map(([, value, ...bases]) => [value, bases.map((base) => meaning(base, [...above, name]))]);
  return {
    refresh: (next) => ((job = next), []),
    metadata: () => field(1, field(2, field(1, "toy"))),
    documents: () => job.sources,
    index(path) {
      console.log(`Indexing ${path}`);
      if (linesOf(path, "crash").length) throw new Error("The toy broke.");
      while (linesOf(path, "hang").length);
      for (const [helped] of linesOf(path, "slow")) {
        if (!isMainThread) fs.writeFileSync(helped, "");
        for (const end = Date.now() + 100; !fs.existsSync(helped) && Date.now() < end; );
      }
      const uses = linesOf(path, "use").map(([name]) => meaning(name, []));
      const text = fs.readFileSync(path, "utf8") + JSON.stringify(uses);
      const externals = linesOf(path, "import").map(([name]) => field(3, field(1, name)));
      return Buffer.concat([field(2, field(1, path), field(5, text)), ...externals]);
    },
    describe(path) {
      const facts = { offers: {}, restsOn: {}, needs: linesOf(path, "use").flat() };
      for (const [name, value, ...bases] of linesOf(path, "def")) {
        facts.offers[name] = `${facts.offers[name] ?? ""} ${value} ${bases.join()}`;
        facts.restsOn[name] = [...(facts.restsOn[name] ?? []), ...bases];
      }
      return facts;
    },
    gaps: () => [],
  };
};
