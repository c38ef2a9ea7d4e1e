"""Odd but legal sources. `python -m tests.scip.odd_sources LANGUAGE...` indexes them for real."""

# ruff: noqa: E501

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.audit_accuracy import INDEXERS
from scip_fresh.scip.reader import read_tool
from scip_fresh.scip.wire import open_wire
from tests.scip.odd_compiled import GO, GO_MODULE, JAVA, POM
from tests.support.indexes import encode_metadata

PYTHON = {
    "fstrings": '''def show(name, width):
    one = f"{name!r:>{width}} é🚀 {name=} {{name}} \\n{name}"
    return one + f"""
def fake(): {name}
    {width + len(name)}""" + f'{f"{name}"}' + rf"\\d{name}"
''',
    "forward": '''from typing import Literal, NamedTuple, NewType, TypedDict, TypeVar, cast
class Node:
    __slots__ = ("left", "right")
    def link(self, a: "Node", b: r"list[Node]", c: """
        Node""", d: "\\x4eode", e: "Literal['x']", f: "list[" "Node]") -> u'Node':
        self.left = cast("Node", a)  # type: Node
        return self.left
    def old(self, x):
        # type: (Node) -> Node
        return x
T = TypeVar("T", bound="Node")
Id = NewType("Other", int)
Point = NamedTuple("Point", [("x", int), ("y", int)])
Film = TypedDict("Film", {"first-name": str, "year": int})
print(Point(x=1, y=2).x, Film(year=1)["year"])
__all__ = ["Node", "T"]
''',
    "folded": "def ﬁnd(ª, ｗide):\n    ﬂag = a + wide\n    return flag\nµ = find(a=1, wide=2)\n",
    "marks": "e\u0301t = 1\nx·y = ét\n℘ = x·y\n𝒳 = 2\nprint(X, e\u0301t, ℘)\n",
    "imports": """import os.path, json as os2
import os . path as spaced
from . import (folded as
    other, marks)
from .folded import *
from .forward import Node as Edge, T as T
from .missing import thing
import nowhere.at_all as gone
print(Edge, os2, spaced, other, thing, gone, os.path.join)
""",
    "unreachable": """import sys
from typing import TYPE_CHECKING
if sys.platform == "no":
    def hidden(x):
        class Inner: pass
        return x
elif not TYPE_CHECKING:
    class Hidden:
        def method(self): ...
def stops():
    return 1
    def after(): pass
raise SystemExit
def never(x):
    return x
class Never:
    def method(self): ...
    def _(self): ...
import os, missing
from . import marks
from .missing import thing as _
from os import path
LATE = 1
""",
    "shapes": '''"""Text.

def not_code():
"""
import functools
from typing import overload
@functools.cache
@(lambda f: f)
def \\
    split(a, /, *b, c=1, **d): return a; pass;  # comment
@overload
def twice(x: int) -> int: ...
@overload
def twice(x: str) -> str: ...
def twice(x):
    global late
    late = [y for y in x if (z := y)]
    try:
        pass
    except OSError as error:
        print(error, z)
    match x:
        case {"k": v, **rest} | [v, *rest]: return v, rest
        case int(real=r) as whole: return r, whole
    return (
x
    )
# comment
    # deeper comment
class Twice:
    __hidden = 1
    @property
    def v(self): return self.__hidden, self._Twice__hidden
    @v.setter
    def v(self, new): return (new)
    async def run(self):
        "a" \\
        "b"
    def tail(self):
        return 1,
    def paren(self):
        yield (1 +
          2)
class Twice: pass
def é(): return 1if é else 0x1for é in "" if 0else 2
class Box[T]:
    def get[U](self, u: U) -> T: ...
type Alias[K] = Box[K]
''',
    "bracketed": "(a) = 1\nfor (b) in (a),: del (b)\ndef f(c):\n    return ( c ) \\\n\n",
    "quoted": '''import functools
from dataclasses import dataclass
from typing import Annotated, Callable, Literal, Optional, overload
def escaped():
    "One\\x41two\\tthree fo\\
ur"
def joined():
    "sev" r"en"
class Base:
    """Base words."""
    def run(self, speed: int) -> list[int]:
        """Runs *fast*, @param speed: <b>much</b> & more.

        Args:
            x: see :py:class:`Base`
        Example::
            >>> example()
        .. code-block:: python
        """
@dataclass
class Child(Base):
    size: int
    def run(self, speed): ...
    def __str__(self):
        def inner() -> int: ...
    @property
    def v(self) -> int:
        "Getter words."
    @v.setter
    def v(self, new: str) -> None:
        "Setter prose."
@functools.wraps(Base.run)
def wrapped(*a, **k): ...
def again(a: int) -> int:
    "Earlier text."
def again(b: str) -> str:
    "Later wording."
def commented(a, b):

    # A note.

    # type: (int, str) -> bool
    ...
def kinds(
    a: Annotated[int, {Base}], b: Literal[0x10, -1], c: (int), /, *d: Optional[ int ],
    e: Callable[..., None] = lambda: 1, f: tuple[()] = (), **g: int | None,
) -> (Base): ...
def sliced(a: Base[Base:], b: Base[Base:Base], c: Base[...], d: not Base, e: Base if a else b): ...
def unpacked(*a: *tuple[int, ...]) -> Base[*a]: ...
def literal(a: Literal[1e999], b: Literal[True, None, __debug__], c: [x for x in Base]): ...
''',
    "newer": 'def f(x):\n    return t"{x}"\ndef g(x):\n    return f"{x["a"]}"\n',
    "no_colon": "class A\n    def f(self): ...\nif x = 1:\n    import os\n",
    "broken": "def good(a):\n    return a\ndef bad(:\nclass\n  x = (1,\ndef after(b): return b\n'''\n",
    "old": "print 'x'\ndef f((a, b), c):\n    exec 'y'\n    return `c`\ndef g(): return 0xffL\n",
}
TYPESCRIPT = {
    "names": """const key = "k";
export class Odd {
  #secret = 1; static #count = 0;
  "quoted-name" = 2; 'single'() { return this["quoted-name"] + this.#secret + Odd.#count; }
  42 = 3; [key] = 4; ["computed"] = 5; [Symbol.iterator]() {} [`template`] = 6;
  "esc\\u0061pe" = 7; \\u0061b = 8; "back`tick" = 9; "" = 0; "two  spaces" = 1; $ = this.ab;
  private constructor(readonly x: number) {}
  get size() { return this.escape; } set size(v) { this[42] = v; }
  static make() { return new this(1) || new Odd(2); }
}
export class Quoted { "constructor"() {} }
export const o = { key, "a b": 1, 7: 2, [key]: 3, m() {}, get g() { return 1; }, a1: 1 };
export const { key: renamed, "a b": ab, a1 = 2, ...rest } = o, [first, , third] = [1, 2, 3];
export enum E { A, "b-c" = 2 }
type Getters<T> = { [K in keyof T as `get${string & K}`]: T[K] };
declare const g: Getters<{ abc: 1 }>; g.getabc; E["b-c"];
let \\u{62}c = 1; bc++;
outer: for (const i of [1]) { continue outer; }
export default function () { return arguments; }
""",
    "modules": """#!/usr/bin/env node
/// <reference lib="es2020" />
/** Leading. */
import anonymous, { Odd as Eve, o } from "./names";
import * as all from './names';
import type { E } from "./names";
import req = require("./names");
export { Eve as Ada, o as "string name" };
export * as ns from "./names";
declare module "./names" { interface Odd { extra: E } }
declare global { interface Window { mine: 1 } }
namespace A.B.C { export const d = 1; }
import Short = A.B;
export function over(a: string): void;
export function over(a: number): void;
export function over(this: unknown, a: unknown) { return [anonymous, all.o, req, Short.C.d]; }
const dec = (..._: any[]): any => {};
@dec export class Decorated { @dec m(@dec p: 1) { return import(`./names`); } }
export const named = function inner() { return inner; }, cls = class Inner {};
export default { a: /[/*]"/.test(`${o}//`) };
// trailing""",
    "view.tsx": """declare global { namespace JSX { interface IntrinsicElements { "my-tag": { "data-x": 1 } } } }
const Box = (props: { title: string; "aria-label"?: string }) => <>{props.title}</>;
const Ui = { Box };
export const view = <Ui.Box title="é🚀" aria-label="x">it's
function text() {"{"}<my-tag data-x={1} /><svg:path xlink:href="a" /></Ui.Box>;
""",
    "common.js": """/** @typedef {{a: number}} Shape
 * @param {Shape} s */
function Old(s) { this.size = s.a; }
Old.prototype.grow = function () { return this.size; };
const { o: p } = require("./names");
exports.one = 1; module.exports.two = p; module.exports = { Old };
Object.defineProperty(exports, "three", { value: new Old({ a: 1 }).grow() });
""",
    "data.json": '{"a": {"b c": 1}}\n',
    "uses_data": 'import data from "./data.json";\nexport const b = data.a["b c"];\n',
    "comment_only": "// nothing\n/* here */\n",
    "broken": "export function good(a: 1) { return a; }\nfunction bad( {\nclass { \n const = `\n",
    "conflict": "<<<<<<< ours\nexport const a = 1;\n=======\nexport const b = 2;\n>>>>>>> theirs\n",
}
RUST = {
    "macros": """macro_rules! make {
    ($name:ident, $field:ident) => {
        /// Made.
        pub struct $name { pub $field: u8, pub fixed: u8 }
        impl $name { pub fn get(&self) -> u8 { let inner = self.$field; inner } }
        pub fn hidden() {}
    };
}
make!(Made, value);
macro_rules! both { ($n:ident) => { pub fn $n($n: u8) -> u8 { $n } pub mod $n {} }; }
both!(twin);
macro_rules! drop_all { ($($t:tt)*) => {}; }
drop_all! {
fn dropped() {}
}
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pair(pub u8, pub (u8, u8));
pub fn show(made: Made, width: usize) -> String {
    hidden();
    let pair = Pair { 0: 1, 1: (2, 3) };
    format!("é\\n{width} {0:width$} {n} {pair:?}", made.fixed + made.get(), n = pair.1.0)
}
thread_local!(pub static SLOT: u8 = 1);
include!("included.in");
""",
    "included.in": "\n\n\n\n\n\n\n\npub fn included(far: u8) -> u8 { far }\n",
    "names": """#![allow(unused)]
//! Inner.
use std::{collections::HashMap as HashSet, fmt::{self, Write as _}};
extern crate core as kern;
pub use self::Kind::{One as Uno, *};
pub enum Kind { One, Two { r#type: u8 } }
pub fn r#match<'a, const N: usize, T>(r#in: &'a [T; N]) -> Option<&'a T> {
    'outer: loop { break 'outer; }
    let r#type = 1; let Two { r#type: other } = (Two { r#type }) else { return None };
    let (Ok(x) | Err(x)) = Ok::<u8, u8>(-1i8 as u8 + !other);
    let r#plain = x; let e\u0301 = plain; let y = é;
    Some(&r#in[0]).filter(|_| true)?.into()
}
const _: () = ();
type Other = Kind;
impl fmt::Display for Other {
    #[doc = concat!("a", "b")]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { match self { Self::One => Ok(()), _ => Ok(()) } }
}
#[cfg(all())]
pub fn either() { for _ in 0..=1 {} }
/// Defined again.
pub fn either() {}
pub trait Shape { type Out; const N: u8; fn area(self: Box<Self>); }
impl<T> Shape for &[T]
where
    T: Copy,
{
    type Out = (); const N: u8 = 1;
    fn area(self: Box<Self>) {}
}
#[cfg(any())]
fn off(a: u8) -> u8 { a }
pub mod inline { pub(super) async fn wait() { super::inline::wait().await } }
#[path = "twice.rs"] mod first;
#[path = "twice.rs"] mod second;
extern "C" { pub fn abs(x: i32) -> i32; }
""",
    "twice.rs": "pub fn shared() {}\n",
    "shebang": "#!/usr/bin/env run\n\n/* a /* nested */ comment */\npub fn after() {}",
    "broken": 'pub fn good(a: u8) -> u8 { a }\nfn bad( {\nstruct ;\nfn after() { "\n',
}
# Each of these is written in every one of the `layouts`.
PLAIN = {
    ".py": 'first = "é"; second = first\n# a~b\nclass A:\n    def f(self, x):\n        return "~", x\n',
    ".ts": 'export const a = "é", b = a;\n/* a~b */\nexport class A {\n    f(x: 1) { return [`~`, x]; }\n}\n',
    ".rs": 'pub const A: &str = "é"; pub const B: &str = A;\n/* a~b */\npub fn f(x: u8) -> u8 {\n    "~"; x\n}\n',
    ".go": 'package odd; const aLAYOUT, bLAYOUT = "é", aLAYOUT\n/* a~b */\ntype LAYOUT_ int\nfunc (LAYOUT_) f(x int) (string, int) {\n    return "~", x\n}\n',
    ".java": 'package odd; class LAYOUT { String a = "é", b = a;\n/* a~b */\n    int f(int x) {\n        return "~".length() + x;\n    }\n}\n',
}


def layouts(text: str) -> dict[str, bytes]:
    return {
        "bom": text.encode("utf-8-sig"),
        "bom_twice": ("\ufeff" + text).encode("utf-8-sig"),
        "crlf": text.replace("\n", "\r\n").encode(),
        "cr": text.replace("\n", "\r").encode(),
        "cr_crlf": text.replace("\n", "\r\r\n").encode(),
        "tabs": text.replace("    ", "\t").encode(),
        "form_feed": ("\f\n" + text.replace("~", "\f\v\x1c")).encode(),
        "separators": text.replace("~", "\u2028\u2029\x85").encode(),
        "astral": text.replace("~", "🚀").replace("é", "🚀").encode("utf-8-sig"),
        "latin1": text.encode("latin-1"),
        "utf16": text.encode("utf-16"),
        "unended": text.rstrip().encode(),
        "padded": f"\n\n{text}\n\n  ".encode(),
        "empty": b"",
        "only_bom": "".encode("utf-8-sig"),
    }


def project(language: str) -> dict[str, bytes]:
    """Returns each file of the language's project."""
    suffix, sources = {
        "python": (".py", PYTHON),
        "typescript": (".ts", TYPESCRIPT),
        "rust": (".rs", RUST),
        "go": (".go", GO),
        "java": (".java", JAVA),
    }[language]
    plain = layouts(PLAIN[suffix])
    named = {name: text.encode() for name, text in sources.items()}
    named |= {name: data.replace(b"LAYOUT", name.encode()) for name, data in plain.items()}
    if language in ("go", "java"):
        # The compiler refuses these, and with them the whole package.
        refused = "bom_twice latin1 utf16 empty only_bom " + (
            "cr form_feed" if language == "go" else "bom astral"
        )
        named = {name: data for name, data in named.items() if name not in refused.split()}
    if language == "rust":
        # rust-analyzer panics, and then hangs, on a module that is not UTF-8.
        del named["latin1"], named["utf16"]
    files = {f"src/{name}{'' if '.' in name else suffix}": data for name, data in named.items()}
    extra = {
        "python": {"pyproject.toml": "", "src/__init__.py": ""},
        "typescript": {
            "package.json": '{"name": "odd", "version": "1.0.0"}',
            "tsconfig.json": '{"compilerOptions": {"target": "es2022", "jsx": "preserve", '
            '"allowJs": true, "resolveJsonModule": true, "moduleResolution": "node"}, '
            '"include": ["src", "src/data.json"]}',
        },
        "rust": {
            "Cargo.toml": '[package]\nname = "odd"\nversion = "1.0.0"\nedition = "2021"\n',
            "src/lib.rs": "".join(f"pub mod {name};\n" for name in named if "." not in name),
        },
        "go": {"go.mod": GO_MODULE},
        "java": {"pom.xml": POM},
    }[language]
    return files | {name: text.encode() for name, text in extra.items()}


def index_path(language: str) -> Path:
    return Path(__file__).parent / "odd" / f"{language}.scip"


def reindex(language: str) -> None:
    files = project(language)
    with tempfile.TemporaryDirectory() as root:
        Path(root, "src").mkdir()
        for name, content in files.items():
            Path(root, name).write_bytes(content)
        subprocess.run(next(INDEXERS[n] for n in INDEXERS if n in files), cwd=root, check=True)
        # The metadata is written anew, because it names a folder of this machine.
        with open_wire(f"{root}/index.scip") as wire:
            rest = wire.read(wire.field(0)[2], wire.size)
        index_path(language).write_bytes(encode_metadata(*read_tool(f"{root}/index.scip")) + rest)


if __name__ == "__main__":
    for each in sys.argv[1:]:
        reindex(each)
