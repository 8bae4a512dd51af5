"""A Hugging Face encoder, fine-tuned through low-rank adapters."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, Self

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from chunav_classifier.heads import WIDTH
from chunav_classifier.members import INPUT_STATISTICS, Tensors
from chunav_classifier.members.network import PADDING, Network, autocast, best_device, fast_dtype
from chunav_classifier.members.pretrained import ADAPTER_ALPHA, MOST_TOKENS, pretrained


class Encoder(Network):
    """The mean of the token vectors of `base`, cut to its first `layers`, under a linear head."""

    kind = "encoder"

    def __init__(self, base: str, rank: int = 16, layers: int | None = None) -> None:
        super().__init__(base=base, rank=rank, layers=layers)
        with pretrained(base) as source:
            config = AutoConfig.from_pretrained(source)
            config.num_hidden_layers = layers or config.num_hidden_layers
            self.tokenizer = AutoTokenizer.from_pretrained(source)
            body = AutoModel.from_pretrained(
                source, config=config, dtype=fast_dtype(best_device()), attn_implementation="eager"
            )
        body.pooler = None
        adapters = LoraConfig(r=rank, lora_alpha=ADAPTER_ALPHA, target_modules="all-linear")
        self.body: Any = get_peft_model(body, adapters)
        for module in self.body.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # costly on a CPU, and adapters this small overfit slowly
            if isinstance(module, LoraLayer):
                module.cast_input_dtype_enabled = False  # autocast does it, with one copy fewer
        self.head = nn.Linear(config.hidden_size, WIDTH)

    @classmethod
    def restore(cls, tensors: Tensors, settings: dict[str, Any]) -> Self:
        encoder = super().restore(tensors, settings)
        encoder.body = encoder.body.merge_and_unload()
        return encoder

    @torch.inference_mode()
    def input_statistics(self, texts: Sequence[str]) -> dict[str, Tensor]:
        """The spread and mean of each channel that enters a linear layer, for `Int8Encoder`."""
        seen: dict[str, list[Tensor]] = defaultdict(list)

        def record(name: str, layer: nn.Module, inputs: tuple[Tensor]) -> None:
            seen[name].append(inputs[0][0])

        with ExitStack() as hooks:
            for name, layer in self.body.get_base_model().named_modules():
                if hasattr(layer, "lora_A"):
                    hooks.enter_context(layer.register_forward_pre_hook(partial(record, name)))
            with autocast():
                for ids in self.encode(texts):
                    self(ids[None].to(best_device()))
        return {
            name + INPUT_STATISTICS: torch.stack(torch.std_mean(torch.cat(tokens), 0))
            for name, tokens in seen.items()
        }

    def encode(self, texts: Sequence[str]) -> list[Tensor]:
        limit = min(self.tokenizer.model_max_length, MOST_TOKENS)
        encoded = self.tokenizer(list(texts), truncation=True, max_length=limit)
        return [torch.tensor(ids) for ids in encoded["input_ids"]]

    def forward(self, ids: Tensor) -> Tensor:
        present = ids != PADDING
        ids = ids.masked_fill(~present, self.tokenizer.pad_token_id or 0)
        tokens = self.body(input_ids=ids, attention_mask=present.long()).last_hidden_state
        with torch.autocast(ids.device.type, enabled=False):
            mean = (tokens.float() * present[..., None]).sum(1) / present.sum(1, keepdim=True)
            return self.head(mean)
