import { choose, loadModel } from "winnow-eval/browser";
// Model-written, about a made-up public library.
import text from "./passages.txt?raw";

const passages = text.trim().split("\n");
const instruction = "Choose the passage that answers the question. Reply with its letter only.";
const [form, button, status, result] = document.querySelectorAll("form, button, [role=status], blockquote");
let model;

function onProgress({ stage, bytes }) {
  status.textContent = stage === "downloading" ? `Downloading: ${Math.round(bytes / 1e6)} MB` : "Starting the model…";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  result.textContent = "";
  try {
    model ??= await loadModel(form.model.value, { onProgress });
    form.model.disabled = true;
    status.textContent = "Reading the passages…";
    const question = form.question.value;
    const { answer, confidence } = await choose({ model, question, options: passages, method: "sede", instruction });
    result.textContent = passages[answer];
    status.textContent = `Passage ${answer + 1} of ${passages.length}, with confidence ${confidence.toFixed(2)}:`;
  } catch (error) {
    status.textContent = error.message;
  }
  button.disabled = false;
});
