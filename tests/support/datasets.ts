import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { openLocal } from "../../src/datasets/sources/open-dataset.ts";
import { toJsonLines } from "./json-lines.ts";

export const DATA = "../shared/data";
export const HAS_DATA = existsSync(DATA);

const OFFLINE = { download: (url) => Promise.reject(new Error(`Nothing should ask for ${url}.`)), onProgress() {} };

/** A list stands for a file of JSON Lines. */
export function fileOf(name, content) {
  const bytes = Buffer.from(Array.isArray(content) ? toJsonLines(content) : content);
  return { name, size: bytes.length, bytes: async () => bytes };
}

export function openFiles(files, reference = {}, role = "questions") {
  return openLocal({ source: "set", pin: null, ...reference }, role, files, OFFLINE);
}

export function read(content, mapping?) {
  return openFiles([fileOf(Array.isArray(content) ? "set.jsonl" : "set.txt", content)], { mapping });
}

export function readPath(path, mapping?) {
  return openFiles([fileOf(basename(path), readFileSync(path))], { mapping });
}
