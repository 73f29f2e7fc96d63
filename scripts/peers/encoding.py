"""`embed` beside ONNX Runtime and sentence-transformers."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from huggingface_hub import hf_hub_download
from measure import THREADS, Row, Run, call, ceiling, has_bf16, timed
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"
NOTES = {MINILM: 800, BERT: 96}
TOKENS = 256
BATCH_SIZES = (1, 2, 4, 8, 32)


@dataclass(frozen=True)
class Ours:
    model: str
    texts: list[str]
    seconds: float
    vectors: Vectors

    def beside(self, peer: str, seconds: float, vectors: Vectors) -> Row:
        lowest = (unit(self.vectors) * unit(vectors)).sum(axis=1).min()
        lengths = [len(note) for note in tokenizer(self.model).encode_batch(self.texts)]
        share = operations(self.model, lengths) / self.seconds / ceiling()
        precision = "bf16" if has_bf16() else "f32"
        return Row(
            f"`embed`, {self.model.split('/')[1]}, {len(self.texts)} notes",
            self.seconds,
            peer,
            seconds,
            f"lowest cosine {lowest:.5f}; {sum(lengths) / self.seconds:,.0f} tokens/s, "
            f"{share:.0%} of the {precision} ceiling of {ceiling() / 1e9:.0f} GFLOP/s",
        )


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def tokenizer(model: str) -> Tokenizer:
    loaded = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    loaded.no_padding()
    loaded.enable_truncation(TOKENS)
    return loaded


def operations(model: str, lengths: list[int]) -> int:
    """The FLOPs of the linear layers and of attention, with no padding."""
    config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
    width, inner = config["hidden_size"], config["intermediate_size"]
    linear = 4 * width * width + 2 * width * inner
    layer = sum(2 * length * (linear + 2 * length * width) for length in lengths)
    return int(config["num_hidden_layers"] * layer)


@cache
def ours(run: Run, model: str) -> Ours:
    table = pd.read_csv(run.notes, dtype=str).rename(columns=str.lower)
    if "text" not in table:
        raise SystemExit(f"compare: {run.notes} has no column `text`")
    notes = table["text"].dropna().drop_duplicates()
    notes = notes.sample(min(len(notes), run.size(NOTES[model])), random_state=0)
    source, out = run.folder / "notes.csv", run.folder / "embeddings.parquet"
    flags = ["--out", out, "--encoder", model, "--max-tokens", TOKENS, "--no-cache"]

    # The first call downloads the model, and leaves it in the page cache.
    notes.head(1).to_csv(source, index=False)
    call(run.command, "embed", source, *flags)
    notes.to_csv(source, index=False)
    seconds, _ = timed(lambda: call(run.command, "embed", source, *flags))
    vectors = np.stack(pd.read_parquet(out)["embedding"])
    return Ours(model, notes.tolist(), seconds, vectors)


def onnx(run: Run) -> Row:
    import onnxruntime

    mine = ours(run, MINILM)
    path = hf_hub_download(MINILM_ONNX, "onnx/model.onnx")
    words = tokenizer(MINILM)
    words.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS

    def encode(texts: list[str], batch: int) -> Vectors:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        # Notes of like length share a batch, which saves most of the padding.
        order = np.argsort([len(text) for text in texts])
        sums = np.zeros((len(texts), mine.vectors.shape[1]), np.float32)
        for rows in np.split(order, range(batch, len(texts), batch)):
            notes = words.encode_batch([texts[row] for row in rows])
            ids = np.array([note.ids for note in notes])
            mask = np.array([note.attention_mask for note in notes])
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            sums[rows] = (session.run(None, feed)[0] * mask[..., None]).sum(axis=1)
        return sums

    sample = mine.texts[: run.size(96)]
    encode(sample[:1], 1)
    best = min(BATCH_SIZES, key=lambda size: timed(lambda: encode(sample, size))[0])
    peer = f"ONNX Runtime {onnxruntime.__version__}, f32, batch {best}"
    return mine.beside(peer, *timed(lambda: encode(mine.texts, best)))


def transformer(run: Run, model: str) -> Row:
    from sentence_transformers import SentenceTransformer, __version__

    mine = ours(run, model)
    SentenceTransformer(model).encode(mine.texts[:1])

    def encode() -> Vectors:
        encoder = SentenceTransformer(model, local_files_only=True)
        encoder.max_seq_length = TOKENS
        return np.asarray(encoder.encode(mine.texts))

    return mine.beside(f"sentence-transformers {__version__}", *timed(encode))
