import type { VNode } from "preact";
import { libraryLoaded, runs } from "../state/library.ts";
import { DamagedEntries } from "./damaged-entries.tsx";
import { PastRuns } from "./past-runs.tsx";
import { StoredDatasets, StoredModels, StorageUsed } from "./storage-sections.tsx";
import "./library.css";

export function LibraryView(): VNode {
  // Models are stored apart from the database, and deleting one can make the room that it needs to open.
  const isRead = runs.value !== null;
  return (
    <div class="library">
      <h1>Runs</h1>
      <p class="hint">All of this is kept in this browser, and nowhere else.</p>
      {!isRead && libraryLoaded.value && <p>Your runs and question sets cannot be listed at the moment.</p>}
      {isRead && <DamagedEntries />}
      <PastRuns />
      <StoredModels />
      {isRead && <StoredDatasets />}
      {isRead && <StorageUsed />}
    </div>
  );
}
