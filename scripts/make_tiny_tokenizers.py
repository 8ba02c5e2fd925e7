"""Makes tests/fixtures/tokenizers: a tiny T5 and a tiny BART tokenizer, and what transformers
gives for a few texts with each. It needs the packages of tools/bench/requirements.txt."""

import contextlib
import io
import json
import random
import shutil
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
from tokenizers import ByteLevelBPETokenizer
from transformers import AddedToken, AutoTokenizer

FIXTURES = Path(__file__).resolve().parents[1] / "tests" / "fixtures" / "tokenizers"

CORPUS = """\
summarize: The harbour council voted on Tuesday to rebuild the old ferry pier before winter.
Engineers said that the timber had rotted, and that the work would cost about 4.7 million pounds.
"We can't wait another year," the mayor told reporters. "It's the only link to the island."
Fishermen, who use the pier every morning, asked whether they'd be paid for the weeks they lose.
A report from 2019 found 38 cracks; a second one, in 2025, counted 164 (most of them below water).
translate English to German: Good morning! The quick brown fox jumps over the lazy dog.
Guten Morgen! Die Fähre fährt über den Fluss, und das Café öffnet um sechs Uhr.
Researchers at the university have shown that bees remember flowers for several days.
The study followed 500 insects through three summers and was published in a science journal.
Prices rose by 6% in March - faster than expected - while wages & pensions stayed the same.
Why did the school close? Heavy snow blocked the northern road, and the buses never arrived.
Police thanked Quentin, Xavier, Yvonne and Zoe, who've rescued a young seal near the lighthouse.
Kate Jones of Oxford, Irene Nash of London and Victor Brown of Bristol will share the $900 prize.
Children and their teachers are planting trees along the river, which floods and/or freezes.
The government announced a national inquiry after hospitals reported longer waiting times.
Doctors described the situation as serious, although ministers promised additional funding.
A spokesman for the company confirmed that production would move to another factory in August.
Workers will receive training, and nobody should lose their job, according to the statement.
Thousands of supporters travelled to the final match, which the visitors won without difficulty.
Museum staff discovered letters, paintings and photographs hidden behind a kitchen wall.
""".splitlines()

# A few rules of each shape stand in for NFKC, whose table alone is 230 KB.
RULES = {
    "\t": " ",
    "\n": " ",
    "\r": " ",
    "\u00a0": " ",
    "\u200b": " ",
    "\x07": "",
    "ﬁ": "fi",
    "…": "...",
    "²": "2",
    "Ａ": "A",
    "＜": "<",
    "e\u0301": "é",
    "a\u0308": "ä",
    "e\u0323\u0302": "ệ",
    "\u1100\u1161": "가",
}

TEXTS = [
    "",
    " ",
    *CORPUS[:4],
    "  Two  spaces,\ttabs\r\nand lines \n\n end  ",
    "It's they'RE we've I'll he'd 'tis ''s 12ab3 ²½ x\u00a0\u00a0y\u2003z\x85.",
    "Cafe\u0301 Fa\u0308hre Vie\u0323\u0302t \u1100\u1161 ²\u0301 "
    "Ａ\u0301\u0301 ﬁsh… be\x07ll\x00.",
    "東京 と 😀👨\u200d👩\u200d👧 are unknown",
    "\u2581marked\u2581\u2581words \u2581",
    "a</s>b </s> <s> <pad><unk> <extra_id_0> <extra_id_3>x <mask> y ＜/s> </s",
    "the " + "e" * 300 + "rere" * 20,
    "A  [pier]  b [pier]c seal seals _seal seal. Cafe\u0301 ＡＡ ﬁn",
]

ADDED = [
    AddedToken("[pier]", lstrip=True, rstrip=True, normalized=False),
    AddedToken("seal", single_word=True),
    AddedToken("AA", normalized=True),
]


def write_json(path: Path, value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def train_t5(folder: Path) -> None:
    def codes(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    model = io.BytesIO()
    # The model records the path of its rules, so that path is relative.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        rules = "".join(f"{codes(old)}\t{codes(new)}\n" for old, new in RULES.items())
        Path("rules.tsv").write_text(rules, encoding="ascii")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(CORPUS + [line[1:] for line in CORPUS]),
            model_writer=model,
            normalization_rule_tsv="rules.tsv",
            vocab_size=296,
            character_coverage=1.0,
            pad_id=0,
            eos_id=1,
            unk_id=2,
            bos_id=-1,
            minloglevel=2,
        )
    (folder / "spiece.model").write_bytes(model.getvalue())
    settings = {"tokenizer_class": "T5Tokenizer", "extra_ids": 4, "model_max_length": 512}
    write_json(folder / "tokenizer_config.json", settings)


def train_bart(folder: Path) -> None:
    model = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    model.train_from_iterator(CORPUS, vocab_size=383, special_tokens=special, show_progress=False)
    model.save_model(str(folder))
    write_json(
        folder / "vocab.json", json.loads(model.to_str())["model"]["vocab"] | {"<mask>": 383}
    )
    mask = {"__type": "AddedToken", "content": "<mask>", "lstrip": True, "normalized": False}
    settings = {"tokenizer_class": "BartTokenizer", "mask_token": mask, "model_max_length": 1024}
    write_json(folder / "tokenizer_config.json", settings)


def expectations(tokenizer: Any) -> dict[str, Any]:
    def decode(ids: list[int]) -> dict[str, Any]:
        text = tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return {"ids": ids, "decoded": text}

    draw = random.Random(1)
    return {
        "encoded": [{"text": text} | decode(tokenizer.encode(text)) for text in TEXTS],
        "drawn": [decode(draw.choices(range(len(tokenizer) + 9), k=12)) for _ in range(12)],
        "cut_to_8": tokenizer.encode(CORPUS[0], truncation=True, max_length=8),
    }


def main() -> None:
    for name, train in (("t5", train_t5), ("bart", train_bart)):
        folder = FIXTURES / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        train(folder)
        tokenizer = AutoTokenizer.from_pretrained(folder)
        write_json(folder / "tokenizer.json", json.loads(tokenizer.backend_tokenizer.to_str()))
        expected = expectations(tokenizer)
        assert expected == expectations(AutoTokenizer.from_pretrained(folder))

        # The same vocabulary after a user has added tokens to it.
        tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
        tokenizer.add_tokens(ADDED)
        added = {key: token.__getstate__() for key, token in tokenizer.added_tokens_decoder.items()}
        settings = {"added_tokens_decoder": added, "add_prefix_space": True}
        expected["changed"] = {"settings": settings} | expectations(tokenizer)
        write_json(FIXTURES / f"{name}_expected.json", expected)


if __name__ == "__main__":
    main()
