import js from "@eslint/js";
import typescript from "typescript-eslint";

const files = ["scip_fresh/**/*.{js,ts}"];

export default [
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files })),
  {
    files,
    languageOptions: { sourceType: "commonjs", parserOptions: { projectService: true } },
    rules: {
      // tsc reports undefined names, and knows Node's globals.
      "no-undef": "off",
      // These files run as they are, with no build step, and load CommonJS packages.
      "@typescript-eslint/no-require-imports": "off",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
];
