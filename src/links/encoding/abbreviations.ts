// What nearly every link says, as one character each. The platform's gzip takes no dictionary, so this stands for one.
import type { LimitCounter } from "../../io/limit-counter.ts";

/** Part of the link's format: only ever add to its end. These are texts, not defaults, so a new default only matches none. */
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

/** JSON holds no raw control character, so those are free. */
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
