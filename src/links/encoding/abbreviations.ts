// Replaces phrases common to most links with one character each, because the browser's gzip takes no dictionary.
import type { LimitCounter } from "../../io/limit-counter.ts";

/** Part of the link format: only append. The phrases are literal text, so a new default cannot alter an old link. */
const PHRASES = [
  '{"experiment":{"version":1,"models":[{"name":"',
  '"}],"datasets":[{"name":"',
  '"shuffle":false,"skipReferring":false,"instruction":null',
  ',"threshold":0.3,"maxThreshold":0.85,"power":2,"maxRounds":null,"corrector":true,"alwaysExcludeOnce":false,"exclude":"least"',
  '"}],"methods":[{"name":"standard',
  '","reading":"direct","shots":null',
  '"layout":"prefill","context":4096,',
  '"instruction":"The following are multiple choice questions about {subject}. Your output should only include options, and nothing else."',
  ',"timed":false',
  ',"nonNumeric":false,"options":[',
  '],"repeats":1,"limit":',
  ',"permutations":null',
  ',"contestSize":2',
  '},{"name":"',
  '","source":"',
  '","pin":"',
  '","demos":{"source":"',
  '},"status":"finished","platform":{"winnow":"',
  '{"experiment":{"version":2,"models":[{"name":"',
  '"shuffle":null,"skipReferring":null,"instruction":null',
  ',"contestSize":null',
  ',"questionsPerDraw":',
];

/** JSON contains no raw control characters, so they are free to use as codes. */
// eslint-disable-next-line no-control-regex
const CODES = /[\x00-\x1f]/g;

export function abbreviate(json: string): string {
  return PHRASES.reduce((text, phrase, code) => text.replaceAll(phrase, String.fromCharCode(code)), json);
}

export function expandAbbreviations(text: string, unpacked: LimitCounter): string {
  unpacked(text.length);
  return text.replace(CODES, (code) => {
    const phrase = PHRASES[code.charCodeAt(0)] ?? code;
    unpacked(phrase.length - 1);
    return phrase;
  });
}
