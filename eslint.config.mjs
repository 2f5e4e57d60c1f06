import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["ofb-data/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Text from models and pages must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Build elements and set their text." })),
      ],
    },
  },
  // Injected scripts are classic ones, and those in a folder share one scope.
  { files: ["**/*.js"], ignores: ["**/worker/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/worker/**/*.js"], languageOptions: { sourceType: "script", globals: globals.worker } },
  { files: ["viewer/**/*.js", "**/arena/site/**/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["**/*.cjs", "**/*.mjs"], languageOptions: { globals: globals.node } },
];
