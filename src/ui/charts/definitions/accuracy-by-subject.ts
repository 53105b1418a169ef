import { counted } from "../../../core/format-text.ts";
import { at, groupBy } from "../../../core/lists.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import { scoredEntries } from "../result-groups.ts";
import { type ChartDefinition, limitSeries } from "./chart-definition.ts";
import { amount, shareAxis } from "./numbers-and-axes.ts";

/** A column that was mistaken for the subject can have a value for every question. */
const MAX_SUBJECTS = 80;

export const subjectsChart: ChartDefinition = {
  id: "subjects",
  tab: "Subjects",
  hasData: (group) => scoredEntries(group).some(({ row }) => row.details.subjects.length > 1),

  build(group, choose) {
    const entries = limitSeries(scoredEntries(group), choose);
    const results = entries.flatMap(({ series, row, repeats }) =>
      row.details.subjects.map((result) => ({
        ...result,
        series,
        questions: Math.ceil(result.answers / repeats.length),
      })),
    );
    const all = Array.from(groupBy(results, ({ subject }) => subject).values(), (marks) => ({
      ...at(marks, 0),
      marks,
    }));
    const order = choose("order", "Order by", [
      ["accuracy", "Accuracy"],
      ["name", "Name"],
    ]);
    const subjects = all
      .sort((a, b) => b.questions - a.questions)
      .slice(0, MAX_SUBJECTS)
      .sort((a, b) => (order === "accuracy" ? b.accuracy - a.accuracy : 0) || a.subject.localeCompare(b.subject, "en"));
    const cut =
      all.length > subjects.length ? `The ${subjects.length} largest subjects of ${amount(all.length)}` : undefined;

    return {
      title: "Accuracy by subject",
      caption: "The number of questions is in brackets: with few of them, a wide gap between methods may be luck.",
      panels: [
        {
          kind: "rows",
          note: cut,
          x: shareAxis(subjects.flatMap(({ marks }) => marks.map(({ accuracy }) => accuracy))),
          rows: subjects.map(({ subject, questions, marks }) => ({
            label: subject,
            note: `(${amount(questions)})`,
            marks: marks.map(({ series, accuracy, answers }) => ({
              series,
              value: accuracy,
              tooltip: `${percent(accuracy)} of ${counted(answers, "answer")}`,
            })),
          })),
        },
      ],
      legend: entries.map(({ series }) => series),
      table: {
        columns: ["Subject", "Questions", ...entries.map(({ series }) => series.label)],
        rows: subjects.map(({ subject, questions, marks }) => [
          subject,
          amount(questions),
          ...entries.map(({ series }) => {
            const mark = marks.find((candidate) => candidate.series === series);
            return mark ? percent(mark.accuracy) : "";
          }),
        ]),
      },
    };
  },
};
