#!/usr/bin/env python3
"""Convert a SmolLM2 checkpoint to a Q8_0 GGUF file for llama.cpp.

MODEL_DIR holds config.json, tokenizer.json, tokenizer_config.json and *.safetensors.
Needs the packages in requirements.txt, beside this file.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the bfloat16 type)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Q8_0 = gguf.GGMLQuantizationType.Q8_0

Json = dict[str, Any]


def read_json(path: Path) -> Json:
    content: Json = json.loads(path.read_text(encoding="utf-8"))
    return content


def add_architecture(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(
        config["hidden_size"] // config["num_attention_heads"]
    )


def add_tokenizer(
    writer: gguf.GGUFWriter, config: Json, tokenizer: Json, chat_template: str
) -> None:
    added = {token["content"]: token for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | {
        text: token["id"] for text, token in added.items()
    }
    tokens = sorted(ids, key=ids.get)
    special = {text for text, token in added.items() if token["special"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")  # llama.cpp's name for byte-level BPE
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [
            gguf.TokenType.CONTROL if text in special else gguf.TokenType.NORMAL
            for text in tokens
        ]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)  # the chat template opens the prompt itself
    writer.add_chat_template(chat_template)


def interleave_rotary_rows(
    weight: NDArray[np.float32], head_size: int
) -> NDArray[np.float32]:
    """The checkpoint rotates rows (i, i + head_size/2) of a head; llama.cpp rotates (2i, 2i + 1)."""
    order = np.arange(head_size).reshape(2, -1).T.ravel()
    head_starts = np.arange(0, len(weight), head_size)
    return np.take(weight, np.add.outer(head_starts, order).ravel(), axis=0)


def add_weights(writer: gguf.GGUFWriter, config: Json, shards: list[Path]) -> None:
    # With tied embeddings there is no lm_head, and llama.cpp reuses token_embd for the output.
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for shard in shards:
        with safe_open(shard, framework="numpy") as tensors:
            keys = tensors.keys()
            for key in keys:
                name = names.get_name(key, try_suffixes=(".weight",))
                if name is None:
                    raise SystemExit(f"{shard}: unexpected tensor {key}")
                weight = tensors.get_tensor(key).astype(np.float32)
                if key.endswith(("q_proj.weight", "k_proj.weight")):
                    weight = interleave_rotary_rows(weight, head_size)
                if weight.ndim == 1:  # normalisation weights stay fp32
                    writer.add_tensor(name, weight)
                else:
                    writer.add_tensor(name, gguf.quantize(weight, Q8_0), raw_dtype=Q8_0)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model_dir", metavar="MODEL_DIR", type=Path)
    parser.add_argument("output", metavar="OUTPUT.gguf", type=Path)
    args = parser.parse_args()

    shards = sorted(args.model_dir.glob("*.safetensors"))
    if not shards:
        parser.error(f"no .safetensors file in {args.model_dir}")
    config = read_json(args.model_dir / "config.json")
    if config.get("model_type") != "llama" or config.get("rope_scaling"):
        parser.error(
            "only the Llama architecture without rope scaling (SmolLM2) is supported"
        )
    chat_template = read_json(args.model_dir / "tokenizer_config.json")["chat_template"]

    partial = args.output.with_name(args.output.name + ".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    writer.add_name(args.model_dir.resolve().name)
    add_architecture(writer, config)
    add_tokenizer(
        writer, config, read_json(args.model_dir / "tokenizer.json"), chat_template
    )
    add_weights(writer, config, shards)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(args.output)


if __name__ == "__main__":
    main()
