/** The ways in which an answer column can name the right option. */
export const ANSWER_FORM_TITLES = {
  label: "a letter or label",
  text: "the option's text",
  "from-0": "a number from 0",
  "from-1": "a number from 1",
  flags: "a flag on each option",
  "right-option": "the right option itself",
  "true-or-false": "true or false, with no options",
  "open-ended": "free text, with no options",
  class: "the class of a text",
};
export type AnswerForm = keyof typeof ANSWER_FORM_TITLES;
export const ANSWER_FORMS = Object.keys(ANSWER_FORM_TITLES) as AnswerForm[];

/** The forms in which an answer refers to one of the options. */
export const REFERRING_FORMS = ["label", "text", "from-0", "from-1", "flags"] as const satisfies AnswerForm[];
export type ReferringForm = (typeof REFERRING_FORMS)[number];

/** Whether a file with answers in this form has no options. */
export function needsNoOptions(form: AnswerForm | undefined): form is "true-or-false" | "open-ended" | "class" {
  return form === "true-or-false" || form === "open-ended" || form === "class";
}
