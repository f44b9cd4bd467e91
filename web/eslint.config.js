import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default [
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  ...[...typescript.configs.strictTypeChecked, hooks.configs["recommended-latest"]].map(
    (config) => ({ ...config, files: ["**/*.ts", "**/*.tsx"] }),
  ),
  {
    files: ["**/*.ts", "**/*.tsx"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "JSXIdentifier[name=dangerouslySetInnerHTML], Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Ids and catalogue fields are people's text, and must stay text.",
        },
      ],
    },
  },
];
