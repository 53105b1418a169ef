// Finds text that is cut off, spills over or reads backwards, and makes a run whose names invite all three.
import { toJsonLines } from "./json-lines.ts";
import { mockServer } from "./mock-server.ts";
import { questions } from "./runs.ts";

export const WIDTHS = [375, 1280, 1920];
export const LONG_NAME = "VeryLongModelName".repeat(10);
export const HEBREW = "\u05e9\u05d0\u05dc\u05d5\u05ea";
export const RIGHT_TO_LEFT_OVERRIDE = "\u202e";

/** Two models on two sets, with a baseline of its own number of examples and every column that repeats add. */
export async function awkwardRun(command, scratch) {
  const weigh = (text) => (text.startsWith("right") ? 1.2 : /[26]-1$/.test(text) ? 1.5 : 1);
  const { url } = await mockServer({ weigh });
  const subject = (index) => [`turned${RIGHT_TO_LEFT_OVERRIDE} round`, HEBREW, "high_school_macroeconomics"][index % 3];
  const file = (name, prefix) => scratch(name, toJsonLines(questions(12, { prefix, subject, options: 5 })));
  const experiment = {
    models: ["practice", { name: LONG_NAME, endpoint: url.replace("127.0.0.1", "localhost"), servedAs: "big" }],
    datasets: [file(`${HEBREW}.jsonl`, "q"), file("marked\u200f.jsonl", "r")],
    methods: [{ name: "standard", shots: 0 }, "eot", "sede"],
    shots: 2,
    limit: 6,
    repeats: 2,
  };
  const { out, stderr } = await command([
    scratch("awkward.json", JSON.stringify(experiment)),
    "--endpoint",
    experiment.models[1].endpoint,
  ]);
  return { file: out, link: /^Link: \S+?(#\S+)$/m.exec(stderr)?.[1] ?? stderr };
}

/** Runs in the page. Text that a style shortens with an ellipsis, or hides from sight, is no fault. */
function findFaults() {
  const faults = [];
  const report = (fault, node) => faults.push(`${fault}: <${node.localName}> ${node.textContent.slice(0, 60)}`);
  const isShown = (element) =>
    element === null ||
    (element.checkVisibility() && getComputedStyle(element).clipPath === "none" && isShown(element.parentElement));

  for (const element of document.querySelectorAll("html, body, body :not(svg, svg *, input, select, select *)")) {
    if (element.scrollWidth <= element.clientWidth + 1 || element.clientWidth === 0 || !isShown(element)) continue;
    if (getComputedStyle(element).textOverflow !== "ellipsis") report("too wide", element);
  }

  for (const drawing of document.querySelectorAll("svg[role=img]")) {
    const frame = drawing.getBoundingClientRect();
    const texts = Array.from(drawing.querySelectorAll("text"), (text) => [text, text.getBoundingClientRect()]);
    for (const [index, [text, box]] of texts.entries()) {
      if (box.left < frame.left - 2 || box.right > frame.right + 2) report("outside its chart", text);
      const covers = ([, other]) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 5;
      if (texts.slice(0, index).some(covers)) report("over other text", text);
    }
  }

  // In English text, each Latin letter or digit is right of the character before it on its line.
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!/[\p{Bidi_Control}\p{Script=Hebrew}]/u.test(node.data) || node.parentElement.closest("[dir], pre")) continue;
    const boxes = Array.from(node.data.matchAll(/[a-z\d\p{Script=Hebrew}]/giu), ({ 0: character, index }) => {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + 1);
      return { character, box: range.getBoundingClientRect() };
    });
    const isBackwards = ({ character, box }, index) =>
      /\w/.test(character) &&
      boxes.slice(0, index).some((earlier) => Math.abs(earlier.box.top - box.top) < 6 && earlier.box.left > box.left);
    if (boxes.some(isBackwards)) report("backwards", node.parentElement);
  }
  return faults;
}

/** Tables and charts follow a new width a frame or two later. */
export async function resize(page, width) {
  await page.setViewportSize({ width, height: 900 });
  await page.evaluate(async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  });
}

export function layoutFaults(page) {
  return page.evaluate(findFaults);
}
