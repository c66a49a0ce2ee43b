// The page's scripts share one scope, so they are checked as their concatenation.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: { ...globals.browser, Chart: "readonly" } } },
];
