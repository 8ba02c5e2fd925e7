"""Makes tests/fixtures/models: tiny checkpoints with random weights, and what transformers writes
with each. It needs the packages of tools/bench/requirements.txt."""

import json
import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, BartConfig, T5Config

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "fixtures"
MODELS = FIXTURES / "models"

PROMPTS = [
    "The pier.",
    "summarize: Heavy snow blocked the northern road, and the buses never arrived.</s> Why?",
    "Museum staff found letters behind a wall, and 38 more came to light in March. " * 5,
]

SEARCHES: list[dict[str, Any]] = [
    {},
    {"max_new_tokens": 1},
    {"max_new_tokens": 140, "min_new_tokens": 139, "no_repeat_ngram_size": 2},
    {"repetition_penalty": 1.7},
    {"repetition_penalty": 0.6, "no_repeat_ngram_size": 3},
    {"no_repeat_ngram_size": 1},
    {"encoder_no_repeat_ngram_size": 1},
    {"num_beams": 2, "min_new_tokens": 9, "encoder_no_repeat_ngram_size": 2},
    {"num_beams": 3, "repetition_penalty": 1.4, "no_repeat_ngram_size": 2},
    {"num_beams": 8, "num_return_sequences": 5, "no_repeat_ngram_size": 3},
    *(
        {"num_beams": 3, "num_return_sequences": 3, "no_repeat_ngram_size": 2}
        | {"length_penalty": p, "early_stopping": mode}
        for p in (-0.5, 1.0, 2.0)
        for mode in (True, False, "never")
    ),
]

SAMPLINGS: list[dict[str, Any]] = [
    {},
    {"temperature": 0.6},
    {"top_k": 5},
    {"top_p": 0.7},
    {"top_p": 0.98, "temperature": 2.0},
    {"temperature": 1.5, "top_k": 40, "top_p": 0.8, "repetition_penalty": 3.0},
]


def randomized(config: Any) -> Any:
    """Weights large enough that every part of the network changes the result."""
    model: Any = AutoModelForSeq2SeqLM.from_config(config)
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if "norm" in name and name.endswith("weight"):
                weight.normal_(1, 0.2)
            elif weight.dim() == 1:
                weight.normal_(0, 0.1)
            elif "shared" in name or "embed" in name or "relative" in name:
                weight.normal_(0, 0.7)
            else:
                weight.normal_(0, 1.3 / weight.shape[1] ** 0.5)
    return model


def make_ending_likely(model: Any, head: torch.Tensor) -> None:
    """Gives the end token nearly the weights of a frequent token, so that beams end unevenly."""
    inputs = torch.randint(4, 290, (16, 30))
    written = model.eval().generate(inputs, max_new_tokens=12, no_repeat_ngram_size=2)[:, 3:-1]
    frequent = written.flatten().bincount().argsort()[-2]
    with torch.no_grad():
        head[model.config.eos_token_id] = 1.05 * head[frequent] + 0.15 * torch.randn(head.shape[1])


def save(model: Any, name: str, tokenizer: str, **options: Any) -> None:
    model.save_pretrained(MODELS / name, **options)
    for file in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(FIXTURES / "tokenizers" / tokenizer / file, MODELS / name)


def make_t5() -> None:
    """The original T5 in float32, with no size a multiple of a vector's."""
    shape = {"d_model": 26, "d_kv": 7, "num_heads": 3, "d_ff": 70, "num_layers": 2}
    model = randomized(T5Config(vocab_size=307, decoder_start_token_id=0, **shape))
    with torch.no_grad():
        model.decoder.final_layer_norm.weight.mul_(3 * torch.randn(26).sign())
    make_ending_likely(model, model.shared.weight)
    model.config.task_specific_params = {
        "summarization": {"prefix": "summarize: ", "num_beams": 2, "max_length": 21}
    }
    save(model, "t5", "t5")


def make_flan() -> None:
    """T5 1.1 in bfloat16 shards: gated, with its own head and a shallower decoder."""
    shape = {"d_model": 16, "d_kv": 64, "num_heads": 2, "d_ff": 40, "num_layers": 2}
    config = T5Config(
        vocab_size=320,
        decoder_start_token_id=0,
        num_decoder_layers=1,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        **shape,
    )
    model = randomized(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(320, 16) * 0.6)
    make_ending_likely(model, model.lm_head.weight)
    model.config.tie_word_embeddings = False
    save(model.to(torch.bfloat16), "flan", "t5", max_shard_size="50KB")


def make_bart() -> None:
    """BART in float16, with one token fewer than its tokenizer, like bart-large-cnn."""
    stacks = {"layers": 2, "attention_heads": 2, "ffn_dim": 36}
    shape = {f"{stack}_{key}": n for stack in ("encoder", "decoder") for key, n in stacks.items()}
    model = randomized(BartConfig(vocab_size=383, d_model=20, scale_embedding=True, **shape))
    with torch.no_grad():
        model.model.decoder.layers[-1].final_layer_norm.weight.mul_(torch.randn(20).sign())
        model.final_logits_bias.normal_(0, 0.5)
    make_ending_likely(model, model.model.shared.weight)
    model.generation_config.forced_bos_token_id = 0
    save(model.to(torch.float16), "bart", "bart")


class Reference:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer: Any = AutoTokenizer.from_pretrained(MODELS / name)
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(MODELS / name, dtype=torch.float32)

    def run(self, prompt: int, **options: Any) -> Any:
        inputs = self.tokenizer(PROMPTS[prompt], return_tensors="pt")
        return self.model.generate(
            **inputs, **options, output_scores=True, return_dict_in_generate=True
        )

    def search(self, prompt: int, options: dict[str, Any], **generation: Any) -> dict[str, Any]:
        """`generation` replaces entries of the checkpoint's generation_config.json."""
        options = {"max_new_tokens": 20} | options
        output = self.run(prompt, **options, **generation)
        end = self.tokenizer.eos_token_id
        rows = output.sequences[:, 1:].tolist()
        rows = [row[: row.index(end) + 1] if end in row else row for row in rows]
        if options.get("num_beams", 1) > 1:
            scores = output.sequences_scores
        else:
            steps = self.model.compute_transition_scores(
                output.sequences, output.scores, normalize_logits=True
            )
            scores = steps.sum(dim=1)
        return {
            "model": self.name,
            "generation": generation,
            "prompt": prompt,
            "options": options,
            "ids": rows,
            "scores": [float(f"{score:.7g}") for score in scores.tolist()],
            "text": self.tokenizer.decode(
                rows[0], skip_special_tokens=True, clean_up_tokenization_spaces=False
            ),
        }

    def searches(self) -> list[dict[str, Any]]:
        cases = [self.search(prompt, options) for prompt in range(3) for options in SEARCHES]
        usual = self.search(1, {"min_new_tokens": 8})["ids"][0]
        for options in ({}, {"num_beams": 3}):
            cases.append(self.search(1, options, bad_words_ids=[usual[1:3], usual[4:5]]))
            if self.name == "bart":
                cases.append(self.search(1, options, forced_bos_token_id=None))
                cases.append(self.search(2, options, forced_eos_token_id=None))
        return cases

    def first_token_distribution(self, options: dict[str, Any]) -> dict[str, Any]:
        output = self.run(1, do_sample=True, max_new_tokens=1, **({"top_k": 0} | options))
        shares = output.scores[0][0].softmax(dim=0).tolist()
        return {"options": options, "probabilities": [float(f"{p:.4g}") for p in shares]}


def check_stopping_modes_differ(cases: list[dict[str, Any]]) -> None:
    """Otherwise the cases could not tell the modes apart."""
    early, heuristic, never = (
        [case["ids"] for case in cases if case["options"].get("early_stopping") == mode]
        for mode in (True, False, "never")
    )
    assert early != heuristic != never


def json_lines(path: Path, rows: list[Any]) -> None:
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(3)
    shutil.rmtree(MODELS, ignore_errors=True)
    make_t5()
    make_flan()
    make_bart()
    json_lines(MODELS / "prompts.jsonl", [{"text": prompt} for prompt in PROMPTS])
    cases = [case for name in ("t5", "flan", "bart") for case in Reference(name).searches()]
    json_lines(MODELS / "searches.jsonl", cases)
    check_stopping_modes_differ(cases)
    sampled = Reference("t5")
    json_lines(MODELS / "samplings.jsonl", [sampled.first_token_distribution(o) for o in SAMPLINGS])


if __name__ == "__main__":
    main()
