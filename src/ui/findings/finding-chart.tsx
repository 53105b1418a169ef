import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import type { Figure, Finding } from "../../findings/finding.ts";
import { DASH, signed, signedWithInterval } from "../../results/report/format-numbers.ts";
import { routeToHash } from "../state/route.ts";

/** The axis ends at a multiple of this. */
const STEP = 0.05;

/** A forest plot as a table. It does without the chart library, which is larger than the whole front page. */
export function FindingChart({ finding: { figures, measure } }: { finding: Finding }): VNode {
  const ends = figures.flatMap(({ gap }) => gap?.interval ?? []);
  const low = STEP * Math.floor(Math.min(-STEP, ...ends) / STEP);
  const high = STEP * Math.ceil(Math.max(STEP, ...ends) / STEP);
  const x = (share: number): string => `${(100 * (share - low)) / (high - low)}%`;
  const tick = (share: number): string => signed(share).replace(".0", "");

  const plot = ({ gap }: Figure): VNode => (
    <svg class="whisker" aria-hidden="true">
      <line class="zero" x1={x(0)} x2={x(0)} y1="-25%" y2="125%" />
      {gap && <line x1={x(gap.interval[0])} x2={x(gap.interval[1])} y1="50%" y2="50%" />}
      {gap && <circle class={gap.sign === 0 ? "open" : undefined} cx={x(gap.difference)} cy="50%" r="4" />}
    </svg>
  );
  return (
    <table class="forest">
      <thead>
        <tr>
          <th scope="col">{measure}</th>
          <td class="plot" aria-hidden="true">
            <svg>
              {[low, 0, high].map((share) => (
                <text key={share} x={x(share)} y="80%" text-anchor={share < 0 ? "end" : share > 0 ? "start" : "middle"}>
                  {tick(share)}
                </text>
              ))}
            </svg>
          </td>
          <th scope="col">Points</th>
          <th scope="col">Accuracy</th>
          <th scope="col">Calls</th>
          <th scope="col">Tokens</th>
        </tr>
      </thead>
      <tbody>
        {figures.map((figure) => (
          <tr key={figure.setting} data-method={figure.method} class={figure.decides ? undefined : "context"}>
            <th scope="row">
              <a href={routeToHash({ view: "findings", name: figure.experiment })}>{figure.setting}</a>{" "}
              <span>{counted(figure.questions, "question")}</span>
            </th>
            <td class="plot">{plot(figure)}</td>
            <td>{figure.gap ? signedWithInterval(figure.gap) : DASH}</td>
            <td>{figure.scores}</td>
            <td>{figure.calls}</td>
            <td>{figure.tokens}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
