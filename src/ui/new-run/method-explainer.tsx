import type { RenderableProps, VNode } from "preact";

export function MethodExplainer(): VNode {
  return (
    <section class="explainer" aria-label="What each method does">
      <div class="cards">
        <Card method="standard" title="Standard" text="Ask once. The likeliest option wins.">
          <Line options="oak fig ash pear" won="pear" />
        </Card>
        <Card method="eot" title="EoT" text="Drop the least likely option and ask again, until one leads clearly.">
          <Line options="oak fig -ash pear" />
          <Line options="-oak fig pear" />
          <Line options="fig pear" won="pear" />
        </Card>
        <Card method="sede" title="SEDE" text="Hold a knockout between small groups of options.">
          <Line options="oak pear" won="pear" />
          <Line options="fig ash" won="fig" />
          <Line options="pear fig" won="pear" />
        </Card>
        <Card method="debias" title="DEBIAS" text="Ask in several orders. Most votes wins.">
          <Line options="pear oak fig ash" won="pear" />
          <Line options="ash fig pear oak" won="fig" />
          <Line options="fig ash oak pear" won="pear" />
        </Card>
      </div>
      <p class="hint">A made-up example: “Which of these has a core?” Each line is one call to the model.</p>
    </section>
  );
}

function Card({ method, title, text, children }: RenderableProps<Record<"method" | "title" | "text", string>>): VNode {
  return (
    <div class="card" data-method={method}>
      <p>
        <strong>{title}</strong> {text}
      </p>
      {children}
    </div>
  );
}

/** One call to the model. `options` is separated by spaces, and a leading minus marks a dropped option. */
function Line({ options, won }: { options: string; won?: string }): VNode {
  return (
    <div class="line">
      {options.split(" ").map((option) => {
        if (option.startsWith("-")) return <del key={option}>{option.slice(1)}</del>;
        return option === won ? <mark key={option}>{option}</mark> : <span key={option}>{option}</span>;
      })}
    </div>
  );
}
