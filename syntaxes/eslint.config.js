import js from "@eslint/js";

function globals(names) {
  return { globals: Object.fromEntries(names.split(" ").map((name) => [name, "readonly"])) };
}

export default [
  js.configs.recommended,
  {
    ignores: ["test/**"],
    languageOptions: globals("alias choice field grammar optional prec repeat repeat1 seq token"),
  },
  { files: ["test/**"], languageOptions: globals("Buffer process URL") },
];
