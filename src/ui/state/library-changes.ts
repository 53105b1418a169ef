// Tells Winnow's other tabs when something has been added to the Runs tab, renamed or deleted.
const channel = new BroadcastChannel("winnow-library");

export function announceChange(): void {
  channel.postMessage(null);
}

export function onChangeInOtherTab(listener: () => void): void {
  channel.addEventListener("message", listener);
}
