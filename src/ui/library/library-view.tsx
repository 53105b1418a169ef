import type { VNode } from "preact";
import { PastRuns } from "./past-runs.tsx";
import { StoredDatasets, StoredModels, StorageUsed } from "./storage-sections.tsx";
import "./library.css";

export function LibraryView(): VNode {
  return (
    <div class="library">
      <h1>Library</h1>
      <p class="hint">All of this is kept in this browser, and nowhere else.</p>
      <PastRuns />
      <StoredModels />
      <StoredDatasets />
      <StorageUsed />
    </div>
  );
}
