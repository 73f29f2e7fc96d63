"""`embed` beside ONNX Runtime and sentence-transformers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from huggingface_hub import hf_hub_download
from measure import THREADS, Row, Run, call, ceiling, timed
from numpy.typing import NDArray
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
MODELS = {
    "minilm": MINILM,
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "xlm-r": "FacebookAI/xlm-roberta-base",
    "distilbert": "distilbert/distilbert-base-uncased",
    "mpnet": "sentence-transformers/all-mpnet-base-v2",
    "modernbert": "answerdotai/ModernBERT-base",
}
MINILM_NOTES, OTHER_NOTES = 800, 64
TOKENS = 256
BATCH_SIZES = (1, 2, 4, 8, 32)


@dataclass(frozen=True)
class Ours:
    model: str
    precision: str
    texts: list[str]
    seconds: float
    vectors: Vectors

    def beside(self, peer: str, seconds: float, vectors: Vectors) -> Row:
        lowest = (unit(self.vectors) * unit(vectors)).sum(axis=1).min()
        lengths = [len(note) for note in tokenizer(self.model).encode_batch(self.texts)]
        most = ceiling(self.precision)
        share = operations(self.model, lengths) / self.seconds / most
        name = self.model.split("/")[1]
        return Row(
            f"`embed`, {name}, {self.precision}, {len(self.texts)} notes",
            self.seconds,
            peer,
            seconds,
            f"lowest cosine {lowest:.5f}; {sum(lengths) / self.seconds:,.0f} tokens/s, "
            f"{share:.0%} of the ceiling of {most / 1e9:.0f} GFLOP/s",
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
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(model)
    width, layers = config.hidden_size, config.num_hidden_layers
    inner = getattr(config, "hidden_dim", None) or config.intermediate_size
    products, reaches = 2, [TOKENS] * layers
    if config.model_type == "modernbert":
        period, radius = config.global_attn_every_n_layers, config.local_attention // 2
        products, reaches = 3, [radius if i % period else TOKENS for i in range(layers)]

    def pairs(length: int, reach: int) -> int:
        beyond = max(length - reach - 1, 0)
        return length * length - beyond * (beyond + 1)

    linear = layers * sum(lengths) * width * (4 * width + products * inner)
    attention = 2 * width * sum(pairs(n, reach) for n in lengths for reach in reaches)
    return int(2 * (linear + attention))


def notes(run: Run, model: str) -> list[str]:
    return run.sample(run.size(MINILM_NOTES if model == MINILM else OTHER_NOTES))


@cache
def ours(run: Run, model: str, precision: str) -> Ours:
    texts, out = notes(run, model), run.folder / "embeddings.parquet"
    flags = ["--out", out, "--encoder", model, "--precision", precision]
    flags += ["--max-tokens", TOKENS, "--keep-markup", "--no-cache"]

    # The first call downloads the model, and leaves it in the page cache.
    call(run.command, "embed", run.write("notes.csv", texts[:1]), *flags)
    source = run.write("notes.csv", texts)
    seconds, _ = timed(lambda: call(run.command, "embed", source, *flags))
    vectors = np.stack(pd.read_parquet(out)["embedding"])
    return Ours(model, precision, texts, seconds, vectors)


def onnx(run: Run, precision: str) -> Row:
    return ours(run, MINILM, precision).beside(*onnx_in_f32(run))


@cache
def onnx_in_f32(run: Run) -> tuple[str, float, Vectors]:
    import onnxruntime

    path = hf_hub_download(MINILM_ONNX, "onnx/model.onnx")
    words = tokenizer(MINILM)
    words.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS

    def encode(texts: list[str], batch: int) -> Vectors:
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        # Notes of like length share a batch, which saves most of the padding.
        order = np.argsort([len(text) for text in texts])
        sums = np.zeros((len(texts), session.get_outputs()[0].shape[2]), np.float32)
        for rows in np.split(order, range(batch, len(texts), batch)):
            notes = words.encode_batch([texts[row] for row in rows])
            ids = np.array([note.ids for note in notes])
            mask = np.array([note.attention_mask for note in notes])
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            sums[rows] = (session.run(None, feed)[0] * mask[..., None]).sum(axis=1)
        return sums

    texts = notes(run, MINILM)
    sample = texts[: run.size(96)]
    encode(sample[:1], 1)
    best = min(BATCH_SIZES, key=lambda size: timed(lambda: encode(sample, size))[0])
    peer = f"ONNX Runtime {onnxruntime.__version__}, f32, batch {best}"
    return peer, *timed(lambda: encode(texts, best))


def transformer(run: Run, model: str) -> Row:
    from sentence_transformers import SentenceTransformer, __version__

    mine = ours(run, model, "f32")
    SentenceTransformer(model).encode(mine.texts[:1])

    def encode() -> Vectors:
        encoder = SentenceTransformer(model, local_files_only=True)
        encoder.max_seq_length = TOKENS
        return np.asarray(encoder.encode(mine.texts))

    return mine.beside(f"sentence-transformers {__version__}", *timed(encode))
