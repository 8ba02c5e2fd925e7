"""Makes tests/fixtures/entailment: a tiny classifier and a tiny T5 with random weights, and the
probabilities that transformers gives with each. The T5 is also prompted as MiniCheck is. It needs
tools/bench/requirements.txt."""

import json
import shutil
from typing import Any

import torch
import transformers
from make_tiny_models import FIXTURES, json_lines, randomized

FOLDER = FIXTURES / "entailment"
ANSWERS = ("Yes", "It", "No")
PAIRS = [
    ("The pier opened in March.", "The pier is open."),
    ("Heavy snow blocked the northern road, and the buses never arrived.", "Buses ran on time."),
    ("Museum staff found letters behind a wall. " * 6, "They found 38 letters."),
]
QUESTION = (
    '{} Based on the paragraph above can we conclude that "{}"? '
    "OPTIONS: - Yes - It's impossible to say - No"
)


def save(model: Any, name: str, tokenizer: str) -> Any:
    model.save_pretrained(FOLDER / name)
    for file in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(FIXTURES / "tokenizers" / tokenizer / file, FOLDER / name)
    return model.eval()


def classifier_scores() -> list[Any]:
    stacks = {"layers": 1, "attention_heads": 2, "ffn_dim": 24}
    shape = {f"{stack}_{key}": n for stack in ("encoder", "decoder") for key, n in stacks.items()}
    labels = {0: "contradiction", 1: "neutral", 2: "entailment"}
    config = transformers.BartConfig(
        vocab_size=384, d_model=12, max_position_embeddings=256, id2label=labels, **shape
    )
    model: Any = transformers.BartForSequenceClassification(config)
    model.model.load_state_dict(randomized(config).model.state_dict())
    for weight in model.classification_head.parameters():
        weight.normal_(0, 0.4)
    save(model, "classifier", "bart")
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(FOLDER / "classifier")
    return [model(**tokenizer(*pair, return_tensors="pt")).logits[0, [2, 1, 0]] for pair in PAIRS]


def question_scores() -> list[Any]:
    shape = {"d_model": 12, "d_kv": 6, "num_heads": 2, "d_ff": 24, "num_layers": 1}
    model = save(
        randomized(transformers.T5Config(vocab_size=300, decoder_start_token_id=0, **shape)),
        "question",
        "t5",
    )
    # The last pieces become the answers, each one token.
    path = FOLDER / "question" / "tokenizer.json"
    description = json.loads(path.read_text(encoding="utf-8"))
    pieces = description["model"]["vocab"]
    spare = [i for i, (piece, _) in enumerate(pieces) if len(piece) > 3 and "<" not in piece]
    for answer in (*ANSWERS, "1"):
        if all(piece != f"▁{answer}" for piece, _ in pieces):
            pieces[spare.pop()] = [f"▁{answer}", -1.0]
    path.write_text(json.dumps(description, ensure_ascii=False), encoding="utf-8")
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(FOLDER / "question")
    answers = [tokenizer.encode(answer)[0] for answer in ANSWERS]
    start = torch.zeros(1, 1, dtype=torch.long)
    inputs = [tokenizer(QUESTION.format(*pair), return_tensors="pt") for pair in PAIRS]
    return [model(**ids, decoder_input_ids=start).logits[0, 0, answers] for ids in inputs]


def minicheck_scores() -> list[Any]:
    model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(FOLDER / "question")
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(FOLDER / "question")
    answers = [tokenizer.encode(answer)[0] for answer in "10"]
    start, never = torch.zeros(1, 1, dtype=torch.long), torch.tensor([-torch.inf])
    texts = [f"predict: {premise}{tokenizer.eos_token}{claim}" for premise, claim in PAIRS]
    inputs = [tokenizer(text, return_tensors="pt") for text in texts]
    logits = [model(**ids, decoder_input_ids=start).logits[0, 0, answers] for ids in inputs]
    return [torch.cat([row, never]) for row in logits]


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(5)
    torch.set_grad_enabled(False)
    shutil.rmtree(FOLDER, ignore_errors=True)
    kinds = {"classifier": classifier_scores, "question": question_scores}
    rows = [
        {"model": name, "premise": pair[0], "hypothesis": pair[1]}
        | {"probabilities": logits.softmax(dim=0).tolist()}
        for name, scores in (kinds | {"MiniCheck": minicheck_scores}).items()
        for pair, logits in zip(PAIRS, scores(), strict=True)
    ]
    json_lines(FOLDER / "expected.jsonl", rows)


if __name__ == "__main__":
    main()
