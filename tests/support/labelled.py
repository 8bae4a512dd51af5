"""An invented task that any method can learn, and small encoders to learn it with."""

import random

import pytest

FILLER = [
    "the", "rally", "vote", "booth", "queue", "today", "village",
    "road", "leader", "speech", "water", "school", "news", "city",
]  # fmt: skip
INSULTS = {"scoundrel": "individual", "racket": "organization", "horde": "community"}


def labelled_rows(count, seed=0):
    """A text is hateful when it holds an insult, and the insult gives the target."""
    chance = random.Random(seed)
    rows = []
    for n in range(count):
        words = chance.choices(FILLER, k=chance.randint(4, 7))
        insult = None if n % 5 < 3 else chance.choice(list(INSULTS))
        if insult:
            words.insert(chance.randrange(len(words)), insult)
        rows.append((" ".join(words), {"hate": int(bool(insult)), "target": INSULTS.get(insult)}))
    return rows


def tiny_encoder(folder):
    """A BERT with random weights and a masked-word head."""
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *INSULTS]
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))
    return str(folder)


def require_on_hub(name):
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download(name, "config.json")
    except OSError:
        pytest.skip(f"{name} cannot be fetched from the Hugging Face hub")
