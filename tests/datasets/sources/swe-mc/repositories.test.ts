import { expect, test } from "vitest";
import { isSourceAddress } from "../../../../src/datasets/sources/swe-mc/repositories.ts";

const COMMIT = "0123456789abcdef0123456789abcdef01234567";
const ADDRESS = `https://raw.githubusercontent.com/django/django/${COMMIT}/django/db/__init__.py`;

test.each([
  ADDRESS,
  `https://raw.githubusercontent.com/scikit-learn/scikit-learn/${COMMIT}/setup.py`,
  `https://raw.githubusercontent.com/pytest-dev/pytest/${COMMIT}/.ci/v1.2/make-release.py`,
])("a Python file of a listed repository at a full commit hash is a source: %s", (address) => {
  expect(isSourceAddress(address)).toBe(true);
});

test.each([
  ["plain HTTP", "https:", "http:"],
  ["another host", "raw.githubusercontent.com", "example.invalid"],
  ["a host that only starts alike", ".com/", ".com.example.invalid/"],
  ["the host as a user name", ".com/", ".com@example.invalid/"],
  ["another owner", "/django/django/", "/someone/django/"],
  ["a repository under another licence", "/django/django/", "/pylint-dev/pylint/"],
  ["a branch", COMMIT, "main"],
  ["a short hash", COMMIT, "0123456"],
  ["no path", "/django/db/__init__.py", ".py"],
  ["another kind of file", ".py", ".pyc"],
  ["a parent folder", "/db/", "/../"],
  ["an escaped parent folder", "/db/", "/%2e%2e/"],
  ["an empty folder name", "/db/", "//"],
  ["a backslash", "/db/", "/db\\"],
  ["a query", ".py", ".txt?.py"],
  ["a fragment", ".py", ".txt#.py"],
  ["a line break", "/db/", "/db\n/"],
])("an address with %s is not a source", (_, from, to) => {
  expect(isSourceAddress(ADDRESS.replace(from, to))).toBe(false);
});
