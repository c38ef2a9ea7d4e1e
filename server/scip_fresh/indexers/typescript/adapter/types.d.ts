// What the adapter uses of scip-typescript 0.4.0, and of TypeScript beyond its published interface.
import type * as ts from "typescript";
import type * as protocol from "../../node/protocol";

/** What launch.py plans. */
export interface Settings {
  /** The folders in the workspace that hold a package.json, relative to the project's. */
  packages: string[];
  /** Regular expressions for paths, and whether each excludes. The last that matches decides. */
  excluded: [string, boolean][];
}

export type Job = protocol.Job<Settings>;

export interface ScipSymbol {
  readonly value: string;
  isLocal(): boolean;
}

export interface Occurrence {
  range: number[];
  enclosing_range: number[];
  diagnostics: object[];
  symbol: string;
  symbol_roles: number;
}

export interface SymbolInformation {
  symbol: string;
  documentation: string[];
  relationships: { symbol: string }[];
}

/** The part of a document that the visitor fills in. */
export interface Lists {
  occurrences: Occurrence[];
  symbols: SymbolInformation[];
}

type Message<T = object> = new (fields: object) => T;
type Descriptor = object;

declare class Packages {
  constructor(projectRoot: string);
  readonly projectRoot: string;
  symbol(path: string): ScipSymbol;
}

declare class FileIndexer {
  constructor(
    checker: ts.TypeChecker,
    options: { cwd: string },
    input: undefined,
    document: Lists,
    symbols: Map<ts.Node, ScipSymbol>,
    constructors: Map<ts.Node, boolean>,
    packages: Packages,
    sourceFile: ts.SourceFile,
  );
  readonly checker: ts.TypeChecker;
  readonly document: Lists;
  readonly sourceFile: ts.SourceFile;
  index(): void;
  visit(node: ts.Node): void;
  scipSymbol(node: ts.Node): ScipSymbol;
  newLocalSymbol(node: ts.Node): ScipSymbol;
  descriptor(node: ts.Node): Descriptor | undefined;
  getTSSymbolAtLocation(node: ts.Node): ts.Symbol | undefined;
  addSymbolInformation(name: ts.Node, symbol: ts.Symbol, node: ts.Node, named: ScipSymbol): void;
}

export interface Indexer {
  ts: typeof ts;
  version: string;
  FileIndexer: typeof FileIndexer;
  Packages: typeof Packages;
  Range: { fromNode(node: ts.Node): { toLsif(): number[] } };
  ScipSymbol: {
    global(owner: ScipSymbol, descriptor: Descriptor): ScipSymbol;
    anonymousPackage(): ScipSymbol;
  };
  metaDescriptor: (name: string) => Descriptor;
  packageDescriptor: (name: string) => Descriptor;
  termDescriptor: (name: string) => Descriptor;
  scip: {
    Index: Message<{ serializeBinary(): Uint8Array }>;
    Metadata: Message;
    ToolInfo: Message;
    Document: Message & { deserializeBinary(bytes: Uint8Array): Lists };
    Occurrence: Message<Occurrence> & {
      prototype: { serialize: (this: Occurrence, writer: unknown) => void };
    };
    SymbolInformation: Message<SymbolInformation>;
    SymbolRole: { Definition: number };
    TextEncoding: { UTF8: number };
  };
}

declare module "typescript" {
  interface Node {
    symbol?: Symbol;
    jsDoc?: JSDoc[];
    declarationList?: VariableDeclarationList;
  }
  interface Symbol {
    documentationComment?: SymbolDisplayPart[] | undefined;
  }
  interface Type {
    freshType?: Type;
    intrinsicName?: string;
    mapper?: { target?: Type; targets?: readonly Type[] };
    node?: Node;
    origin?: Type;
    resolvedTypeArguments?: readonly Type[];
  }
  interface SourceFile {
    imports: readonly StringLiteralLike[];
    identifiers: ReadonlyMap<string, string>;
    commonJsModuleIndicator?: Node;
    jsGlobalAugmentations?: SymbolTable;
    locals?: SymbolTable;
    moduleAugmentations: readonly (StringLiteral | Identifier)[];
    path: Path;
    redirectInfo?: { redirectTarget: SourceFile };
  }
  interface TypeChecker {
    getJsxNamespace(node: Node): string;
  }
  interface Program {
    forEachResolvedModule(
      visit: (resolution: ResolvedModuleWithFailedLookupLocations) => void,
      file: SourceFile,
    ): void;
    getFileIncludeReasons(): Map<Path, { file?: Path }[]>;
  }
  const objectAllocator: {
    getSymbolConstructor(): {
      prototype: Record<"getDocumentationComment" | "getJsDocTags", (this: Symbol) => unknown>;
    };
  };
  const Version: { tryParse(text: string): object | undefined };
  const VersionRange: { tryParse(text: string): { test(version: object): boolean } | undefined };
  function bindSourceFile(file: SourceFile, options: CompilerOptions): void;
  function createTypeChecker(host: Program): TypeChecker;
  function canHaveJSDoc(node: Node): boolean;
  function getJSDocCommentRanges(node: Node, text: string): CommentRange[] | undefined;
  function parseIsolatedJSDocComment(
    text: string,
    start: number,
    length: number,
  ): { jsDoc: JSDoc } | undefined;
  function extensionFromPath(path: string): string;
  function forEachReturnStatement(body: Block, visit: (statement: ReturnStatement) => void): void;
  function getEffectiveReturnTypeNode(node: Node): TypeNode | undefined;
  function getEmitModuleDetectionKind(options: CompilerOptions): ModuleDetectionKind;
  function getEmitModuleResolutionKind(options: CompilerOptions): ModuleResolutionKind;
  function getJSXImplicitImportBase(options: CompilerOptions): string | undefined;
  function getNormalizedAbsolutePath(path: string, from: string): string;
  function getObjectFlags(type: Type): ObjectFlags;
  function getRelativePathFromDirectory(from: string, to: string, ignoreCase: boolean): string;
  function getRootDeclaration(node: Node): Node;
  function getStrictOptionValue(options: CompilerOptions, flag: "alwaysStrict"): boolean;
  function getTypesPackageName(name: string): string;
  function hasJSFileExtension(path: string): boolean;
  function setParentRecursive(node: Node, incremental: boolean): void;
  function getPropertyNameForPropertyNameNode(name: DeclarationName): string | undefined;
  function isAssignmentTarget(node: Node): boolean;
  function isForInOrOfStatement(node: Node): boolean;
  function isStatic(node: Node): boolean;
  function isDottedName(node: Node): boolean;
  function skipParentheses(node: Expression): Expression;
  function isAccessExpression(node: Node): node is AccessExpression;
  function isAmbientModule(node: Node): boolean;
  function isAssignmentExpression(node: Node): node is BinaryExpression;
  function isBindableObjectDefinePropertyCall(node: CallExpression): boolean;
  function isPrologueDirective(node: Node): boolean;
  function isConstAssertion(node: Node): boolean;
  function isDeclarationFileName(path: string): boolean;
  function isNamedDeclaration(node: Node): node is NamedDeclaration & { name: DeclarationName };
  function isRootedDiskPath(path: string): boolean;
  function normalizePath(path: string): string;
  function parsePackageName(specifier: string): { packageName: string; rest: string };
  function pathIsRelative(path: string): boolean;
  function readJson(path: string, host: System): Record<string, unknown>;
  function matchFiles(
    folder: string,
    endings: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    isCaseSensitive: boolean,
    workingFolder: string,
    depth: number | undefined,
    entriesOf: (folder: string) => { files: string[]; directories: string[] },
    realPath: (path: string) => string,
  ): string[];
}
