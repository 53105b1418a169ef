// The manual's links and its length.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { nodesOf, textOf } from "../support/markdown.ts";

const filesIn = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`);
const DOCS = filesIn("docs").filter((path) => path.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", "examples/README.md", "tools/README.md", ...DOCS];
const GUIDES = ["tutorial", "own-methods", "own-models", "predict", "ci", "glossary", "findings"].map(
  (name) => `docs/${name}.md`,
);
const REFERENCE = ["README.md", ...DOCS.filter((page) => !GUIDES.includes(page))];

const trees = new Map(await Promise.all(PAGES.map(async (page) => [page, await nodesOf(page)])));

/** The page's links and pictures that lead into the repository. */
function linksOf(page) {
  return trees
    .get(page)
    .filter(({ url }) => url !== undefined && !URL.canParse(url))
    .map(({ url }) => {
      const [path, anchor] = url.split("#");
      return { url, anchor, target: path ? posix.join(posix.dirname(page), path) : page };
    });
}

/** As GitHub makes them. It numbers a repeated heading, and no link should rely on that. */
function anchorsOf(page) {
  return (trees.get(page) ?? [])
    .filter(({ type }) => type === "heading")
    .map((heading) => textOf(heading).toLowerCase())
    .map((title) => title.replaceAll(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
}

test.each(PAGES)("every link of %s leads to a file, and to a heading if it names one", (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ url }) => url)).toEqual([]);
});

test("the package holds every file that a page links to", () => {
  const packed = ["README.md", "LICENSE", ...JSON.parse(readFileSync("package.json", "utf8")).files];
  const targets = PAGES.flatMap(linksOf).map(({ target }) => target);
  expect(targets.filter((target) => !packed.some((entry) => `${target}/`.startsWith(`${entry}/`)))).toEqual([]);
});

test("the index lists every page", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md").map(({ target }) => target)];
  expect(DOCS.filter((page) => !listed.includes(page))).toEqual([]);
});

test("the tutorial shows every picture", () => {
  const shown = linksOf("docs/tutorial.md").map(({ target }) => target);
  expect(filesIn("docs/images").filter((picture) => !shown.includes(picture))).toEqual([]);
});

test.each([
  ["the README and the reference pages", 23_600, REFERENCE],
  ["the tutorial, how-to pages, glossary and findings", 4000, GUIDES],
])("%s have at most %i words, as wc counts them", (_, most, pages) => {
  const words = pages.flatMap((page) => readFileSync(page, "utf8").match(/\S+/g));
  expect(words.length).toBeLessThanOrEqual(most);
});
