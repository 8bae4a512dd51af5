"""`chunav train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from chunav import options
from chunav.terminal import say
from chunav_core.errors import ChunavError

Names = list[str] | None
_METHODS = (
    "ngrams (the default), naive-bayes, decision-tree, svm, logistic-regression, bilstm, "
    "cnn-bilstm, han-gru or han-lstm. Repeat for an ensemble."
)


def train(
    files: Annotated[list[Path], Argument(help="Files of texts and labels.", metavar="FILE...")],
    output: Annotated[Path, Option(help="The folder for the model.")] = Path("model"),
    preset: Annotated[
        Literal["chunav", "faux-hate", "tamil"] | None, Option(help="A paper's method.")
    ] = None,
    method: Annotated[Names, Option(help=_METHODS)] = None,
    encoder: Annotated[Names, Option(help="A Hugging Face name or folder. Repeatable.")] = None,
    vote: Annotated[Literal["soft", "hard"] | None, Option(help="Default: soft.")] = None,
    head: Annotated[Names, Option(help="Learn only this label. Repeatable.")] = None,
    validation: Annotated[Path | None, Option(help="Default: a seventh of the rows.")] = None,
    folds: Annotated[int | None, Option(min=2, max=20, help="Cross-validate first.")] = None,
    augment: Annotated[
        Literal["oversample", "back-translate", "contextual"] | None,
        Option(help="Level the classes of the training rows."),
    ] = None,
    translator: Annotated[Names, Option(help="NAME[=PREFIX]: one there, one back.")] = None,
    masked_model: Annotated[str | None, Option(help="For --augment contextual.")] = None,
    vectors: Annotated[Path | None, Option(help="Word vectors in word2vec's format.")] = None,
    epochs: Annotated[int | None, Option(min=1, max=1000)] = None,
    learning_rate: Annotated[float | None, Option(min=1e-9, max=1)] = None,
    batch_size: Annotated[int | None, Option(min=1)] = None,
    focal_gamma: Annotated[float | None, Option(min=0, help="Above 0, focal loss.")] = None,
    false_alarms: Annotated[
        float | None,
        Option(min=0.001, max=0.5, help="The share of clean posts to flag. Default: best F1."),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the folder's model.")] = False,
    format: options.OutputFormat = "table",
) -> None:
    """Train a model on your labels. Run it again to resume."""
    from chunav_classifier.extra import needs_extra
    from chunav_classifier.manifest import MANIFEST_NAME
    from chunav_classifier.training.options import Options

    settings = Options.of(
        preset,
        methods=method,
        encoders=encoder,
        vote=vote,
        heads=head,
        augment=augment,
        translators=translator,
        masked_model=masked_model,
        vectors=vectors,
        epochs=epochs,
        learning_rate=learning_rate,
        batch_size=batch_size,
        focal_gamma=focal_gamma,
        false_alarms=false_alarms,
        seed=seed,
    )
    if (output / MANIFEST_NAME).exists() and not overwrite:
        raise ChunavError(
            f"{output} already holds a model; choose another --output, or --overwrite"
        )
    with needs_extra("chunav train"):
        from chunav.labelled import print_results, read_examples

        examples = read_examples(files)
        held = read_examples([validation]) if validation else None

        from chunav_classifier.training.trainer import cross_validate, train_model

        try:
            results = cross_validate(examples, settings, folds, output) if folds else {}
            results["validation"] = train_model(examples, settings, output, held)
        except OSError as error:
            raise ChunavError(f"cannot write to {output}: {error.strerror or error}") from None
    print_results("split", results, format)
    say(f"wrote {output}; use it with --model {output.resolve()}")
