// Upgrades a version 1 link. A link holds no right answers, so its comparisons are judged again from their counts.
import { z } from "zod";
import { at, groupsOf } from "../../core/lists.ts";
import { methodsOf } from "../../experiment/arms.ts";
import { parseExperiment } from "../../experiment/schema.ts";
import { validate } from "../../experiment/validation.ts";
import { Z } from "../../stats/intervals.ts";
import { compareFamily, type Evidence } from "../../stats/paired-comparison.ts";
import { mcNemar } from "../../stats/significance.ts";
import { packComparison, packedComparison, packedRow } from "./packed-results.ts";

// Version 1's tuples are prefixes of today's.
const [questions, fixed, broken, difference, interval, toTell, p, verdict] = packedComparison.def.items;
const comparison = z.tuple([questions, fixed, broken, difference, interval, toTell, p, verdict]);
const [shots, size, items, unanswered, calls, tokens, accuracy, spread, range, noSkill] = packedRow.def.items;
const figures = [shots, size, items, unanswered, calls, tokens, accuracy, spread, range, noSkill] as const;
const row = z.tuple([...figures, comparison.nullable()]);
const version1 = z.looseObject({ experiment: z.looseObject({}), status: z.string(), rows: z.array(row) });

type Row = z.output<typeof row>;

export function migrateLink(value: unknown): object {
  const link = validate(version1, value, "link");
  const experiment = parseExperiment(link.experiment);
  const rows = groupsOf(link.rows, methodsOf(experiment).length).flatMap((group) => {
    const family = group.flatMap((own) => {
      return own[10] ? [{ own, evidence: rebuildEvidence(own[10], own, at(group, 0), experiment.repeats) }] : [];
    });
    const evidence = family.map((member) => member.evidence);
    const judged = compareFamily(evidence, link.status === "finished");
    return group.map((own) => {
      const paired = judged[family.findIndex((member) => member.own === own)];
      return [...own.slice(0, 10), paired ? packComparison(paired) : null, null];
    });
  });
  return { ...link, migratedFrom: 1, rows };
}

/** The link does not say why an answer is missing, so the losing side's missing answers all count as unreadable. */
function rebuildEvidence(packed: z.output<typeof comparison>, own: Row, baseline: Row, repeats: number): Evidence {
  const [questions, fixed, broken, thousandths, [low, high], questionsToTell, p] = packed;
  const difference = repeats === 1 ? (fixed - broken) / Math.max(1, questions) : thousandths / 1000;
  const [won, lost] = difference > 0 ? [fixed, broken] : [broken, fixed];
  const [ofBaseline, ofOwn] = [Math.min(fixed, baseline[3]), Math.min(broken, own[3])];
  const unreadable = difference > 0 ? ofBaseline : ofOwn;
  const draws = Math.max(own[0], baseline[0]) > 0 ? 1 : 0;

  // Bonett and Price's interval adds two questions. One end may have been clamped to 100 points.
  const centre = (difference * questions) / (questions + 2);
  const error = Math.max(centre - low / 1000, high / 1000 - centre) / Z;
  return {
    estimate: { questions, fixed, broken, difference, unreadable, draws, designEffect: 1, questionsToTell },
    intervalAt: (z) => [
      Math.max(-1, centre - z * error - ofBaseline / repeats / (questions + 2)),
      Math.min(1, centre + z * error + ofOwn / repeats / (questions + 2)),
    ],
    test() {
      if (repeats > 1 && unreadable === 0) return (p ?? 1000) / 1000;
      // The exact test's time grows with the changed questions, and a link can claim billions.
      return won - unreadable > lost && lost < 1e6 ? mcNemar(won - unreadable, lost) : 1;
    },
  };
}
