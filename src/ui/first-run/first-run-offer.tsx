// Offers a first run that suits this device. It fetches nothing of a model or a dataset until a button is pressed.
import type { VNode } from "preact";
import { usefulThreads } from "../../engines/threads.ts";
import { chooseFirstRun, type Device, firstExperiment, practiceExperiment } from "../../presets/first-run.ts";
import { Alert } from "../components/alert.tsx";
import { CancellableStatus } from "../components/cancellable-status.tsx";
import { useAction } from "../hooks/use-action.ts";
import { useAsync } from "../hooks/use-async.ts";
import { gpu, gpuProblem, libraryLoaded, models, service } from "../state/library.ts";
import { isDownloaded } from "../state/model-downloads.ts";
import { activeRun, startRun, stopRun } from "../state/run-actions.ts";
import { describeDownload, describeRun, describeTime } from "./describe-first-run.ts";
import "./first-run.css";

export function FirstRunOffer(): VNode {
  return (
    <section class="first-run" aria-labelledby="first-run-title">
      <h2 id="first-run-title">Your first run</h2>
      {!libraryLoaded.value && <p class="hint">Checking what this device can run…</p>}
      {libraryLoaded.value && (isSecureContext ? <Offer /> : <p class="notice">{gpuProblem.value}</p>)}
    </section>
  );
}

function Offer(): VNode | null {
  const [problem, runAction] = useAction();
  const { value: speeds, stale } = useAsync(() => service.models.speeds(gpu.value), []);
  if (stale) return null;
  // If storage cannot be read, no speed is known.
  const run = chooseFirstRun(probeDevice(speeds ?? new Map()), models.value);
  const isStored = run !== null && isDownloaded(run.model.name);
  const active = activeRun.value;
  const start = (experiment: object): void => runAction(startRun(experiment, {}));
  return (
    <>
      <p>{run ? describeRun(run) : "This device seems to have too little memory for a real model."}</p>
      {run && (
        <dl>
          <dt>Download</dt>
          <dd>{describeDownload(run, isStored)}</dd>
          <dt>Time</dt>
          <dd>{describeTime(run)}</dd>
        </dl>
      )}
      {run?.model.note && <p class="hint">{run.model.note}</p>}
      <Alert message={problem} />
      <div class="actions">
        {run && (
          <button type="button" class="primary" disabled={active !== null} onClick={() => start(firstExperiment(run))}>
            {isStored ? "Run it" : "Download and run"}
          </button>
        )}
        <button type="button" disabled={active !== null} onClick={() => start(practiceExperiment(gpu.value))}>
          Try a toy model, with no download
        </button>
      </div>
      {active?.id === null && (
        <CancellableStatus onCancel={stopRun}>{active.progress?.text ?? "Starting…"}</CancellableStatus>
      )}
    </>
  );
}

function probeDevice(speeds: Device["speeds"]): Device {
  const { deviceMemory, userAgent } = navigator as Navigator & { deviceMemory?: number };
  return {
    gpu: gpu.value,
    threads: crossOriginIsolated ? usefulThreads() : 1,
    memoryGB: deviceMemory,
    isPhone: /Android|iPhone|Mobile/.test(userAgent),
    speeds,
  };
}
