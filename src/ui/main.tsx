import { render } from "preact";
import { App } from "./app.tsx";
import { OfflineNote } from "./offline-status.tsx";
import { questions } from "./state/data-choice.ts";
import { refreshDownloads } from "./state/downloads.ts";
import { draft } from "./state/draft.ts";
import { startDraft } from "./state/first-visit.ts";
import { loadLibrary, showProblem } from "./state/library.ts";
import { keepForOffline } from "./state/offline.ts";
import { watchOtherTabs } from "./state/other-tabs.ts";
import { route } from "./state/route.ts";
import { active } from "./state/running.ts";
import { keepScrollPlaces } from "./state/scroll.ts";
import "./style.css";
import "./new-run/new-run.css";
import "./dataset-picker/dataset-picker.css";

render(
  <>
    <App />
    <OfflineNote />
  </>,
  document.body,
);
keepForOffline();
keepScrollPlaces();
// The draft fetches its dataset, and a link's view must fetch nothing, so wait for another view.
let hasDraft = false;
route.subscribe(({ view }) => {
  if (hasDraft || view === "link") return;
  hasDraft = true;
  startDraft();
});
watchOtherTabs(() => active.value);
void loadLibrary().then(refreshDownloads).catch(showProblem);

// A file dropped outside the pickers would otherwise replace the page.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type !== "drop" || route.value.view !== "new") return;
    questions.openFiles([...event.dataTransfer.files]);
    draft.touched.value = true;
  });
}
