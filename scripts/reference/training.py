"""Make the reference gradients and AdamW steps, and an untrained BERT, in crates/torch/tests/fixtures/training.

    python3 -m venv /tmp/reference
    /tmp/reference/bin/pip install torch transformers
    /tmp/reference/bin/python scripts/reference/training.py

The encoders are Hugging Face's own code on the tiny checkpoints that encoders.py and families.py made, and the
optimiser, its schedule and the clipping are PyTorch's. The heads are written here from the papers' definitions.
The texts are invented.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

TESTS = Path(__file__).resolve().parents[2] / "crates/torch/tests"
OUT = TESTS / "fixtures/training/pytorch"
WIDTH, REDUCED, STEPS, WARM_UP = 24, 256, 4, 2
TEXTS = [
    "No fever.",
    "No cough.",
    "Day 2: fever and cough, with rigors. The film was clear, and she went home well.",
    "x",
    "The fever was gone on day 3.",
]

Weights = dict[str, Tensor]
# From the head's weights, a note's token states and its row, to its loss.
Loss = Callable[[Weights, Tensor, int], Tensor]


@dataclass
class Case:
    encoder: str
    window: int
    trained: tuple[str, ...]
    head: dict[str, tuple[int, ...]]
    loss: Loss


def rationale(head: Weights, states: Tensor, row: int) -> Tensor:
    """Rows 0 and 2 are A, and weigh 3/2 so that the sides balance."""
    keep = states @ head["head.selector.weight"] + head["head.selector.bias"]
    for _ in range(2):
        near = [keep[max(i - 1, 0) : i + 2].mean() for i in range(len(keep))]
        keep = torch.stack(near)
    # In place of the difference of two Gumbel draws.
    noise = 2 * torch.sin(torch.arange(len(states)) + row)
    selection = torch.stack([keep + noise, torch.zeros_like(keep)]).softmax(0)[0]
    pooled = selection @ states / selection.sum()
    logit = pooled @ head["head.predictor.weight"] + head["head.predictor.bias"]
    prediction = functional.binary_cross_entropy_with_logits(
        logit, torch.tensor([float(row in (0, 2))]), pos_weight=torch.tensor([1.5])
    )
    continuity = (selection[1:] - selection[:-1]).abs().sum() / max(len(states) - 1, 1)
    return prediction + 0.001 * selection.mean() + 0.001 * continuity


def finetune(head: Weights, states: Tensor, row: int) -> Tensor:
    """Three classes with balanced weights."""
    classes = torch.tensor([0, 1, 2, 0, 0])
    pooled = (states @ head["head.attention"]).softmax(0) @ states
    logits = functional.linear(pooled, head["head.weight"], head["head.bias"])
    weights = len(classes) / (3 * classes.bincount())
    return functional.cross_entropy(logits, classes[row], weights, reduction="sum")


def proto(head: Weights, states: Tensor, row: int) -> Tensor:
    """Two labels, with the labels × tokens × 256 product of the original."""
    labels = torch.tensor([[1.0, 0], [0, 1], [1, 1], [0, 0], [1, 0]])
    reduced = functional.linear(states, head["neck.weight"], head["neck.bias"])
    attention = torch.einsum("td,cd->ct", reduced, head["head.attention"]).softmax(1)
    notes = (attention[:, :, None] * reduced[None]).sum(1)
    logits = head["head.bias"] - (notes - head["head.prototypes"]).norm(dim=1)
    return functional.binary_cross_entropy_with_logits(logits, labels[row])


CASES = {
    "rationale": Case(
        "megatron",
        48,
        ("encoder.",),
        {
            "head.selector.weight": (WIDTH,),
            "head.selector.bias": (1,),
            "head.predictor.weight": (WIDTH,),
            "head.predictor.bias": (1,),
        },
        rationale,
    ),
    "finetune": Case(
        "sentence",
        20,
        ("embeddings.", "encoder."),
        {"head.attention": (WIDTH,), "head.weight": (3, WIDTH), "head.bias": (3,)},
        finetune,
    ),
    "proto": Case(
        "sentence",
        20,
        ("encoder.layer.1.",),
        {
            "neck.weight": (REDUCED, WIDTH),
            "neck.bias": (REDUCED,),
            "head.attention": (2, REDUCED),
            "head.prototypes": (2, REDUCED),
            "head.bias": (2,),
        },
        proto,
    ),
}
FAMILY_CASES = {
    name: Case(name, window, trained, CASES["finetune"].head, finetune)
    for name, window, trained in [
        ("mpnet", 150, ("embeddings.", "encoder.")),
        ("modernbert", 700, ("embeddings.", "layers.", "final_norm.")),
    ]
}


def optimiser(weights: Weights) -> torch.optim.AdamW:
    groups = [
        {
            "params": [weight],
            "lr": 0.01 if name.startswith("head.") else 0.003,
            "weight_decay": 0.1 if weight.dim() > 1 else 0,
        }
        for name, weight in weights.items()
    ]
    return torch.optim.AdamW(groups)


def share_of_rate(done: int) -> float:
    if done < WARM_UP:
        return (done + 1) / WARM_UP
    return (STEPS - done) / (STEPS - WARM_UP)


def run(case: Case) -> Weights:
    """The head's start, the summed loss and its gradients there, and the weights after some steps."""
    folder = TESTS / "fixtures" / case.encoder
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    encoder = {n: w for n, w in model.named_parameters() if n.startswith(case.trained)}
    head = {n: (0.1 * torch.randn(s)).requires_grad_() for n, s in case.head.items()}
    trained = encoder | head

    def states(text: str) -> Tensor:
        first, *ids, last = tokenizer(text)["input_ids"]
        step = case.window - 2
        windows = [[first, *ids[i : i + step], last] for i in range(0, len(ids), step)]
        outputs = [model(torch.tensor([window])) for window in windows]
        return torch.cat([output.last_hidden_state[0, 1:-1] for output in outputs])

    def total() -> Tensor:
        losses = [case.loss(head, states(text), row) for row, text in enumerate(TEXTS)]
        return torch.stack(losses).sum()

    gradients = torch.autograd.grad(loss := total(), list(trained.values()))
    found = {"loss": loss.detach().reshape(1)}
    found |= {f"start/{name}": w.detach().clone() for name, w in head.items()}
    found |= {f"gradient/{name}": g for name, g in zip(trained, gradients)}

    adamw = optimiser(trained)
    schedule = torch.optim.lr_scheduler.LambdaLR(adamw, share_of_rate)
    for _ in range(STEPS):
        adamw.zero_grad()
        (total() / len(TEXTS)).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        adamw.step()
        schedule.step()
    return found | {f"trained/{name}": w.detach() for name, w in trained.items()}


def save_untrained() -> None:
    """A tiny BERT as transformers initialises it, which the tests can train in a few steps."""
    source, folder = TESTS / "fixtures/sentence", OUT.parent / "untrained"
    config = BertConfig.from_pretrained(
        source, max_position_embeddings=20, num_hidden_layers=1
    )
    BertModel(config, add_pooling_layer=False).save_pretrained(folder)
    vocabulary = AutoTokenizer.from_pretrained(source).get_vocab()
    entries = sorted(vocabulary, key=vocabulary.get)
    (folder / "vocab.txt").write_text("\n".join(entries) + "\n", "utf-8")


def save(cases: dict[str, Case]) -> None:
    made_with = {library: version(library) for library in ["torch", "transformers"]}
    for name, case in cases.items():
        tensors = {key: tensor.contiguous() for key, tensor in run(case).items()}
        save_file(tensors, OUT / f"{name}.safetensors", made_with)


def main() -> None:
    torch.manual_seed(0)
    OUT.mkdir(parents=True, exist_ok=True)
    (OUT / "texts.json").write_text(json.dumps(TEXTS, indent=1) + "\n")
    save(CASES)
    save_untrained()
    save(FAMILY_CASES)


if __name__ == "__main__":
    main()
