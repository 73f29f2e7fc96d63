"""Make the tiny checkpoints and the reference vectors in crates/torch/tests/fixtures.

    python3 -m venv /tmp/reference
    /tmp/reference/bin/pip install torch transformers sentence-transformers
    /tmp/reference/bin/python scripts/reference/encoders.py

Every vector comes from Hugging Face's own model code. Only the cutting of long texts into windows is done here, since
those libraries truncate. The texts are invented.
"""

import json
import shutil
import string
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from transformers import (
    AutoModel,
    AutoTokenizer,
    BertConfig,
    BertModel,
    BertTokenizer,
    MegatronBertConfig,
    MegatronBertForMaskedLM,
)

FIXTURES = Path(__file__).resolve().parents[2] / "crates/torch/tests/fixtures"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"

COURSE = [
    "Admitted with two days of fever, rigors and a cough that brought up green sputum.",
    "The chest film showed a right lower lobe opacity, and ceftriaxone was started.",
    "Overnight her pressure fell to 82/50 and she needed three litres of saline.",
    "Creatinine peaked at 2.4 and came down once the lisinopril was held.",
    "She slipped on the way to the bathroom; a scan of the head found no bleed.",
    "Physical therapy advised a walker and a short stay in rehabilitation.",
    "Her daughter will bring her to the clinic, where the film is to be repeated.",
]
DAYS = [f"Day {day + 1}: {COURSE[day // 5]}" for day in range(35)]
TEXTS = [
    "No fever.",
    "No cough.",
    "",
    " \t\r\n",
    "Temp 39.2 °C, naïve to β-blockers. Ménière's; 5 µg. 患者发热 🙂 e\u0301 a\x00b\u200bc",
    "Fever [SEP] cough [PAD] [PAD] and [CLS] [MASK] [sep]",
    "PATIENT was Seen in the ED with Fever",
    "x" * 150,
    # Over the 128 tokens of MiniLM's tokenizer.json, within its 256.
    " ".join(DAYS[:9]),
    "\n".join(DAYS),  # Three windows of MiniLM, and over its 512 positions.
]


def load(name: str | Path, **config: Any) -> Any:
    return AutoModel.from_pretrained(name, dtype=torch.float32, **config).eval()


def pool(model: Any, ids: list[int], pooling: str) -> torch.Tensor:
    states = model(input_ids=torch.tensor([ids])).last_hidden_state[0]
    return {"mean": states.mean(0), "cls": states[0], "max": states.amax(0)}[pooling]


def embed(
    model: Any,
    tokenizer: Any,
    window: int,
    *,
    max_tokens: int | None = None,
    pooling: str = "mean",
    normalize: bool = False,
) -> dict[str, Any]:
    """Each text's vector, and its length in tokens with [CLS] and [SEP]."""
    vectors, lengths = [], []
    for text in TEXTS:
        lengths.append(len(tokenizer(text)["input_ids"]))
        cut = tokenizer(text, truncation=max_tokens is not None, max_length=max_tokens)
        first, *ids, last = cut["input_ids"]
        starts = range(0, max(len(ids), 1), window - 2)
        windows = [[first, *ids[at : at + window - 2], last] for at in starts]
        vector = torch.stack([len(w) * pool(model, w, pooling) for w in windows]).sum(0)
        vector /= sum(map(len, windows))
        if normalize:
            vector /= vector.norm()
        vectors.append([round(x, 6) for x in vector.tolist()])
    return {"tokens": lengths, "vectors": vectors}


def check_against_library(name: str | Path, case: dict[str, Any]) -> None:
    """A text that fits one window must get what sentence-transformers gives it."""
    model = SentenceTransformer(str(name), device="cpu")
    for text, tokens, vector in zip(TEXTS, case["tokens"], case["vectors"]):
        if tokens <= model.max_seq_length:
            theirs = model.encode(text, convert_to_tensor=True)
            torch.testing.assert_close(theirs, torch.tensor(vector), atol=1e-5, rtol=0)


def vocabulary(*, cased: bool) -> list[str]:
    """The special tokens do not have their usual ids, and [PAD] is not 0."""
    letters = string.ascii_letters + "éï" if cased else string.ascii_lowercase
    characters = [*letters, *string.digits]
    words = ["no", "fever", "cough", "the", "and", "was", "with", "day", "##ed", "患"]
    capitalised = ["No", "Fever", "Day", "ED"] if cased else []
    specials = ["[UNK]", "[MASK]", "[CLS]", "[SEP]", "[PAD]"]
    pieces = [f"##{character}" for character in characters]
    return [*specials, *characters, *pieces, *".,:;/-[]", *words, *capitalised]


def tiny(model_class: Any, config_class: Any, entries: list[str]) -> Any:
    """A model in which every weight matters, and which half precision holds exactly."""
    config = config_class(
        vocab_size=len(entries) + 5,  # GatorTron too has spare rows.
        hidden_size=24,
        num_hidden_layers=2,
        num_attention_heads=3,
        intermediate_size=40,
        max_position_embeddings=48,
        pad_token_id=entries.index("[PAD]"),
    )
    model = model_class(config)
    for name, parameter in model.named_parameters():
        is_gain = name.endswith(("LayerNorm.weight", "ln.weight"))
        parameter.normal_(1.0 if is_gain else 0.0, 0.3)
    return model.half().float().eval()


def word_piece(entries: list[str], *, lowercase: bool) -> Any:
    ids = {entry: index for index, entry in enumerate(entries)}
    return BertTokenizer(vocab=ids, do_lower_case=lowercase)


def megatron_cases() -> dict[str, Any]:
    entries = vocabulary(cased=True)
    with_head = tiny(MegatronBertForMaskedLM, MegatronBertConfig, entries)
    modern, old = FIXTURES / "megatron", FIXTURES / "megatron-bin"
    with_head.bert.save_pretrained(modern)
    word_piece(entries, lowercase=False).save_pretrained(modern)

    # The same model as GatorTron is said to come: half precision, a `bert.` prefix, a task head, a bare vocabulary.
    with_head.config.save_pretrained(old)
    tensors = with_head.half().state_dict()
    tensors["bert.embeddings.position_ids"] = torch.arange(48).unsqueeze(0)
    torch.save(tensors, old / "pytorch_model.bin")
    (old / "vocab.txt").write_text("".join(f"{entry}\n" for entry in entries), "utf-8")

    model, tokenizer = load(modern), AutoTokenizer.from_pretrained(modern)
    cases = {
        "megatron": embed(model, tokenizer, 48),
        "megatron, max_tokens 12": embed(model, tokenizer, 12, max_tokens=12),
        "megatron, max_tokens 100": embed(model, tokenizer, 48, max_tokens=100),
        "megatron, lowercase": embed(load(old), BertTokenizer.from_pretrained(old), 48),
    }
    kept = BertTokenizer.from_pretrained(old, do_lower_case=False)
    assert embed(load(old), kept, 48) == cases["megatron"]
    kept.add_tokens(["rigors", "Temp"])
    cases["megatron, added tokens"] = embed(model, kept, 48)
    for name in ["gelu_new", "relu"]:
        cases[f"megatron, {name}"] = embed(load(modern, hidden_act=name), tokenizer, 48)
    return cases


def sentence_cases() -> dict[str, Any]:
    """A BERT in the layout that sentence-transformers writes today. MiniLM has the older one."""
    entries = vocabulary(cased=False)
    model, folder = tiny(BertModel, BertConfig, entries), FIXTURES / "sentence"
    tokenizer = word_piece(entries, lowercase=True)
    with tempfile.TemporaryDirectory() as plain:
        model.save_pretrained(plain)
        tokenizer.save_pretrained(plain)
        stages = [
            modules.Transformer(plain, max_seq_length=20),
            modules.Pooling(24, pooling_mode="cls"),
            modules.Normalize(),
        ]
        SentenceTransformer(modules=stages).save(str(folder), create_model_card=False)
    cases = {
        f"sentence, {mode}": embed(model, tokenizer, 20, pooling=mode, normalize=True)
        for mode in ["cls", "max", "mean"]
    }
    check_against_library(folder, cases["sentence, cls"])
    return cases | {"bert": embed(model, tokenizer, 48)}


def minilm_cases() -> dict[str, Any]:
    model, tokenizer = load(MINILM), AutoTokenizer.from_pretrained(MINILM)
    whole = embed(model, tokenizer, 256, normalize=True)
    check_against_library(MINILM, whole)
    cut = embed(model, tokenizer, 512, max_tokens=512, normalize=True)
    return {"minilm": whole, "minilm, max_tokens 512": cut}


def main() -> None:
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    for folder in ["megatron", "megatron-bin", "sentence"]:
        shutil.rmtree(FIXTURES / folder, ignore_errors=True)
    libraries = ["torch", "transformers", "sentence-transformers"]
    reference = {
        "made_with": {library: version(library) for library in libraries},
        "texts": TEXTS,
        "cases": megatron_cases() | sentence_cases() | minilm_cases(),
    }
    text = json.dumps(reference, separators=(",", ":"))
    (FIXTURES / "reference.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
