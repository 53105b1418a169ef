// The manual's pages, as Prettier's Markdown parser reads them.
import { readFileSync } from "node:fs";
import { parsers } from "prettier/plugins/markdown";

const withDescendants = (node) => [node, ...(node.children ?? []).flatMap(withDescendants)];

/** Every node of the page's syntax tree, in reading order. */
export async function nodesOf(page) {
  return withDescendants(await parsers.markdown.parse(readFileSync(page, "utf8"), {}));
}

/** Without its formatting. */
export function textOf(node) {
  return withDescendants(node)
    .map(({ value = "" }) => value)
    .join("")
    .replaceAll(/\s+/g, " ");
}
