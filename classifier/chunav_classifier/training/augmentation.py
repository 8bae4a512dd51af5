"""More examples of the rarer classes: copies, round trips through translation, or added words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from chunav_classifier.cleaning import windows
from chunav_classifier.members.network import best_device
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.options import Options
from chunav_classifier.training.progress import steps
from chunav_core.text import WORD

_BATCH = 16


def augment(examples: Examples, options: Options) -> Examples:
    """The cleaned examples, then new ones until the first head's classes are level."""
    if options.augment is None:
        return examples
    random = np.random.default_rng(options.seed)
    torch.manual_seed(options.seed)
    classes = examples.classes(examples.heads()[0])
    groups = [np.flatnonzero(classes == n) for n in np.unique(classes[classes >= 0])]
    most = max(map(len, groups))
    rows = np.concatenate([np.resize(random.permutation(g), most - len(g)) for g in groups])
    extra = examples.take(rows)
    if options.augment == "back-translate":
        extra = replace(extra, texts=back_translate(extra.texts, options.translators))
    elif options.augment == "contextual":
        extra = replace(extra, texts=insert_words(extra.texts, options.masked_model, random))
    return Examples.join([examples, extra.cleaned()])


def back_translate(texts: Sequence[str], translators: Sequence[str]) -> list[str]:
    """Each pair of translators, there and back, takes its turn of the texts.

    A translator is a model's name or folder, and may add `=PREFIX` to put before each text.
    """
    results, pairs = list(texts), len(translators) // 2
    for n, translator in enumerate(translators):
        turn = slice(n // 2, None, pairs)
        results[turn] = _translate(results[turn], translator)
    return [result or text for result, text in zip(results, texts, strict=True)]


def insert_words(texts: Sequence[str], name: str, random: np.random.Generator) -> list[str]:
    """Each text with one more word, which a masked language model picks for a random gap."""
    tokenizer, model = _load(name, "AutoModelForMaskedLM")
    results = []
    for text in steps(texts, "adding words"):
        words = text.split()
        gap = random.integers(len(windows(text)[0].split()) + 1)
        masked = " ".join([*words[:gap], tokenizer.mask_token, *words[gap:]])
        ids = tokenizer(masked, truncation=True, max_length=512, return_tensors="pt")["input_ids"]
        with torch.inference_mode():
            logits = model(ids.to(model.device)).logits.cpu()[ids == tokenizer.mask_token_id]
        likeliest = logits[:1].topk(10).indices.flatten().tolist()
        guesses = (tokenizer.decode([token]).strip() for token in likeliest)
        fitting = [guess for guess in guesses if WORD.fullmatch(guess)]
        words[gap:gap] = random.permutation(fitting)[:1]
        results.append(" ".join(words))
    return results


def _translate(texts: Sequence[str], translator: str) -> list[str]:
    name, _, prefix = translator.partition("=")
    tokenizer, model = _load(name, "AutoModelForSeq2SeqLM")
    results = []
    for start in steps(range(0, len(texts), _BATCH), f"translating with {name}"):
        prompts = [f"{prefix.strip()} {text}".strip() for text in texts[start : start + _BATCH]]
        batch = tokenizer(
            prompts, padding=True, truncation=True, max_length=256, return_tensors="pt"
        )
        # Sampled, so that a text that is taken twice comes back in two ways.
        sampling = {"do_sample": True, "top_k": 5, "temperature": 0.7, "num_beams": 1}
        longest = 2 * batch["input_ids"].shape[1] + 8
        output = model.generate(**batch.to(model.device), max_length=longest, **sampling)
        results += tokenizer.batch_decode(output, skip_special_tokens=True)
    return results


def _load(name: str, auto_class: str) -> tuple[Any, Any]:
    import transformers  # slow to import

    from chunav_classifier.members.pretrained import pretrained

    with pretrained(name) as source:
        model = getattr(transformers, auto_class).from_pretrained(source)
        return transformers.AutoTokenizer.from_pretrained(source), model.to(best_device())
