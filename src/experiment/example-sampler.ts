import { at, getOrMake, take, times } from "../core/lists.ts";
import { hasAnswer, type Question } from "../core/question.ts";
import { type Seeds, seeds } from "../core/random.ts";
import type { NearCopyFinder } from "../datasets/duplicates.ts";
import { refersToOthers } from "../datasets/referring-options.ts";
import { contentKey, type OptionPool } from "../datasets/resize-options.ts";
import { byMostSteps, usableRationale } from "../readings/prompts/rationale.ts";
import { placeholdersIn } from "../readings/prompts/template.ts";
import type { Reading } from "../readings/reading.ts";
import { ExampleSet, type Example } from "./example-set.ts";
import type { Correction } from "./rules-since-v1.ts";
import type { Experiment } from "./schema.ts";

/** The offset between repeats' held-out examples, so that with the default five shots each repeat gets new ones. */
const HELD_OUT_STRIDE = 5;
/** The largest share of a file to hold out. Beyond it, repeats reuse examples. */
const HELD_OUT_SHARE = 0.2;
/** Later draws pick from this share of a file, or from twice their own size if that is larger. */
const REDRAWN_SHARE = 0.1;
/** When the model must write the reasoning, it may try this many questions for each example needed. */
const TRIES_PER_EXAMPLE = 8;

export interface ExampleSetKey {
  repeat: number;
  /** Within the repeat. Default 0. */
  draw?: number;
  shots: number;
  /** Null unless the examples come by subject. */
  subject: string | null;
  /** Default `plain`. */
  kind?: Reading["examples"];
  /** Matters only if this model wrote the reasoning. */
  model?: string;
  /** The first examples of their file, in its order, in place of a draw. */
  first?: boolean;
}

type Settings = Pick<Experiment, "seed" | "nonNumeric" | "prompts">;

/** What the sets of one size, kind and subject are drawn from. */
interface Source {
  /** Null if the examples come from all subjects. */
  subject: string | null;
  /** In order of preference, each with how many examples to take from it. */
  lists: { all: Example[]; usable: Example[]; count: number }[];
}

/** Draws the example sets of one dataset. */
export class ExampleSampler {
  /** True where there is no usable training file, so that examples are taken from the scored one. */
  readonly heldOut: boolean;
  /** The questions that examples are drawn from. */
  readonly candidates: readonly Question[];
  /** The reasons for which drawn candidates have been skipped. */
  readonly corrections = new Set<Correction>();
  /** Candidates that must not be shown. They stay in `candidates`, so that draws that never pick them are unchanged. */
  readonly #excluded = new Map<Question, Correction>();
  readonly #withheld = new Set<Question>();
  readonly #spare: number;
  readonly #pool: OptionPool;
  readonly #settings: Settings;
  /** The file's questions that have an answer, in its order. None is excluded, as none is in other evaluators. */
  readonly #inFileOrder: readonly Question[];
  readonly #sets = new Map<string, ExampleSetKey & { set: ExampleSet }>();
  readonly #sources = new Map<string, Source>();
  readonly #written = new Map<string, readonly Example[]>();
  readonly #worked = new Map<string, { examples: Example[]; usable: number }>();

  /** `shuffled` is the whole scored set in sampling order, and `rows` is that set in its file's order. */
  constructor(
    shuffled: readonly Question[],
    rows: readonly Question[],
    training: readonly Question[],
    pool: OptionPool,
    nearCopiesOf: NearCopyFinder,
    settings: Settings,
  ) {
    const scored = new Set(training.length > 0 ? shuffled.map(contentKey) : []);
    const isNearCopy = nearCopiesOf(shuffled);
    const others = training.filter(hasAnswer).filter((question) => !scored.has(contentKey(question)));
    for (const question of others) {
      if (refersToOthers(question)) this.#excluded.set(question, "referring-examples");
      else if (isNearCopy(question)) this.#excluded.set(question, "near-copies");
    }
    this.heldOut = this.#excluded.size === others.length;
    // Reversed, so that holding out examples does not change the sample's first questions.
    this.candidates = this.heldOut ? shuffled.filter(hasAnswer).reverse() : others;
    if (this.heldOut) {
      for (const reason of this.#excluded.values()) this.corrections.add(reason);
      for (const question of this.candidates.filter(refersToOthers)) this.#excluded.set(question, "referring-examples");
    }
    const usable = this.candidates.filter((question) => !this.#excluded.has(question)).length;
    this.#spare = Math.min(usable, this.heldOut ? Math.floor(shuffled.length / 2) : Infinity);
    this.#inFileOrder = (this.heldOut ? rows : training).filter(hasAnswer);
    this.#pool = pool;
    this.#settings = settings;
  }

  /** Every set requested so far. */
  get drawn(): (ExampleSetKey & { set: ExampleSet })[] {
    return [...this.#sets.values()];
  }

  /** How many of the requested examples the dataset can supply. */
  available(shots: number, first = false): number {
    return Math.min(shots, first && !this.heldOut ? this.#inFileOrder.length : this.#spare);
  }

  /** Whether the set has too few worked solutions of its own, so that each model has to write some. */
  needsWriting({ kind = "plain", shots, first }: ExampleSetKey): boolean {
    return kind !== "plain" && shots > 0 && this.#workedExamples(shots, first).usable < shots;
  }

  /** A set's questions. If the model must write the reasoning, the questions that it may try. */
  questionsFor(key: ExampleSetKey): Question[] {
    return this.#draw(key).map(({ question }) => question);
  }

  /** The questions of the scored file that are reserved for a set's later draws. */
  heldOutForLaterDraws(key: ExampleSetKey): Question[] {
    if (!this.heldOut || key.first || key.kind === "complex" || this.needsWriting(key)) return [];
    return this.#sourceOf(key).lists.flatMap(({ usable, count }) =>
      this.#redrawnAmong(usable, count).map(({ question }) => question),
    );
  }

  /** A set's source, if that is so small that every draw takes all of it. */
  exhaustedSource(key: ExampleSetKey): object | null {
    const source = this.#sourceOf(key);
    return key.shots > 0 && source.lists.every(({ usable, count }) => usable.length === count) ? source : null;
  }

  setFor(wanted: ExampleSetKey): ExampleSet {
    const { repeat, draw = 0, shots, kind = "plain", first = false } = wanted;
    const isWritten = this.needsWriting(wanted);
    const { subject } = this.#sourceOf(wanted);
    const model = isWritten ? wanted.model : undefined;
    return getOrMake(this.#sets, JSON.stringify([repeat, draw, shots, kind, subject, model, first]), () => {
      const examples = isWritten ? this.#written.get(writtenKey(wanted)) : this.#draw(wanted);
      if (!examples) throw new Error("The model has not written its worked examples yet.");
      const random = this.#seedsOf(wanted);
      // Written and most complex examples are the same in every draw, so later draws only reorder and resize them.
      const ordered = draw > 0 && (isWritten || kind === "complex") ? random("order").shuffle(examples) : examples;
      const withSubjects = (this.#settings.prompts ?? []).some(({ template }) =>
        placeholdersIn(template?.question ?? "").includes("subject"),
      );
      const options = { keepsOrder: first, withSubjects };
      const set = new ExampleSet(ordered, this.heldOut ? "dataset" : "demos", this.#pool, random, options);
      const named = { ...(draw > 0 && { draw }), ...(kind !== "plain" && { kind }), ...(isWritten && { model }) };
      return { repeat, shots, subject, ...named, ...(first && { first }), set };
    }).set;
  }

  /** Keeps training questions out of later draws. They must not be in any first draw. */
  withhold(questions: readonly Question[]): void {
    for (const question of questions) this.#withheld.add(question);
  }

  /** Stores the examples whose reasoning a model has written. */
  setWritten(key: ExampleSetKey, examples: readonly Example[]): void {
    this.#written.set(writtenKey(key), examples);
  }

  #seedsOf({ repeat, draw = 0 }: ExampleSetKey): Seeds {
    const ofRepeat = seeds(this.#settings.seed, repeat);
    return draw === 0 ? ofRepeat : (purpose, id) => ofRepeat(`${purpose} of draw ${draw}`, id);
  }

  #draw(key: ExampleSetKey): Example[] {
    const { repeat, draw = 0, kind } = key;
    const { subject, lists } = this.#sourceOf(key);
    return lists.flatMap(({ all, usable, count }) => {
      if (key.first) return usable.slice(0, count);
      const random = this.#seedsOf(key)("demonstrations", subject ?? "");
      if (kind === "complex" && !this.needsWriting(key)) return take(this.#usableOf(all), count);
      if (!this.heldOut) return takeVaried(this.#usableOf(random.draw(all)), count);
      if (draw > 0) return takeVaried(random.draw(this.#redrawnAmong(usable, count)), count);
      const window = this.#window(usable, count);
      const placeOf = (index: number): number => (repeat * HELD_OUT_STRIDE + index) % window;
      if (usable[0]?.question.classes)
        return takeVaried(
          times(window, (index) => at(usable, placeOf(index))),
          count,
        );
      const places = times(count, placeOf);
      if (places.some((place) => usable[place] !== all[place])) this.corrections.add("referring-examples");
      return places.map((place) => at(usable, place));
    });
  }

  *#usableOf(examples: Iterable<Example>): Generator<Example> {
    for (const example of examples) {
      const reason = this.#excluded.get(example.question);
      if (reason) this.corrections.add(reason);
      else if (!this.#withheld.has(example.question)) yield example;
    }
  }

  #sourceOf(key: ExampleSetKey): Source {
    const { shots, kind = "plain", first = false } = key;
    if (shots === 0) return { subject: null, lists: [] };
    const toWrite = this.needsWriting(key);
    const wanted = this.heldOut || toWrite ? null : key.subject;
    return getOrMake(this.#sources, JSON.stringify([shots, kind, wanted, first]), () => {
      const usableOf = (list: Example[]): Example[] =>
        first ? list : list.filter(({ question }) => !this.#excluded.has(question));
      let from =
        kind === "plain" || toWrite
          ? (first ? this.#inFileOrder : this.candidates).map((question) => ({ question }))
          : this.#workedExamples(shots, first).examples;
      if (wanted !== null) {
        from = from.filter(({ question }) => question.subject === wanted);
        if (usableOf(from).length < shots) {
          // The subject has enough examples only with the excluded ones, so record why they were excluded.
          if (from.length >= shots) take(this.#usableOf(from), Infinity);
          return this.#sourceOf({ ...key, subject: null });
        }
      }
      const most = this.heldOut ? this.#window(usableOf(from), shots) : Infinity;
      let left = toWrite ? Math.min(TRIES_PER_EXAMPLE * shots, most) : shots;
      const parts = this.#settings.nonNumeric
        ? [false, true].map((numeric) => from.filter(({ question }) => isNumeric(question) === numeric))
        : [from];
      const lists = parts.map((part) => {
        const all = kind === "complex" && !toWrite ? mostComplexFirst(part) : part;
        const usable = usableOf(all);
        const count = Math.min(left, usable.length);
        left -= count;
        return { all, usable, count };
      });
      return { subject: wanted, lists };
    });
  }

  /** How many examples at the start of a list may be held out. */
  #window({ length }: readonly Example[], shots: number): number {
    return Math.max(shots, this.available(Math.floor(length * HELD_OUT_SHARE)));
  }

  #redrawnAmong(list: readonly Example[], count: number): Example[] {
    const wanted = count === 0 ? 0 : Math.max(2 * count, Math.floor(list.length * REDRAWN_SHARE));
    return list.slice(0, Math.min(wanted, this.#window(list, count)));
  }

  #workedExamples(shots: number, first = false): { examples: Example[]; usable: number } {
    return getOrMake(this.#worked, JSON.stringify([shots, first]), () => {
      const candidates = first ? this.#inFileOrder : this.candidates;
      const worked = candidates.flatMap((question) => {
        const rationale = usableRationale(question.rationale ?? "", question);
        return rationale === null ? [] : [{ question, rationale }];
      });
      // An open-ended set with too few rationales shows bare answers, which still demonstrate the format.
      const bare =
        worked.length < Math.max(shots, candidates.length / 2) && candidates.every(({ gold }) => gold === null);
      const examples = bare
        ? candidates.map((question) => ({ question, rationale: question.rationale ?? "" }))
        : worked;
      return { examples, usable: examples.filter(({ question }) => first || !this.#excluded.has(question)).length };
    });
  }
}

/** The first `count` examples. Of texts to classify, a class gets more than its share only if the others run out. */
function takeVaried(examples: Iterable<Example>, count: number): Example[] {
  const [taken, passedOver]: [Example[], Example[]] = [[], []];
  for (const example of count > 0 ? examples : []) {
    const { classes, gold } = example.question;
    const isOverShare =
      classes && taken.filter(({ question }) => question.gold === gold).length >= count / classes.length;
    if (isOverShare) passedOver.push(example);
    else if (taken.push(example) === count) break;
  }
  return [...taken, ...passedOver].slice(0, count);
}

function writtenKey({ repeat, shots, kind, model, first }: ExampleSetKey): string {
  return JSON.stringify([repeat, shots, kind, model, first]);
}

export function mostComplexFirst(examples: readonly Example[]): Example[] {
  return examples.toSorted((a, b) => byMostSteps(a.rationale ?? "", b.rationale ?? ""));
}

/** Whether most of the options are numbers, with at most two words of units. */
export function isNumeric({ options, goldText = "" }: Question): boolean {
  const texts = options.length > 0 ? options : [goldText];
  return (
    2 * texts.filter((text) => /\d/.test(text) && (text.match(/\p{L}{3,}/gu) ?? []).length <= 2).length > texts.length
  );
}
