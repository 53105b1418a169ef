"""The prompts of docs/prompts.md, written a second time, on top of transformers' chat templating."""

import string
from collections.abc import Callable
from typing import Any

from transformers import PreTrainedTokenizerBase

Json = dict[str, Any]

LABELS = string.ascii_uppercase + string.ascii_lowercase
FIXED_DATE = "26 Jul 2024"
ANSWER_CUE = "Given all of the above, the answer of the question is:"


def render(
    tokenizer: PreTrainedTokenizerBase, layout: str, subject: str | None, examples: list[Json], question: Json
) -> str:
    """A plain prompt comes back without the special tokens that the tokenizer will add."""
    about = "" if subject is None else f" about {subject}"
    instruction = (
        f"The following are multiple choice questions{about}. "
        "Your output should only include options, and nothing else."
    )
    if layout == "plain":
        solved = "".join(f"{_block(example)}\nAnswer: {LABELS[example['gold']]}\n\n" for example in examples)
        return f"{instruction}\n\n{solved}{_block(question)}\nAnswer:"

    user_ending, reply_opening = ("\nAnswer:", "") if layout == "chat" else ("", "Answer: ")
    messages = [{"role": "system", "content": instruction}]
    for example in examples:
        messages.append({"role": "user", "content": _block(example) + user_ending})
        messages.append({"role": "assistant", "content": reply_opening + LABELS[example["gold"]]})
    messages.append({"role": "user", "content": _block(question) + user_ending})
    if layout == "prefill":
        messages.append({"role": "assistant", "content": "Answer:"})
    text: str = tokenizer.apply_chat_template(
        messages,
        tokenize=False,
        add_generation_prompt=layout == "chat",
        continue_final_message=layout == "prefill",
        date_string=FIXED_DATE,
    )
    return text


def render_chain(tokenizer: PreTrainedTokenizerBase, layout: str, question: Json) -> str:
    """The prompt of `zero-shot-cot`, for a question with no subject."""
    instruction = (
        "The following are multiple choice questions. "
        "You should reason in a step-by-step manner as to get the right answer."
    )
    opening = "Let's think step by step:"
    if layout == "plain":
        return f"{instruction}\n\n{_block(question)}\n{opening}"
    messages = [
        {"role": "system", "content": instruction},
        {"role": "user", "content": _block(question) + ("\nAnswer:" if layout == "chat" else "")},
        {"role": "assistant", "content": opening},
    ]
    text: str = tokenizer.apply_chat_template(
        messages, tokenize=False, continue_final_message=True, date_string=FIXED_DATE
    )
    return text


def label_ids(encode: Callable[[str], list[int]], text: str, count: int) -> list[list[int]]:
    """Per label, the distinct ids of those spellings that add one token for every label."""
    ids = encode(text)
    found: list[set[int]] = [set() for _ in range(count)]
    for lead in ("", " "):
        longer = [encode(text + lead + label) for label in LABELS[:count]]
        if all(candidate[:-1] == ids for candidate in longer):
            for spellings, candidate in zip(found, longer, strict=True):
                spellings.add(candidate[-1])
    return [sorted(spellings) for spellings in found]


def _block(question: Json) -> str:
    options = "".join(f"\n{label}. {text}" for label, text in zip(LABELS, question["options"], strict=False))
    return f"Question: {question['stem']}\nOptions:{options}"
