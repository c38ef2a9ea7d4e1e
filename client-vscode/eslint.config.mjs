import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build"] },
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    files: ["**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": "error",
    },
  },
  {
    // The presentation is pure, so that it can be tested without an editor.
    files: ["src/presentation/**"],
    rules: { "no-restricted-imports": ["error", { patterns: ["vscode*", "node:*", "../*/*"] }] },
  },
];
