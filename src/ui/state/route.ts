import { batch, signal } from "@preact/signals";
import { percentDecode } from "../../site/percent-encoded-links.ts";

export type Route =
  /** With a `name`, one experiment of the study: its result, or the offer to `run` it. */
  | { view: "findings"; name?: string; run?: boolean }
  | { view: "new" }
  | { view: "try" }
  | { view: "write" }
  | { view: "library" }
  | { view: "bench" }
  | { view: "link"; hash: string | null }
  | { view: "run"; id: string }
  | { view: "compare"; ids: [string, string] };

/** Kept in the URL's hash, so that back, forward and reload work. */
export const route = signal<Route>({ view: "new" });
/** The current view's own state, such as a filter. */
export const query = signal<Record<string, string>>({});

readHash();
addEventListener("hashchange", readHash);

export function routeToHash(to: Route): string {
  switch (to.view) {
    case "findings":
      return ["#/findings", to.name, to.run && "run"].filter(Boolean).join("/");
    case "new":
      return "#/";
    case "run":
      return `#/runs/${to.id}`;
    case "link":
      return to.hash ?? "#/link";
    case "compare":
      return `#/compare/${to.ids.join("/")}`;
    default:
      return `#/${to.view}`;
  }
}

/** Null removes a key. Adds no entry to the history. */
export function setQuery(changes: Record<string, string | null>): void {
  const entries = Object.entries({ ...query.value, ...changes }).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  const search = new URLSearchParams(entries).toString();
  history.replaceState(history.state, "", routeToHash(route.value) + (search && `?${search}`));
  query.value = Object.fromEntries(entries);
}

function readHash(): void {
  const [path = "", search = ""] = location.hash.split("?");
  batch(() => {
    route.value = parse(percentDecode(path));
    query.value = Object.fromEntries(new URLSearchParams(search));
  });
}

function parse(path: string): Route {
  const [, view, id, other] = path.split("/");
  if (path === "" || view === "findings") return { view: "findings", name: id || undefined, run: other === "run" };
  if (view === "try" || view === "write" || view === "library" || view === "bench") return { view };
  if (view === "compare" && id && other) return { view, ids: [id, other] };
  if (view === "link") return { view, hash: id === undefined ? null : path };
  if (view === "runs") return id ? { view: "run", id } : { view: "library" };
  return { view: "new" };
}
