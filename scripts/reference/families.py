"""Make a tiny checkpoint of each further family, and its reference vectors, in crates/torch/tests/fixtures.

It needs what encoders.py needs. Every vector comes from sentence-transformers' own stages. Only the cutting of long
texts into windows is done here.
"""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

import encoders
import torch
import transformers
from encoders import FIXTURES, vocabulary
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from tokenizers import ByteLevelBPETokenizer, normalizers, processors

# RoBERTa and MPNet give a padding token no position.
TEXTS = [*encoders.TEXTS, "Fever <pad> cough </s>  <mask>\n\n   and <s> rash 👩‍⚕️ "]
SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
SHAPE = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 3}


def embed(model: Any, text: str, prefix: str = "") -> tuple[int, torch.Tensor]:
    """A text's length in tokens, and its vector. If it fits one window, that is checked against `encode`."""
    first, *ids, last = model.tokenizer(prefix + text)["input_ids"]
    opening = model.tokenizer(prefix.rstrip())["input_ids"][1:-1]
    assert ids[: len(opening)] == opening
    own, step = ids[len(opening) :], model.max_seq_length - len(opening) - 2
    starts = range(0, max(len(own), 1), step)
    windows = [[first, *opening, *own[at : at + step], last] for at in starts]
    stages = [stage for stage in model if not isinstance(stage, modules.Normalize)]

    def weighted(window: list[int]) -> torch.Tensor:
        features = model.preprocess([""], prompt=prefix)
        features.pop("token_type_ids", None)
        features["input_ids"] = torch.tensor([window])
        features["attention_mask"] = torch.ones_like(features["input_ids"])
        for stage in stages:
            features = stage(features)
        return len(window) * features["sentence_embedding"][0]

    vector = torch.stack([weighted(w) for w in windows]).sum(0) / sum(map(len, windows))
    if len(stages) < len(model):
        vector /= vector.norm()
    if len(windows) == 1:
        theirs = model.encode(text, prompt=prefix, convert_to_tensor=True)
        torch.testing.assert_close(theirs, vector, atol=1e-4, rtol=0)
    return len(ids) + 2, vector


def load(name: str | Path) -> Any:
    in_f32 = {"dtype": torch.float32}
    return SentenceTransformer(str(name), device="cpu", model_kwargs=in_f32).eval()


def case(model: Any, prefix: str = "") -> dict[str, Any]:
    tokens, vectors = zip(*(embed(model, text, prefix) for text in TEXTS))
    rounded = [[round(x, 6) for x in vector.tolist()] for vector in vectors]
    return {"tokens": tokens, "vectors": rounded}


def byte_pairs() -> Any:
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(TEXTS, 330, 2, False, SPECIALS)
    return tokenizer


def roberta_tokenizer() -> Any:
    model = json.loads(byte_pairs().to_str())["model"]
    merges = [tuple(pair) for pair in model["merges"]]
    mask = transformers.AddedToken("<mask>", lstrip=True, special=True)
    return transformers.RobertaTokenizer(model["vocab"], merges, mask_token=mask)


def modern_tokenizer() -> Any:
    tokenizer = byte_pairs()
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer._tokenizer, pad_token="<pad>"
    )


def sentence_pieces() -> Any:
    words = [
        f"▁{word}" for word in ["no", "fever", "cough", "the", "and", "was", "Day"]
    ]
    entries = [*SPECIALS, *words, "▁", *sorted(set("".join(TEXTS)) - set(" \0🙂"))]
    return transformers.XLMRobertaTokenizer([(entry, -5.0) for entry in entries])


def word_pieces(tokenizer_class: Any, specials: list[str]) -> Any:
    entries = specials + vocabulary(cased=False)
    return tokenizer_class({entry: index for index, entry in enumerate(entries)})


def save(name: str, family: str, tokenizer: Any, window: int, **fields: Any) -> Path:
    """A model with a task head, in which every weight matters."""
    fields |= {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    unused = 2 if family in ("roberta", "xlm-roberta", "mpnet") else 0
    config = transformers.AutoConfig.for_model(
        family, max_position_embeddings=window + unused, **SHAPE | fields
    )
    model = transformers.AutoModelForMaskedLM.from_config(config)
    for weight, parameter in model.named_parameters():
        is_gain = weight.lower().endswith("norm.weight")
        parameter.normal_(1.0 if is_gain else 0.0, 0.3)
    folder = FIXTURES / name
    shutil.rmtree(folder, ignore_errors=True)
    model.half().save_pretrained(folder)
    tokenizer.model_max_length = window
    tokenizer.save_pretrained(folder)
    return folder


def plain_cases() -> dict[str, Any]:
    inner = {"intermediate_size": 40}
    modern: dict[str, Any] = inner | {"local_attention": 12, "num_hidden_layers": 4}
    modern |= dict.fromkeys(
        f"{token}_token_id" for token in ["bos", "eos", "cls", "sep"]
    )
    biased = modern | dict.fromkeys(["norm_bias", "attention_bias", "mlp_bias"], True)
    biased |= {"global_attn_every_n_layers": 2, "local_rope_theta": 50.0}
    distil = word_pieces(transformers.DistilBertTokenizer, [])
    mpnet = word_pieces(transformers.MPNetTokenizer, SPECIALS)
    folders = [
        save("roberta", "roberta", roberta_tokenizer(), 48, type_vocab_size=1, **inner),
        save("xlm-roberta", "xlm-roberta", sentence_pieces(), 48, **inner),
        save("distilbert", "distilbert", distil, 48, hidden_dim=40),
        # Long enough for every bucket of distances.
        save("mpnet", "mpnet", mpnet, 150, **inner),
        save("modernbert", "modernbert", modern_tokenizer(), 700, **modern),
        save("modernbert-biased", "modernbert", modern_tokenizer(), 48, **biased),
    ]
    cases = {folder.name: case(load(folder)) for folder in folders}
    for name in ["xlm-roberta", "distilbert"]:
        cases[f"{name}, prefix"] = case(load(FIXTURES / name), "the fever: ")
    spaced = load(FIXTURES / "roberta")
    spaced.tokenizer.backend_tokenizer.pre_tokenizer.add_prefix_space = True
    return cases | {"roberta, add_prefix_space": case(spaced)}


def staged_cases() -> dict[str, Any]:
    """The tiny RoBERTa in shards, with two Dense stages and a prompt of its own."""
    folder, prompt = FIXTURES / "staged", "the notes: "
    shutil.rmtree(folder, ignore_errors=True)
    stages = [
        modules.Transformer(str(FIXTURES / "roberta"), max_seq_length=30),
        modules.Pooling(24),
        modules.Dense(24, 10),
        modules.Dense(10, 6, bias=False, activation_function=None),
        modules.Normalize(),
    ]
    model = SentenceTransformer(
        modules=stages, prompts={"note": prompt}, default_prompt_name="note"
    )
    model.save(str(folder), create_model_card=False)
    (folder / "model.safetensors").unlink()
    with tempfile.TemporaryDirectory() as shards:
        stages[0].auto_model.half().save_pretrained(shards, max_shard_size="20KB")
        shutil.copytree(shards, folder, dirs_exist_ok=True)

    model = load(folder)
    cases = {"staged": case(model, prompt), "staged, no prompt": case(model)}
    model[1].include_prompt = False
    return cases | {"staged, prompt not pooled": case(model, prompt)}


def main() -> None:
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    libraries = ["torch", "transformers", "sentence-transformers"]
    reference = {
        "made_with": {library: version(library) for library in libraries},
        "texts": TEXTS,
        "cases": plain_cases() | staged_cases(),
    }
    text = json.dumps(reference, separators=(",", ":"))
    (FIXTURES / "families.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
