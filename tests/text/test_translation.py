import json
from types import SimpleNamespace

import numpy as np
import pytest
import sentencepiece
from safetensors.numpy import save_file

from shared.connectors.models import prepare_translator
from shared.errors import BadInput
from shared.text.local_translation import LocalTranslator, is_sound

SENTENCE = "Die Fahrpreise sind zu hoch, und am Wochenende fährt kaum ein Bus."


@pytest.mark.parametrize(
    ("english", "sound"),
    [
        ("Fares are too high, and there is hardly a bus at weekends.", True),
        ("Fares are high.", False),
        ("", False),
        ("Fares are high and the bus and the bus and the bus and the bus and the bus.", False),
    ],
)
def test_a_dropped_clause_and_a_loop_are_caught(english, sound):
    assert is_sound(english, SENTENCE) == sound


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    """A tiny OPUS-MT checkpoint with random weights, laid out as the hub's are."""
    folder, size = tmp_path_factory.mktemp("marian"), 16
    with (folder / "source.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([SENTENCE]), model_writer=file, model_type="char", minloglevel=2
        )
    tokens = ["</s>", "<unk>", ">>eng<<", "▁", *sorted(set(SENTENCE) - {" "}), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    config = {
        "model_type": "marian",
        "d_model": size,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "scale_embedding": True,
    }
    config |= {"encoder_attention_heads": 2, "activation_function": "relu", "max_position_embeddings": 512}
    (folder / "config.json").write_text(json.dumps(config | {"pad_token_id": len(tokens) - 1}))
    shapes = {"model.shared.weight": (len(tokens), size), "final_logits_bias": (1, len(tokens))}
    for side, attentions in ("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"]):
        linears = ["fc1", "fc2", *(f"{name}.{part}_proj" for name in attentions for part in ("q", "k", "v", "out"))]
        for name in *linears, *(f"{name}_layer_norm" for name in [*attentions, "final"]):
            shapes[f"model.{side}.layers.0.{name}.weight"] = (size, size) if name in linears else (size,)
            shapes[f"model.{side}.layers.0.{name}.bias"] = (size,)
    random = np.random.default_rng(0)
    save_file(
        {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()},
        folder / "model.safetensors",
    )
    prepare_translator(str(folder), folder / "converted")
    return folder / "converted"


def test_an_opus_mt_folder_converts_and_is_asked_for_english(marian):
    translator = LocalTranslator(marian)
    assert translator.prompt == [">>eng<<"]
    [result] = translator.model.score_batch([[">>eng<<", "D", "</s>"]], [["B", "u", "s"]])
    assert np.isfinite(result.log_probs).all()
    assert result.tokens == ["B", "u", "s", "</s>"]


def test_numbers_addresses_and_empty_lines_pass_through(marian):
    assert LocalTranslator(marian).translate(["12 - 3\n\nhttps://example.org"], "de") == [
        "12 - 3\n\nhttps://example.org"
    ]


def test_each_sentence_is_translated_and_a_failed_one_gets_a_second_try(marian):
    class Echo:
        """Loses most of a sentence about buses, unless it searches more widely."""

        def translate_batch(self, inputs, beam_size, **_):
            lost = [beam_size < 5 and "Bus" in "".join(tokens) for tokens in inputs]
            return [
                SimpleNamespace(hypotheses=[tokens[-4 if short else 1 :]])
                for tokens, short in zip(inputs, lost, strict=True)
            ]

    translator = LocalTranslator(marian)
    translator.model = Echo()
    text = f"Die Fahrpreise sind hoch. {SENTENCE}\nDie Fahrpreise sind zu hoch."
    assert translator.translate([text, "Εντελώς άγνωστα γράμματα."], "de") == [text, None]


def test_a_folder_that_lacks_a_file_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "t5"}')
    with pytest.raises(BadInput, match=r"has no model\.safetensors"):
        prepare_translator(str(tmp_path), tmp_path / "converted")


def test_translations_by_people_pass_the_checks(public_data):
    texts = {path.stem: path.read_text("utf-8").split("\n") for path in (public_data / "labelled/ntrex").glob("*.txt")}
    passed = [is_sound(*pair) for lines in texts.values() for pair in zip(texts["en"], lines, strict=True) if all(pair)]
    assert np.mean(passed) > 0.999


def test_a_translation_may_punctuate_otherwise():
    assert is_sound(
        '"We need more buses today. We need lower fares too. We need lanes for cycling. We need quiet."', SENTENCE * 2
    )
