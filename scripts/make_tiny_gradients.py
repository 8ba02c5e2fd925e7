"""Makes tests/fixtures/training/pytorch.jsonl: PyTorch's loss and gradients on each tiny
checkpoint, and how ten updates of AdamW change its weights. A tensor is kept as its norm and its
dot product with a fixed pattern. It needs the packages of tools/bench/requirements.txt."""

import random
import re
from typing import Any

import torch
import transformers
from make_tiny_models import FAMILIES, FIXTURES, MODELS, json_lines, loader_of
from peft import LoraConfig, get_peft_model
from safetensors import safe_open
from transformers import AutoConfig, get_linear_schedule_with_warmup
from transformers.pytorch_utils import Conv1D

# Source and target lengths. The longest has more than one block of queries.
LENGTHS = [(5, 3), (61, 9), (1, 1), (18, 14)]
RANK = 3
UPDATES = 10


def pattern(like: torch.Tensor) -> torch.Tensor:
    index = torch.arange(like.numel(), dtype=torch.float64)
    return torch.sin(1 + 0.7 * index * index).reshape(like.shape)


def digest(tensor: torch.Tensor) -> list[float]:
    values = tensor.detach().double()
    return [float(f"{x:.6g}") for x in (values.norm(), (values * pattern(values)).sum())]


def make_examples(config: Any) -> list[dict[str, list[int]]]:
    chance = random.Random(5)
    vocabulary = config.get_text_config(decoder=True).vocab_size

    def tokens(count: int) -> list[int]:
        return [chance.randrange(4, vocabulary) for _ in range(count)]

    if config.is_encoder_decoder:
        start = [config.decoder_start_token_id]
        return [{"source": tokens(n), "prompt": start, "target": tokens(m)} for n, m in LENGTHS]
    return [{"source": [], "prompt": tokens(n), "target": tokens(m)} for n, m in LENGTHS]


def mean_loss(model: Any, examples: list[dict[str, list[int]]], smoothing: float) -> Any:
    logits = []
    for example in examples:
        read = torch.tensor([example["prompt"] + example["target"][:-1]])
        if example["source"]:
            output = model(input_ids=torch.tensor([example["source"]]), decoder_input_ids=read)
        else:
            output = model(input_ids=read)
        logits.append(output.logits[0, -len(example["target"]) :])
    labels = torch.tensor([token for example in examples for token in example["target"]])
    return torch.nn.functional.cross_entropy(torch.cat(logits), labels, label_smoothing=smoothing)


def with_adapter(model: Any) -> tuple[Any, dict[str, Any]]:
    modules = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear | Conv1D) and re.search(r"\.\d+\.", name)
    ]
    model = get_peft_model(model, LoraConfig(r=RANK, lora_alpha=RANK, target_modules=modules))
    trained = {n.replace(".default", ""): p for n, p in model.named_parameters() if p.requires_grad}
    for weight in trained.values():
        weight.data.copy_(0.2 * pattern(weight))
    return model, trained


def stored_parameters(name: str, model: Any) -> dict[str, Any]:
    stored: set[str] = set()
    for file in (MODELS / name).glob("*.safetensors"):
        with safe_open(file, "pt") as tensors:
            stored.update(tensors.keys())
    named = model.named_parameters(remove_duplicate=False)
    return {n: p for n, p in named if n in stored and p.requires_grad and "pooler" not in n}


def run_case(name: str, smoothing: float, lora: bool = False, shift: float = 0) -> dict[str, Any]:
    """`shift` is added to the biases before each ReLU, to leave most of its outputs at zero."""
    config = AutoConfig.from_pretrained(MODELS / name)
    model = loader_of(config).from_pretrained(MODELS / name, dtype=torch.float32)
    for key, weight in model.named_parameters():
        if key.endswith("fc1.bias"):
            weight.data += shift
    model, trained = with_adapter(model) if lora else (model, stored_parameters(name, model))
    model.eval()
    examples = make_examples(config)
    before = {key: weight.detach().clone() for key, weight in trained.items()}
    distinct = list(dict.fromkeys(trained.values()))
    groups = [
        {"params": [p for p in distinct if p.dim() > 1], "weight_decay": 0.1},
        {"params": [p for p in distinct if p.dim() == 1], "weight_decay": 0.0},
    ]
    # The tiny Flan's attention is so sharp that larger steps would magnify rounding.
    rate = 1e-4 if name == "flan" else 1e-3
    optimizer = torch.optim.AdamW(groups, lr=rate)
    schedule = get_linear_schedule_with_warmup(optimizer, 2, UPDATES)
    losses, gradients = [], {}
    for step in range(UPDATES):
        loss = mean_loss(model, examples, smoothing)
        loss.backward()
        losses.append(float(f"{loss.item():.7g}"))
        if step == 0:
            gradients = {key: digest(weight.grad) for key, weight in trained.items()}
        torch.nn.utils.clip_grad_norm_(distinct, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    return {
        "model": name,
        "smoothing": smoothing,
        "rank": RANK if lora else 0,
        "shift": shift,
        "rate": rate,
        "examples": examples,
        "losses": losses,
        "tensors": {key: gradients[key] + digest(trained[key] - before[key]) for key in trained},
    }


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(1)
    names = [
        n for n in ("t5", "flan", "bart", *FAMILIES) if n not in ("distilbart", "chinese_bart")
    ]
    cases = [run_case(name, 0.1 * (index % 2)) for index, name in enumerate(names)]
    cases += [run_case(name, 0, lora=True) for name in ("t5", "bert2gpt2", "qwen3")]
    cases += [run_case("pegasus", 0, lora, shift=-1.5) for lora in (False, True)]
    (FIXTURES / "training").mkdir(exist_ok=True)
    json_lines(FIXTURES / "training" / "pytorch.jsonl", cases)


if __name__ == "__main__":
    main()
