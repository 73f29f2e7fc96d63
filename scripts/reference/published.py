"""Hold the command's vectors to those of sentence-transformers, for a published model of each family.

    python scripts/reference/published.py target/full/quick/noteshift [MODEL...]

It needs what encoders.py needs, and pyarrow. It downloads 4 GB of models, and fails if a cosine in f32 is below 0.9999.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import torch
from families import TEXTS, embed, load
from pyarrow import parquet

# Each with the prefix that it needs.
MODELS = {
    "sentence-transformers/all-MiniLM-L6-v2": "",
    "intfloat/e5-small-v2": "query: ",
    "FacebookAI/roberta-base": "",
    "FacebookAI/xlm-roberta-base": "",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "",
    "distilbert/distilbert-base-uncased": "",
    "sentence-transformers/all-mpnet-base-v2": "",
    "answerdotai/ModernBERT-base": "",
}


def ours(command: Path, texts: list[str], *flags: str) -> torch.Tensor:
    with tempfile.TemporaryDirectory() as folder:
        notes, out = Path(folder, "notes.jsonl"), Path(folder, "out.parquet")
        notes.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        # The token <s> would be taken for HTML.
        words = [command, "embed", notes, "--out", out, "--keep-markup", "--no-cache"]
        subprocess.run([str(word) for word in [*words, *flags]], check=True)
        return torch.tensor(parquet.read_table(out)["embedding"].to_pylist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path)
    parser.add_argument("models", nargs="*", default=list(MODELS))
    flags = parser.parse_args()
    torch.set_grad_enabled(False)
    failed = []
    for name in flags.models:
        model, prefix = load(name), MODELS.get(name, "")
        # The command reads no NUL, and gives a blank note no vector.
        texts = [text.replace("\0", "") for text in TEXTS if text.strip()]
        longest = " ".join(texts)
        while len(model.tokenizer(longest)["input_ids"]) <= model.max_seq_length:
            longest += "\n" + " ".join(texts)
        texts.append(longest)
        theirs = torch.stack([embed(model, text, prefix)[1] for text in texts]).double()
        cells = []
        for precision in ["f32", "bf16"]:
            chosen = ["--encoder", name, "--prefix", prefix, "--precision", precision]
            found = ours(flags.command, texts, *chosen).double()
            lowest = torch.cosine_similarity(found, theirs).min().item()
            cells.append(f"{lowest:.7f}")
            if precision == "f32" and not lowest >= 0.9999:
                failed.append(name)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    if failed:
        raise SystemExit(f"published: too far from the reference: {', '.join(failed)}")


if __name__ == "__main__":
    main()
