"""Counts how often transformers, in float32, picks the option that a run picked.

It reads the first showing of each question in the run's first arm. The run must be made with --with-prompts.
"""

import argparse
import json
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from reference.prompts import label_ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model folder, or a name on Hugging Face")
    parser.add_argument("run", type=Path)
    args = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForCausalLM.from_pretrained(args.model, dtype=torch.float32)

    def encode(text: str) -> list[int]:
        return list(tokenizer.encode(text, add_special_tokens=False))

    steps = [item["steps"][0] for item in json.loads(args.run.read_text())["arms"][0]["items"]]
    cache = DynamicCache()
    cached: list[int] = []
    agreed, distance = 0, 0.0
    # In this order, a prompt shares its examples with the one before.
    for step in sorted(steps, key=lambda step: step["prompt"]):
        ids = encode(step["prompt"])
        shared = next((place for place, pair in enumerate(zip(ids, cached, strict=False)) if pair[0] != pair[1]), 0)
        cache.crop(shared - len(cached))
        with torch.no_grad():
            logits = model(torch.tensor([ids[shared:]]), past_key_values=cache, logits_to_keep=1).logits[0, -1]
        cached = ids
        labels = label_ids(encode, step["prompt"], len(step["shown"]))
        theirs = torch.stack([logits[spellings].logsumexp(0) for spellings in labels]).softmax(0)
        ours = torch.tensor(step["probabilities"])
        agreed += int(theirs.argmax() == ours.argmax())
        distance = max(distance, (theirs - ours).abs().max().item())
    print(f"The same answer on {agreed} of {len(steps)}. Probabilities differ by at most {distance:.3f}.")


if __name__ == "__main__":
    main()
