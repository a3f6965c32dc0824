import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["*/assets/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["*/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
