import assert from "node:assert/strict";
import { test } from "node:test";
import { age, markdown, markdownProse, plain } from "../../src/presentation/text";
import { HOSTILE, NOW } from "./samples";

test("ordinary names are left alone", () => {
  for (const name of ["src/größe 名前 🚀.ts", "app/(shop)/[id]/$page.tsx"]) {
    assert.equal(plain(name), name);
  }
});

test("controls cannot hide, reorder or break a name", () => {
  assert.equal(plain("a\u202eb\u200bc\r\nd\x1b\x9b\u2028\udc80"), "abc d\ufffd\ufffd\ufffd\ufffd");
});

test("removing a control does not put a link or an icon back together", () => {
  assert.doesNotMatch(plain("[a]\u200b(command:b) $\u202e(zap)"), /[\]$]\(/);
  assert.equal(plain(plain(HOSTILE)), plain(HOSTILE));
});

test("Markdown gets no emphasis, code block, entity or automatic link", () => {
  assert.equal(markdown("    *a* &lt; www.b.c"), String.raw`\*a\* \&lt\; www\.b\.c`);
});

test("only the code in a sentence is marked up, and a stray backtick starts none", () => {
  assert.equal(markdownProse("run `a *b*`, *not* `c"), "run `a *b*`\\, \\*not\\* \\`c");
});

test("ages round down, and a clock that is ahead gives no time in the future", () => {
  const ages = [-600, 59, 60, 3599, 3600, 200_000].map((seconds) =>
    age(new Date(NOW - seconds * 1000).toISOString(), NOW),
  );
  assert.deepEqual(ages, [
    "just now",
    "just now",
    "1 minute ago",
    "59 minutes ago",
    "1 hour ago",
    "2 days ago",
  ]);
});
