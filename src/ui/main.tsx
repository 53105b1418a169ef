import { render } from "preact";
import { isGgufName } from "../engines/gguf-name.ts";
import { App } from "./app.tsx";
import { OfflineStatus } from "./offline-status.tsx";
import { examples, questions } from "./state/dataset-choice.ts";
import { initializeDraft } from "./state/initialize-draft.ts";
import { loadLibrary, showGlobalError } from "./state/library.ts";
import { refreshDownloads } from "./state/model-downloads.ts";
import { enableOfflineCache, reloadUnderServiceWorker } from "./state/offline-cache.ts";
import { watchOtherTabs } from "./state/other-tabs.ts";
import { route } from "./state/route.ts";
import { activeRun } from "./state/run-actions.ts";
import { restoreScrollPositions } from "./state/scroll-restoration.ts";
import "./style.css";
import "./new-run/new-run.css";
import "./dataset-picker/dataset-picker.css";

await reloadUnderServiceWorker();
render(
  <>
    <App />
    <OfflineStatus />
  </>,
  document.body,
);
enableOfflineCache();
restoreScrollPositions();
initializeDraft();
// A link's view must fetch nothing and the findings little, so the draft's datasets wait for another view.
let isWatching = false;
route.subscribe(({ view }) => {
  if (isWatching || view === "link" || view === "findings") return;
  isWatching = true;
  questions.watch();
  examples.watch();
});
watchOtherTabs(() => activeRun.value);
void loadLibrary().then(refreshDownloads).catch(showGlobalError);

// A file dropped outside the pickers would otherwise replace the page.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type !== "drop" || route.value.view !== "new") return;
    const files = [...event.dataTransfer.files];
    if (!files.some(({ name }) => isGgufName(name))) questions.openFiles(files);
    else import("./state/custom-models.ts").then(({ addGgufFiles }) => addGgufFiles(files)).catch(showGlobalError);
  });
}
