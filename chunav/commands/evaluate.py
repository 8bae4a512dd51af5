"""`chunav evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from chunav import options
from chunav.terminal import say
from chunav_core.errors import ChunavError


def evaluate(
    files: Annotated[list[Path], Argument(help="Files of texts and labels.", metavar="FILE...")],
    model: options.Model = None,
    every_member: options.EveryMember = False,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Score a model against your labels, in all and by language."""
    from chunav_classifier.extra import needs_extra

    with needs_extra("chunav evaluate"):
        from chunav.labelled import print_results, read_examples
        from chunav_classifier import load_model
        from chunav_classifier.training.evaluation import by_language

    examples = read_examples(files)
    name = model or options.open_campaign(campaign_file).model
    classifier = load_model(name, every_member=every_member)
    results, judged = by_language(classifier, examples)
    if not judged:
        raise ChunavError(f"no row is in a language that the model {name} covers")
    print_results("language", results, format)
    say(f"{classifier.version}: judged {judged}, not covered {len(examples) - judged}")
