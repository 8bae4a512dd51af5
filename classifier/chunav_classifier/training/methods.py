"""Trains one member by any of the methods, and writes its file."""

from pathlib import Path

import torch

from chunav_classifier.members.attention import HierarchicalAttention
from chunav_classifier.members.network import Network
from chunav_classifier.members.recurrent import Recurrent
from chunav_classifier.members.subwords import TOKEN
from chunav_classifier.training.baselines import fit_linear, fit_trees
from chunav_classifier.training.examples import Examples
from chunav_classifier.training.linear import fit_ngrams
from chunav_classifier.training.loop import Schedule, fit
from chunav_classifier.training.options import Options
from chunav_classifier.training.vectors import fill, read_vectors, skip_gram, with_phrases
from chunav_core.errors import ChunavError

_MAX_TOKENS = 256
# Epochs, learning rate and batch size. The recurrent ones are the Faux-Hate paper's.
_DEFAULTS = {"encoder": (3, 4e-4, 16), "recurrent": (15, 1e-3, 64), "attention": (8, 1e-3, 64)}


def train_method(
    name: str, examples: Examples, options: Options, path: Path, checkpoint: Path
) -> None:
    if name == "ngrams":
        fit_ngrams(examples, path)
    elif name == "decision-tree":
        fit_trees(examples, path, options.seed)
    elif name in ("naive-bayes", "svm", "logistic-regression"):
        fit_linear(name, examples, path, options.seed)
    else:
        torch.manual_seed(options.seed)
        _train(_word_network(name, examples, options), examples, options, path, checkpoint)


def train_encoder(
    name: str, examples: Examples, options: Options, path: Path, checkpoint: Path
) -> None:
    from chunav_classifier.members.encoder import Encoder  # transformers is slow to import

    torch.manual_seed(options.seed)
    encoder = Encoder(str(Path(name).resolve()) if Path(name).is_dir() else name)
    _train(encoder, examples, options, path, checkpoint)


def _word_network(method: str, examples: Examples, options: Options) -> Network:
    sentences = [TOKEN.findall(text) for text in examples.texts]
    if options.vectors:
        words = read_vectors(options.vectors, sentences)
    else:
        words = skip_gram(sentences, options.seed)
    network: Recurrent | HierarchicalAttention
    if method.startswith("han-"):
        phrases = skip_gram(with_phrases(sentences), options.seed, words.vector_size)
        cell = method.removeprefix("han-")
        network = HierarchicalAttention(
            words.index_to_key, phrases.index_to_key, words.vector_size, cell
        )
        fill(network.phrases, phrases)
    else:
        network = Recurrent(words.index_to_key, words.vector_size, method == "cnn-bilstm")
    fill(network.words, words)
    return network


def _train(
    network: Network, examples: Examples, options: Options, path: Path, checkpoint: Path
) -> None:
    epochs, learning_rate, batch_size = _DEFAULTS[network.kind]
    schedule = Schedule(
        options.learning_rate or learning_rate,
        options.batch_size or batch_size,
        _MAX_TOKENS,
        options.focal_gamma,
        options.seed,
    )
    try:
        fit(network, [examples] * (options.epochs or epochs), schedule, checkpoint)
    except torch.OutOfMemoryError:
        raise ChunavError("the GPU ran out of memory; lower --batch-size") from None
    if not all(weight.half().isfinite().all() for weight in network.trainable().values()):
        raise ChunavError("training diverged; lower --learning-rate")
    network.save(path)
