"""Makes tests/fixtures/checkpoints: files as torch.save writes them, LoRA adapters as PEFT saves
them, and what those libraries make of each. It needs the packages of tools/bench/requirements.txt.
"""

import copy
import json
import os
import shutil
import warnings
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any
from unittest import mock

import peft
import torch
import transformers
from safetensors.torch import load_file, save_file

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "fixtures"
FOLDER = FIXTURES / "checkpoints"
PROMPT = "Heavy snow blocked the northern road."
TOKENS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}

# Each adapter's base model, and its LoraConfig.
ADAPTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "plain": ("t5", {"target_modules": ["q", "v"]}),
    "pickled": ("t5", {"target_modules": "all-linear", "use_rslora": True, "r": 3}),
    "patterns": (
        "bart",
        {
            "target_modules": ["q_proj", "v_proj", "fc1"],
            "rank_pattern": {"fc1": 4},
            "alpha_pattern": {"encoder_attn.v_proj": 1, r"^model\.encoder.*(q|v)_proj": 7, "c1": 9},
            "bias": "all",
        },
    ),
    "saved": ("bart", {"target_modules": ["k_proj"], "modules_to_save": ["lm_head", "fc2"]}),
    "tied_head": ("t5", {"target_modules": ["lm_head"]}),
    "stack_embeddings": ("t5", {"target_modules": ["embed_tokens"]}),
    "conv1d": ("gpt2", {"target_modules": ["c_attn", "c_proj", "c_fc"]}),
    "embeddings": ("llama", {"target_modules": ["embed_tokens", "o_proj"]}),
    "kept_tied": ("llama", {"target_modules": ["embed_tokens"], "ensure_weight_tying": True}),
    "more_tokens": ("llama", {"target_modules": ["up_proj"]}),
}


def save_views() -> None:
    """Tensors that share storages in every way, in each container, and their plain values."""
    grid = torch.arange(24, dtype=torch.float32).reshape(4, 6)
    half = (grid / 8).to(torch.float16)
    views = OrderedDict(
        whole=grid,
        tied=grid,
        transposed=grid.T,
        rows=grid[1:3],
        columns=grid[:, 2:5],
        stepped=grid[1::2, ::3],
        permuted=grid.reshape(2, 3, 4).permute(2, 0, 1),
        scalar=grid[2, 3],
        empty=grid[:0],
        parameter=torch.nn.Parameter(-grid),
        half=half.T[1:],
        brain=grid.to(torch.bfloat16)[2],
    )
    plain = {name: view.detach().float().contiguous().clone() for name, view in views.items()}
    folder = Path("views")
    folder.mkdir()
    save_file(plain, folder / "expected.safetensors")
    table = views | {"positions": torch.arange(5).expand(1, 5), "note": None}
    torch.save(table, folder / "zip.bin")
    torch.save(dict(table), folder / "protocol4.bin", pickle_protocol=4)
    torch.save(table, folder / "legacy.bin", _use_new_zipfile_serialization=False)
    torch.save({"wide": grid[0, :1].expand(1000, 1000)}, folder / "expanded.bin")
    torch.save(torch.nn.Linear(2, 2), folder / "module.bin")
    torch.save({"state_dict": {"whole": grid}, "epoch": 3}, folder / "training.bin")
    # Without a limit, every size and offset goes in a zip64 field, as it does past 4 GB.
    for name, method, limit in (
        ("zip64.bin", zipfile.ZIP_STORED, 0),
        ("deflated.bin", zipfile.ZIP_DEFLATED, 2**31),
    ):
        with (
            mock.patch("zipfile.ZIP64_LIMIT", limit),
            zipfile.ZipFile(folder / "zip.bin") as source,
            zipfile.ZipFile(folder / name, "w") as target,
        ):
            for member in source.infolist():
                target.writestr(zipfile.ZipInfo(member.filename), source.read(member), method)


def randomize(parameters: Any) -> None:
    with torch.no_grad():
        for weight in parameters:
            weight.normal_(1 if weight.dim() == 1 else 0, 0.4)


def make_bases(vocabulary: int) -> dict[str, Any]:
    shared = {"vocab_size": vocabulary, **TOKENS}
    stacks = {"layers": 1, "attention_heads": 2, "ffn_dim": 12}
    bart = {f"{stack}_{key}": n for stack in ("encoder", "decoder") for key, n in stacks.items()}
    t5 = {"d_model": 8, "d_kv": 4, "num_heads": 2, "d_ff": 12, "num_layers": 1}
    llama = {"hidden_size": 8, "intermediate_size": 12, "num_attention_heads": 2}
    configs: dict[str, Any] = {
        "t5": transformers.T5Config(decoder_start_token_id=1, **t5, **shared),
        "bart": transformers.BartConfig(d_model=8, max_position_embeddings=64, **bart, **shared),
        "gpt2": transformers.GPT2Config(n_embd=8, n_head=2, n_layer=1, n_positions=64, **shared),
        "llama": transformers.LlamaConfig(
            num_hidden_layers=1, tie_word_embeddings=True, **llama, **shared
        ),
    }
    models = {}
    for name, config in configs.items():
        model = models[name] = class_of(name).from_config(config).eval()
        randomize(model.parameters())
        model.save_pretrained(name)
    # The published GPT-2 was saved without its head, so its names lack a prefix.
    stored = load_file("gpt2/model.safetensors")
    bare = {name.removeprefix("transformer."): tensor for name, tensor in stored.items()}
    save_file(bare, "gpt2/model.safetensors", {"format": "pt"})
    return models


def class_of(base: str) -> Any:
    if base in ("t5", "bart"):
        return transformers.AutoModelForSeq2SeqLM
    return transformers.AutoModelForCausalLM


def pickle_bases(models: dict[str, Any]) -> None:
    """BART as one archive and T5 as shards in the older layout, with every tied name."""
    for name in ("bart", "t5"):
        Path(name, "model.safetensors").unlink()
    torch.save(models["bart"].state_dict(), "bart/pytorch_model.bin")
    tensors = models["t5"].state_dict()
    shards = {name: f"pytorch_model-{1 + ('Attention' in name)}-of-2.bin" for name in tensors}
    for shard in sorted(set(shards.values())):
        part = {name: tensor for name, tensor in tensors.items() if shards[name] == shard}
        torch.save(part, Path("t5", shard), _use_new_zipfile_serialization=False)
    index = {"metadata": {}, "weight_map": shards}
    Path("t5/pytorch_model.bin.index.json").write_text(json.dumps(index))


def written_by(model: Any, tokenizer: Any) -> dict[str, Any]:
    inputs = tokenizer(PROMPT, return_tensors="pt")
    output = model.eval().generate(
        **inputs,
        max_new_tokens=8,
        no_repeat_ngram_size=2,
        output_scores=True,
        return_dict_in_generate=True,
    )
    steps = model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
    ids = output.sequences[0, -steps.shape[1] :].tolist()
    return {"ids": ids, "score": round(steps.sum().item(), 5)}


def make_adapter(name: str, tokenizer: Any) -> dict[str, Any]:
    base, options = ADAPTERS[name]
    model = class_of(base).from_pretrained(base)
    if name == "more_tokens":
        model.resize_token_embeddings(model.config.vocab_size + 40, mean_resizing=False)
        randomize([model.get_input_embeddings().weight])
    before = copy.deepcopy(model.state_dict())
    adapted = peft.get_peft_model(model, peft.LoraConfig(**({"r": 2, "lora_alpha": 3} | options)))
    randomize(weight for weight in adapted.parameters() if weight.requires_grad)
    folder = Path("adapters", name)
    adapted.save_pretrained(str(folder), safe_serialization=name != "pickled")
    (folder / "README.md").unlink()

    expected = written_by(adapted, tokenizer)
    merged = adapted.merge_and_unload()
    after_merging = written_by(merged, tokenizer)
    # A merge into a tied matrix also changes its twins, which the trained model did not.
    if abs(after_merging["score"] - expected["score"]) < 1e-3:
        changed = {
            key: tensor.clone()
            for key, tensor in merged.state_dict().items()
            if not torch.equal(tensor, before[key])
        }
        save_file(changed, folder / "merged.safetensors")
    else:
        assert name in ("tied_head", "stack_embeddings", "embeddings", "kept_tied"), name
    return {"model": str(folder), "base": base, **expected}


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    warnings.simplefilter("ignore")
    torch.manual_seed(5)
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "tokenizer").mkdir(parents=True)
    os.chdir(FOLDER)  # An adapter records its base model's path as given.
    for file in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(FIXTURES / "tokenizers" / "bart" / file, "tokenizer")
    tokenizer = transformers.AutoTokenizer.from_pretrained("tokenizer")
    save_views()
    models = make_bases(len(tokenizer))
    cases = [
        {"model": name, "base": name, **written_by(models[name], tokenizer)} for name in models
    ]
    cases += [make_adapter(name, tokenizer) for name in ADAPTERS]
    pickle_bases(models)
    lines = [json.dumps({"prompt": PROMPT} | case) + "\n" for case in cases]
    Path("generations.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
