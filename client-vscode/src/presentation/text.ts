// Makes text that we did not write show as plain text on each of VS Code's surfaces.

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
// Notifications turn `[a](b)` into a link and labels turn `$(a)` into an icon, and no escape works
// in both. A hair space before the bracket does.
const BEFORE_LINK_OR_ICON = /(?<=[\]$])(?=\()/g;
const CODE = /`([^`]+)`(?!`)/g;
const HAIR_SPACE = "\u200a";

/** Returns one line with no control characters, in which VS Code finds no link or icon. */
export function plain(text: string): string {
  return text
    .replace(INVISIBLE, "")
    .replace(/[\t\r\n]+/g, " ")
    .replace(UNPRINTABLE, "\ufffd")
    .replace(BEFORE_LINK_OR_ICON, HAIR_SPACE);
}

/** Returns Markdown that renders as `plain(text)`. */
export function markdown(text: string): string {
  return escaped(plain(text).trim());
}

/** Returns a sentence of the server's as plain text, with its code in quotation marks. */
export function prose(text: string): string {
  return plain(text).replace(CODE, '"$1"');
}

/** Returns a sentence of the server's as Markdown in which only its code is marked up. */
export function markdownProse(text: string): string {
  const parts = plain(text).trim().split(CODE);
  return parts.map((part, at) => (at % 2 ? `\`${part}\`` : escaped(part))).join("");
}

/** Returns the URI of a path below the folder that `root` names. */
export function uriIn(root: string, path: string): string {
  return [root.replace(/\/$/, ""), ...path.toWellFormed().split("/").map(uriPart)].join("/");
}

/** Encodes text for a URI that may stand in a Markdown link. */
export function uriPart(text: string): string {
  return encodeURIComponent(text).replaceAll("(", "%28").replaceAll(")", "%29");
}

/** Returns "just now", "5 minutes ago" and so on. */
export function age(moment: string, now: number): string {
  const minutes = (now - Date.parse(moment)) / 60_000;
  const units = [
    ["day", 24 * 60],
    ["hour", 60],
    ["minute", 1],
  ] as const;
  const unit = units.find(([, length]) => minutes >= length);
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(minutes / unit[1]), unit[0]);
}

export function number(value: number): string {
  return value.toLocaleString("en");
}

function escaped(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
