// The rules for imports. docs/architecture.md gives the reasons.

/** A folder of src may import only from folders on the lines above its own. */
const LAYERS = [
  ["core"],
  ["io", "methods", "readings", "stats", "site"],
  ["datasets", "engines"],
  ["experiment"],
  ["runner", "sandbox"],
  ["results"],
  ["estimate", "links", "presets", "recovery", "storage"],
  ["exports", "findings"],
  ["session"],
  ["benchmark"],
  ["worker"],
  ["cli", "ui"],
  ["library"],
];

/** The folders of src/engines that are no engine. Only engines may use the second list. */
const SHARED = ["catalogue", "servers"];
const SHARED_BY_ENGINES = ["files", "completions", "templates"];
const ENGINE = `^src/engines/(?!(?:${[...SHARED, ...SHARED_BY_ENGINES].join("|")})/)([^/]+)/`;
const ENGINE_USERS = "^src/(engines/registry|library/connect-server)\\.ts$";

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((folder) => ({
    name: `${folder}-imports-toward-core`,
    from: { path: `^src/${folder}/` },
    to: {
      path: "^(src|bench|tests|workers)/",
      pathNot: `^src/(${[folder, ...LAYERS.slice(0, index).flat()].join("|")})/`,
    },
  })),
);

const rules = [
  { name: "no-circle", from: {}, to: { circular: true } },
  ...layerRules,
  {
    name: "every-folder-has-a-layer",
    from: { path: "^src/[^/]+/", pathNot: `^src/(${LAYERS.flat().join("|")})/` },
    to: {},
  },
  {
    name: "only-the-registry-imports-an-engine",
    from: { pathNot: [ENGINE, ENGINE_USERS] },
    to: { path: ENGINE },
  },
  {
    name: "only-an-engine's-entry-point",
    from: { path: ENGINE_USERS },
    to: { path: ENGINE, pathNot: `${ENGINE}index\\.ts$` },
  },
  { name: "no-engine-imports-another", from: { path: ENGINE }, to: { path: ENGINE, pathNot: "^src/engines/$1/" } },
  {
    name: "only-engines-use-their-shared-code",
    from: { pathNot: "^src/engines/" },
    to: { path: `^src/engines/(${SHARED_BY_ENGINES.join("|")})/` },
  },
  {
    name: "only-the-worker's-entry-lists-the-engines",
    from: { path: "^src/" },
    to: { path: "^src/engines/registry\\.ts$" },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: "error", ...rule })),
  // An import of a type counts too.
  options: { tsPreCompilationDeps: true, includeOnly: "^(src|bench|tests|workers)/" },
};
