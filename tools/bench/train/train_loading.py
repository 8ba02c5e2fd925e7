"""Trains each tiny checkpoint, whole and with an adapter, and a new model. transformers and PEFT
must load each result with nothing missing, and write what `pith generate` writes. Models named as
arguments take the place of the tiny ones."""

import sys
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers
from common import ROOT, parse_records, pith
from peft import PeftModel
from train_common import pairs_file, read_pairs, train_pith
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
)

PROMPT = "summarize: Heavy snow blocked the northern road, and the buses never arrived."


def load(name: str | Path) -> tuple[Any, set[str]]:
    """The model, and the tensors that its checkpoint lacks."""
    is_pair = AutoConfig.from_pretrained(name).is_encoder_decoder
    loader: Any = AutoModelForSeq2SeqLM if is_pair else AutoModelForCausalLM
    model, info = loader.from_pretrained(name, dtype=torch.float32, output_loading_info=True)
    # PEGASUS's positions come from a formula.
    return model, {key for key in info["missing_keys"] if "embed_positions" not in key}


def agrees(folder: Path, base: str | None) -> bool:
    model, missing = load(base or folder)
    if base:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", ".*missing")  # PEFT only warns of missing tensors.
            model = PeftModel.from_pretrained(model, folder)
    ids = AutoTokenizer.from_pretrained(base or folder)(PROMPT, return_tensors="pt").input_ids
    settings = GenerationConfig.from_pretrained(folder)
    output = model.generate(
        input_ids=ids, attention_mask=torch.ones_like(ids), generation_config=settings
    )
    theirs = output[0, 1 if model.config.is_encoder_decoder else ids.shape[1] :].tolist()
    record = parse_records(pith(["generate", "-q", "-m", folder], [{"text": PROMPT}]))[0]
    return not missing and theirs == record["pith"]["token_ids"]


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    rows = read_pairs("dev_gigaword")[:40]
    pairs = pairs_file("loading", [row | {"summary": "the road is closed"} for row in rows])
    tiny = sorted(str(path) for path in (ROOT / "tests/fixtures/models").iterdir() if path.is_dir())
    starts = [
        ["-m", name, *more] for name in sys.argv[1:] or tiny for more in ([], ["--lora", "4"])
    ]
    failures = 0
    for start in [*starts, ["--new", "tiny"]]:
        run = train_pith("loading", pairs, *start, "--steps", "3", "--learning-rate", "0.002")
        same = agrees(run.folder, start[1] if "--lora" in start else None)
        print("same" if same else "DIFFERENT", Path(start[1]).name, *start[2:], flush=True)
        failures += not same
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
