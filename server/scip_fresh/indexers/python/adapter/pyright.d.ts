/** The parts of scip-python 0.6.6, and of the Pyright inside it, that the adapter uses. */
export interface Bundle {
  config: { ConfigOptions: new (root: string, mode: string) => ConfigOptions };
  dataClasses: {
    synthesizeDataClassMethods: (
      evaluator: Evaluator,
      node: Node,
      type: Type,
      ...rest: unknown[]
    ) => void;
  };
  descriptors: {
    makeMethod(owner: ScipSymbol, name: string): ScipSymbol;
    makeModuleInit(owner: Package, module: string): ScipSymbol;
    makeTerm(owner: ScipSymbol, name: string): ScipSymbol;
  };
  docStrings: { convertDocStringToMarkdown(text: string): string };
  evaluator: { createTypeEvaluator: unknown; maxCodeComplexity: number };
  importResolver: { ImportResolver: typeof ImportResolver };
  nodeInfo: {
    getAfterFlowNode: (node: Node) => unknown;
    getCodeFlowComplexity(node: Node): number;
    getDeclaration(node: Node): Declaration | undefined;
    getDunderAllInfo(node: Node): { names: string[] } | undefined;
    getFileInfo(node: Node): FileInfo;
    getFlowNode: (node: Node) => unknown;
    getImportInfo(node: Node): ImportResult | undefined;
    getScope(node: Node): Scope | undefined;
    setScope: (node: Node, scope: Scope) => void;
  };
  parseTree: {
    getDocString(statements: Node[]): string | undefined;
    getEnclosingClass(node: Node): Node | undefined;
    getEnclosingModule(node: Node): Node;
    isSuiteEmpty(suite: Node): boolean;
  };
  paths: { normalizePathCase: (fileSystem: unknown, file: string) => string };
  program: { Program: new (resolver: ImportResolver, config: ConfigOptions) => Program };
  scip: { scip: Messages };
  scopes: { getScopeForNode(node: Node): Scope | undefined };
  sourceFile: { SourceFile: { prototype: SourceFile } };
  symbol: { ScipSymbol: { local(number: number): ScipSymbol } };
  tooltips: {
    getDocumentationPartsForTypeAndDecl: (
      mapper: unknown,
      type: Type | undefined,
      declaration: Declaration | undefined,
      ...rest: unknown[]
    ) => string | undefined;
  };
  trackedEvaluator: { createTypeEvaluatorWithTracker: unknown };
  types: { ClassType: { supportsAbstractMethods: () => boolean } };
  versions: {
    PythonVersion: { V3_12: number };
    versionFromString: (text: string) => number | undefined;
  };
  visitor: { TreeVisitor: typeof TreeVisitor };
  walker: { getChildNodes(node: Node): (Node | undefined)[] };
}

type Package = import("./settings").Package;

/** A node of the parse tree. It has only those of the later fields that suit its `nodeType`. */
export interface Node {
  id: number;
  nodeType: number;
  start: number;
  length: number;
  parent?: Node;
  alias?: Node;
  functionAnnotationComment?: Node;
  imports: Node[];
  isWildcardImport?: boolean;
  leadingDots: number;
  leftExpression: Node;
  memberName?: Node;
  module: Node;
  name: Node;
  nameParts: Node[];
  returnTypeAnnotation?: Node;
  statements: Node[];
  suite: Node;
  value: string;
  valueExpression: Node;
}

export interface Declaration {
  type: number;
  node: Node;
  path: string;
  isGenerator?: boolean;
  isUnresolved?: boolean;
  loadSymbolsFromPath?: boolean;
  symbolName?: string;
  typeAnnotationNode?: Node;
}

export interface PyrightSymbol {
  _flags: number;
  getDeclarations(): Declaration[];
}

export interface Scope {
  symbolTable: Map<string, PyrightSymbol>;
  notLocalBindings: Map<string, number>;
}

export interface Type {
  category: number;
  flags: number;
  fields?: Map<string, PyrightSymbol>;
  details?: {
    name: string;
    baseClasses?: Type[];
    declaration?: Declaration;
    fields?: Map<string, PyrightSymbol>;
  };
}

export interface Evaluator {
  getDeclarationsForNameNode(name: Node): Declaration[] | undefined;
  getType(node: Node): Type | undefined;
  getTypeOfClass(node: Node): { classType: Type } | undefined;
  isAfterNodeReachable(node: Node): boolean;
  resolveAliasDeclaration(alias: Declaration, local: true, hidden: true): Declaration | undefined;
}

export interface FileInfo {
  diagnosticRuleSet: object;
  fileContents: string;
  filePath: string;
  futureImports: Set<string>;
  moduleName: string;
}

export interface Token {
  type: number;
  start: number;
  length: number;
  comments?: { value: string }[];
}

export interface ParseResults {
  containsWildcardImport: boolean;
  importedModules: ModuleImport[];
  parseTree: Node;
  text: string;
  tokenizerOutput: { tokens: { _items: Token[] } };
}

export interface SourceFile {
  _isBindingInProgress: boolean;
  _isThirdPartyImport: boolean;
  _isThirdPartyPyTypedPresent: boolean;
  bind: (this: SourceFile, ...given: unknown[]) => void;
  getFilePath(): string;
  getImports(): ImportResult[];
  getParseResults(): ParseResults | undefined;
  markDirty(): void;
  markReanalysisRequired(rebind: boolean): void;
}

export interface SourceFileInfo {
  isTracked: boolean;
  sourceFile: SourceFile;
}

export interface Program {
  _addToSourceFileListAndMap: (info: SourceFileInfo) => void;
  _createNewEvaluator(): Evaluator;
  _lookUpImport: (module: string | object) => unknown;
  _parseFile(info: SourceFileInfo): void;
  _sourceFileList: SourceFileInfo[];
  addInterimFile(file: string): SourceFileInfo;
  getBoundSourceFileInfo(file: string): unknown;
  getHoverForPosition(...given: unknown[]): object | undefined;
  getSourceFile(file: string): SourceFile | undefined;
}

export interface ExecutionEnvironment {
  root: string | undefined;
  extraPaths: string[];
}

export interface ConfigOptions {
  defaultPythonVersion: number | undefined;
  stubPath?: string;
  typeshedPath: string;
  useLibraryCodeForTypes: boolean;
  findExecEnvironment: (file: string) => ExecutionEnvironment;
  getDefaultExecEnvironment(): ExecutionEnvironment;
  initializeFromJson(values: object, mode: string, log: Console, _: undefined, host: object): void;
}

export interface ModuleDescriptor {
  leadingDots: number;
  nameParts: string[];
  /** Is empty for `import *`. */
  importedSymbols: string[] | undefined;
}

export interface ModuleImport extends ModuleDescriptor {
  nameNode: Node;
}

export interface ImportResult {
  filteredImplicitImports: { name: string; path: string }[];
  importFailureInfo: string[];
  isImportFound: boolean;
  packageDirectory: string | undefined;
  pyTypedInfo?: { isPartiallyTyped: boolean };
  /** A file for each part of the name, or "" for a namespace package. */
  resolvedPaths: string[];
}

type Request = [file: string, environment: ExecutionEnvironment, descriptor: ModuleDescriptor];

export class ImportResolver {
  constructor(fileSystem: object, config: ConfigOptions, host: object);
  cachedParentImportResults: { reset(): void };
  _findImplicitImports(name: string, folder: string, excluded: string[]): object[];
  _getFilesInDirectory(): string[];
  _lookUpResultsInCache(): ImportResult | undefined;
  _resolveAbsoluteImport(...given: unknown[]): ImportResult;
  _resolveBestAbsoluteImport(...given: [...Request, allowPyi: boolean]): ImportResult | undefined;
  addResultsToCache(_: unknown, name: string, result: ImportResult, names?: string[]): ImportResult;
  dirExistsCached(file: string): boolean;
  fileExistsCached(file: string): boolean;
  filterImplicitImports(result: ImportResult, names: string[] | undefined): ImportResult;
  getModuleNameForImport(file: string): { moduleName: string };
  getPythonSearchPaths(): string[];
  getSourceFilesFromStub(stub: string): string[];
  readdirEntriesCached(folder: string): { name: string }[];
  resolveImport(...request: Request): ImportResult;
}

export interface ScipSymbol {
  value: string;
  isLocal(): boolean;
}

export interface SymbolInformation {
  symbol: string;
  documentation: string[];
  relationships: { symbol: string }[];
}

export interface Document {
  occurrences: { range: number[]; symbol: string; symbol_roles: number }[];
  symbols: SymbolInformation[];
}

interface Messages {
  Document: new (fields: object) => Document;
  Index: new (fields: object) => { serializeBinary(): Uint8Array };
  Metadata: new (fields: object) => object;
  Relationship: new (fields: object) => { symbol: string };
  SymbolInformation: new (fields: object) => SymbolInformation;
  ToolInfo: new (fields: object) => object;
}

export interface VisitorConfig {
  document: Document;
  evaluator: Evaluator;
  externalSymbols: Map<string, SymbolInformation>;
  globalSymbols: Map<number, ScipSymbol>;
  program: Pick<Program, "getHoverForPosition">;
  pyrightConfig: ConfigOptions;
  scipConfig: object;
  sourceFile: SourceFile;
}

export class TreeVisitor {
  constructor(config: VisitorConfig);
  counter: { next(): number };
  document: Document;
  documentSymbols: Map<number, ScipSymbol>;
  evaluator: Evaluator;
  projectPackage: Package;
  stdlibPackage: Package;
  emitDeclaration(name: Node, declaration: Declaration): boolean;
  emitNameWithoutDeclaration(name: Node): boolean;
  emitSymbolInformationOnce(node: Node, symbol: ScipSymbol): void;
  getFunctionSymbol(declaration: Declaration): ScipSymbol;
  getLocalForDeclaration(node: Node, documentation?: string[]): ScipSymbol;
  getPackageInfo(node: Node): Package;
  getScipSymbol(node: Node): ScipSymbol;
  guessPackage(): Package | undefined;
  isStdlib(): boolean;
  makeScipSymbol(owner: Package, module: string, node: Node): ScipSymbol;
  pushNewOccurrence(node: Node, symbol: ScipSymbol, roles?: number, enclosing?: Node): void;
  visitImportAs(node: Node): boolean;
  visitImportFrom(node: Node): boolean;
  visitName(node: Node): boolean;
  walk(node: Node): void;
}
