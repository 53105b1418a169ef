// Reads SWE-bench records from a table, and builds SWE-MC questions from them.
import { counted } from "../../../core/format-text.ts";
import { DownloadError } from "../../../io/download.ts";
import { AmbiguousDataError } from "../../errors.ts";
import type { ParsedDataset } from "../../parsed-dataset.ts";
import type { DataFrame } from "../../shapes/data-frame.ts";
import type { Mapping } from "../../shapes/mapping.ts";
import { fetchBytes, type Network } from "../fetch-file.ts";
import { buildSweMc } from "./build-questions.ts";
import { FIELDS } from "./columns.ts";

const QUESTIONS_IN_PAPER = 114;
const INSTRUCTION =
  "The following are issues from software projects, each with chunks of code as its options. Choose the chunk that " +
  "must change to resolve the issue. Your output should only include options, and nothing else.";

export async function readInstances(frame: DataFrame, mapping: Mapping, network: Network): Promise<ParsedDataset> {
  if (mapping.chunks === undefined) {
    throw new AmbiguousDataError(
      "it holds SWE-bench instances. Winnow makes questions of them from source files that it fetches from GitHub, " +
        "and needs to know how many chunks of code each is to have.",
      "Give --chunks 10, 20 or 30.",
      { chunks: true },
    );
  }
  const instances = frame.validRows.map(({ fields }) => {
    // Not normalised, because spaces and line ends matter in a patch.
    const texts = FIELDS.map((name) => fields.get(name)).map((value) => (typeof value === "string" ? value : ""));
    const [id = "", repo = "", commit = "", patch = "", statement = ""] = texts;
    return { id, repo, commit, patch, statement };
  });
  const { questions, leftOut } = await buildSweMc(instances, mapping.chunks, {
    fetchSource: (url) => fetchSource(url, network),
    onProgress: (done, total) =>
      network.onProgress(`Building from source code: ${done} of ${counted(total, "instance")}`, done / total),
  });
  return {
    questions,
    mapping,
    leftOut: [
      ...frame.rows.flatMap(({ place, fault }) => (fault === undefined ? [] : { place, reason: fault })),
      ...leftOut.map(({ id, reason }) => ({ place: id, reason })),
    ],
    notes: [
      `${questions.length} of ${counted(frame.rows.length, "instance")} gave a question. The SEDE paper's own set has ${QUESTIONS_IN_PAPER}.`,
    ],
    instruction: INSTRUCTION,
  };
}

async function fetchSource(url: string, network: Network): Promise<string | null> {
  try {
    return new TextDecoder().decode(await fetchBytes({ url }, network));
  } catch (error) {
    if (error instanceof DownloadError && error.status === 404) return null;
    throw error;
  }
}
