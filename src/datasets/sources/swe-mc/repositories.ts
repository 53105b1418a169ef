/**
 * The repositories of SWE-bench's test and dev splits whose licence SWE-MC admits.
 * The rest are Sphinx (BSD-2-Clause), Matplotlib (PSF-style), Pylint (GPL) and astroid (LGPL).
 */
export const REPOSITORIES: ReadonlyMap<string, "MIT" | "Apache-2.0" | "BSD-3-Clause"> = new Map([
  ["astropy/astropy", "BSD-3-Clause"],
  ["django/django", "BSD-3-Clause"],
  ["marshmallow-code/marshmallow", "MIT"],
  ["mwaskom/seaborn", "BSD-3-Clause"],
  ["pallets/flask", "BSD-3-Clause"],
  ["psf/requests", "Apache-2.0"],
  ["pvlib/pvlib-python", "BSD-3-Clause"],
  ["pydata/xarray", "Apache-2.0"],
  ["pydicom/pydicom", "MIT"],
  ["pytest-dev/pytest", "MIT"],
  ["pyvista/pyvista", "MIT"],
  ["scikit-learn/scikit-learn", "BSD-3-Clause"],
  ["sqlfluff/sqlfluff", "MIT"],
  ["sympy/sympy", "BSD-3-Clause"],
]);

const HOST = "https://raw.githubusercontent.com/";
const COMMIT = /^[0-9a-f]{40}$/;
/** Allows no escape, query or backslash, so that no client or server can interpret the path differently. */
const PLAIN_NAME = /^(?!\.+$)[\w.-]+$/;

export function sourceAddress(repo: string, commit: string, path: string): string {
  return `${HOST}${repo}/${commit}/${path}`;
}

/** Whether this is the address of a Python file in one of the repositories, at a full commit hash. */
export function isSourceAddress(url: string): boolean {
  if (!url.startsWith(HOST) || !url.endsWith(".py")) return false;
  const [owner = "", name = "", commit = "", ...path] = url.slice(HOST.length).split("/");
  return REPOSITORIES.has(`${owner}/${name}`) && COMMIT.test(commit) && path.every((part) => PLAIN_NAME.test(part));
}
