"""Turns a BERT checkpoint into an int8 CTranslate2 model, without PyTorch."""

import shutil
from pathlib import Path

from ctranslate2.specs import common_spec, transformer_spec

from shared.text.checkpoints import Checkpoint, save_int8

CHECKPOINT_FILES = ["config.json", "model.safetensors", "sentencepiece.bpe.model"]


def convert(folder: Path, target: Path) -> None:
    checkpoint = Checkpoint(folder)
    config, weights, norm, linear = checkpoint.config, checkpoint.weights, checkpoint.norm, checkpoint.linear
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights.pop("embeddings.word_embeddings.weight")
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{at}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")

    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    # Tokens are passed as numbers, so the vocabulary only has to be of the right size.
    model.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    model.config.unk_token = "3"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    save_int8(model, target)
    shutil.copyfile(folder / "sentencepiece.bpe.model", target / "sentencepiece.model")
