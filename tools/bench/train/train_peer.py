"""One epoch of PyTorch and transformers over a file of pairs, as Seq2SeqTrainer does it but with
none of its overhead: padded batches, dropout, clipping, fused AdamW and a linear schedule."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup

BATCH = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("-o", type=Path, required=True)
    parser.add_argument("-m", default="google-t5/t5-small")
    parser.add_argument("--lora", type=int, default=0)
    parser.add_argument("--precision", default="exact")
    parser.add_argument("--learning-rate", type=float, default=3e-4)
    parser.add_argument("--max-input-tokens", type=int, default=512)
    parser.add_argument("--at-once", type=int, default=BATCH, help="pairs that share a pass")
    return parser.parse_args()


def summed_loss(model: Any, tokenizer: Any, rows: list[Any], limit: int) -> Any:
    prefix = "summarize: " if model.config.model_type == "t5" else ""
    padded = {"padding": True, "truncation": True, "return_tensors": "pt"}
    inputs = tokenizer([prefix + row["document"] for row in rows], max_length=limit, **padded)
    targets = tokenizer([row["summary"] for row in rows], max_length=512, **padded)
    labels = targets.input_ids.masked_fill(targets.attention_mask == 0, -100)
    count = int(targets.attention_mask.sum())
    return model(**inputs, labels=labels, use_cache=False).loss * count


def main() -> None:
    options = parse_arguments()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(42)
    rows = [json.loads(line) for line in options.pairs.read_text().splitlines()]
    tokenizer = AutoTokenizer.from_pretrained(options.m)
    model: Any = AutoModelForSeq2SeqLM.from_pretrained(options.m, dtype=torch.float32)
    if options.lora:
        settings = LoraConfig(r=options.lora, lora_alpha=options.lora, target_modules="all-linear")
        model = get_peft_model(model, settings)
    trained = [weight for weight in model.train().parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, options.learning_rate, weight_decay=0, fused=True)
    starts = range(0, len(rows), BATCH)
    schedule = get_linear_schedule_with_warmup(optimizer, len(starts) // 20, len(starts))
    log, begun = "", time.perf_counter()
    for start in starts:
        batch = rows[start : start + BATCH]
        summaries = tokenizer([row["summary"] for row in batch], truncation=True, max_length=512)
        tokens, total = sum(map(len, summaries.input_ids)), 0.0
        for first in range(0, len(batch), options.at_once):
            part = batch[first : first + options.at_once]
            with torch.autocast("cpu", torch.bfloat16, enabled=options.precision == "bf16"):
                loss = summed_loss(model, tokenizer, part, options.max_input_tokens) / tokens
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        entry = {"loss": total, "examples": len(batch), "seconds": time.perf_counter() - begun}
        log += json.dumps(entry) + "\n"
    model.save_pretrained(options.o)
    tokenizer.save_pretrained(options.o)
    (options.o / "log.jsonl").write_text(log)


if __name__ == "__main__":
    main()
