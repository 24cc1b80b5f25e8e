"""Turns an OPUS-MT (Marian) or T5 checkpoint into an int8 CTranslate2 model that translates into English."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from sentencepiece import SentencePieceProcessor

from shared.errors import BadInput
from shared.text.checkpoints import Checkpoint, save_int8

TOKENISER_FILES = {"marian": ["source.spm", "vocab.json"], "t5": ["spiece.model"]}
ACTIVATIONS = {
    "relu": common_spec.Activation.RELU,
    "gelu": common_spec.Activation.GELU,
    "gated-gelu": common_spec.Activation.GELUTanh,
    "swish": common_spec.Activation.SWISH,
}


def needed_files(config: Path) -> list[str]:
    kind = json.loads(config.read_bytes()).get("model_type")
    if kind not in TOKENISER_FILES:
        raise BadInput(f"The translation model is of type {kind}; OPUS-MT (marian) and t5 models can be used.")
    return ["config.json", "model.safetensors", *TOKENISER_FILES[kind]]


def convert(folder: Path, target: Path) -> None:
    checkpoint = Checkpoint(folder)
    kind = checkpoint.config["model_type"]
    model, vocabulary, prompt = _marian(checkpoint) if kind == "marian" else _t5(checkpoint)
    model.register_source_vocabulary(vocabulary)
    model.register_target_vocabulary(vocabulary)
    save_int8(model, target)
    shutil.copyfile(folder / TOKENISER_FILES[kind][0], target / "source.spm")
    (target / "prompt.json").write_text(json.dumps(prompt))


def _marian(checkpoint: Checkpoint) -> tuple[Any, list[str], list[str]]:
    config = checkpoint.config
    model = transformer_spec.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=ACTIVATIONS[config["activation_function"]],
    )
    numbers = json.loads((checkpoint.folder / "vocab.json").read_bytes())
    # The last token is padding, which Marian itself lacks: its decoder starts from a vector of zeros.
    vocabulary = sorted(numbers, key=numbers.get)[: config["pad_token_id"]]
    embeddings = checkpoint.first("model.shared.weight", "model.encoder.embed_tokens.weight", "lm_head.weight")
    model.encoder.embeddings[0].weight = embeddings[: len(vocabulary)]
    model.decoder.embeddings.weight = model.decoder.projection.weight = embeddings[: len(vocabulary)]
    model.decoder.projection.bias = checkpoint.weights["final_logits_bias"][0, : len(vocabulary)]
    model.decoder.start_from_zero_embedding = True
    model.config.decoder_start_token = "</s>"
    size = config["d_model"]
    angles = np.outer(np.arange(config["max_position_embeddings"]), 10_000.0 ** (-np.arange(0, size, 2) / size))
    for side in "encoder", "decoder":
        stack = getattr(model, side)
        stack.scale_embeddings = bool(config["scale_embedding"])
        stack.position_encodings.encodings = np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)
        for number, layer in enumerate(stack.layer):
            at = f"model.{side}.layers.{number}"
            attentions = {"self_attn": layer.self_attention} | (
                {"encoder_attn": layer.attention} if side == "decoder" else {}
            )
            for name, attention in attentions.items():
                _attention(checkpoint, attention, [f"{at}.{name}.{part}_proj" for part in ("q", "k", "v", "out")])
                checkpoint.norm(attention.layer_norm, f"{at}.{name}_layer_norm")
            checkpoint.linear(layer.ffn.linear_0, f"{at}.fc1")
            checkpoint.linear(layer.ffn.linear_1, f"{at}.fc2")
            checkpoint.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
    # A model with several target languages is told which one to write.
    return model, vocabulary, [token for token in (">>eng<<", ">>en<<") if token in numbers][:1]


def _t5(checkpoint: Checkpoint) -> tuple[Any, list[str], list[str]]:
    config, weights = checkpoint.config, checkpoint.weights
    feed_forward = config.get("feed_forward_proj", "relu")
    model = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        activation=ACTIVATIONS[feed_forward],
        ffn_glu=feed_forward.startswith("gated"),
        relative_attention_bias=True,
        rms_norm=True,
    )
    embeddings = checkpoint.first("shared.weight", "decoder.embed_tokens.weight")
    model.encoder.embeddings[0].weight = model.decoder.embeddings.weight = embeddings
    model.decoder.projection.weight = weights.get("lm_head.weight", embeddings)
    if config.get("tie_word_embeddings", True):
        model.decoder.scale_outputs = config["d_model"] ** -0.5
    for side in "encoder", "decoder":
        stack = getattr(model, side)
        stack.scale_embeddings = False
        checkpoint.norm(stack.layer_norm, f"{side}.final_layer_norm")
        # Every layer uses the position biases of the first.
        biases = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            at = f"{side}.block.{number}.layer"
            attentions = {"SelfAttention": layer.self_attention} | (
                {"EncDecAttention": layer.attention} if side == "decoder" else {}
            )
            for place, (name, attention) in enumerate(attentions.items()):
                _attention(checkpoint, attention, [f"{at}.{place}.{name}.{part}" for part in "qkvo"])
                checkpoint.norm(attention.layer_norm, f"{at}.{place}.layer_norm")
                attention.queries_scale = 1.0
            layer.self_attention.relative_attention_bias = biases
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            parts = (
                {"linear_0": "wi_0", "linear_0_noact": "wi_1"}
                if feed_forward.startswith("gated")
                else {"linear_0": "wi"}
            )
            for ours, theirs in (parts | {"linear_1": "wo"}).items():
                checkpoint.linear(getattr(layer.ffn, ours), f"{at}.{len(attentions)}.DenseReluDense.{theirs}")
            checkpoint.norm(layer.ffn.layer_norm, f"{at}.{len(attentions)}.layer_norm")
    tokeniser = SentencePieceProcessor(model_file=str(checkpoint.folder / "spiece.model"))
    vocabulary = [tokeniser.id_to_piece(n) if n < len(tokeniser) else f"<extra_{n}>" for n in range(len(embeddings))]
    model.config.decoder_start_token = vocabulary[config.get("decoder_start_token_id", 0)]
    # MADLAD has a token for each target language. Other T5 models are asked in words.
    prompt = "<2en>" if "<2en>" in vocabulary else "Translate to English:"
    return model, vocabulary, tokeniser.encode(prompt, out_type=str)


def _attention(checkpoint: Checkpoint, spec: Any, names: list[str]) -> None:
    """Self-attention fuses query, key and value. Attention to the source keeps the query apart."""
    query, key, value, output = names
    groups = [[query, key, value], [output]] if len(spec.linear) == 2 else [[query], [key, value], [output]]
    for linear, group in zip(spec.linear, groups, strict=True):
        checkpoint.linear(linear, *group)
