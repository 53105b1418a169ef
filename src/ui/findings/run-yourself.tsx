import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import { at } from "../../core/lists.ts";
import type { Link } from "../../links/read-link.ts";
import { bind, NumberInput } from "../components/inputs.tsx";
import { planReproduction } from "../link/reproduce-link.ts";
import { RequiredDownloads, StartReproduction } from "../link/reproduce-section.tsx";
import { hasRealGpu, libraryLoaded } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";
import { studiedModel } from "./shipped-results.ts";

export function RunYourself(props: { name: string; link: Link }): VNode | null {
  return libraryLoaded.value ? <Offer {...props} /> : null;
}

function Offer({ name, link }: { name: string; link: Link }): VNode {
  const { size, dataset } = at(link.arms, 0);
  const isSlow = !hasRealGpu();
  const typed = useSignal<number | null>(isSlow ? 1 : size);
  const count = typed.value ?? size;
  const isValid = Number.isInteger(count) && count >= 1 && count <= size;

  const { experiment: whole, requiredDownloads, obstacle } = planReproduction(link, [studiedModel()]);
  // Fitting asks dozens of other questions before the first answer.
  const unfitted = whole.methods.filter(({ threshold }) => threshold !== "fit");
  const experiment = count < size ? { ...whole, limit: count, methods: unfitted } : whole;
  return (
    <section class="run-yourself" aria-label="Run it yourself">
      <h1>Run it yourself</h1>
      <p class="lead">
        <a href={routeToHash({ view: "findings", name })}>Our run</a> put {counted(size, "question")} of {dataset} to
        SmolLM2 1.7B with 8-bit weights. Yours uses another quantisation of it, in 4 bits, so some answers will differ.
        The two runs' accuracies are compared statistically, on the questions that both asked.
      </p>
      <RequiredDownloads downloads={requiredDownloads} />
      <div class="fields">
        <NumberInput label="Questions to ask" empty={String(size)} {...bind(typed)} />
      </div>
      <p class="hint">
        {isSlow && "This browser has no GPU to use, so the model runs on the processor, and a question takes minutes. "}
        {experiment.methods.length < whole.methods.length &&
          `EoT's threshold is fitted only when all ${size} are asked. `}
        Nothing is fetched until you start.
      </p>
      <StartReproduction
        link={link}
        experiment={experiment}
        title="Download and run"
        obstacle={isValid ? obstacle : `The questions to ask must be a whole number from 1 to ${size}.`}
        isReady
      />
    </section>
  );
}
