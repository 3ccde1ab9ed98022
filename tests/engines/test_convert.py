"""The `convert` extra. Each family's model is made here, tiny and untrained, and Transformers says what is right.

Those tests exist only where the extra is installed: PyTorch is too large for the default test set-up.
"""

import importlib.util
import json
import shutil
import sys

import pytest
import sentencepiece

from clir.app import Clir
from clir.engines.neural import Model
from clir.engines.neural_files import locate
from clir.errors import ClirError
from clir.text.languages import Pair

HAS_EXTRA = all(map(importlib.util.find_spec, ("torch", "transformers")))
EN_DE = Pair("en", "de")
TEXT = "the house is red"
BART_SIZES = {"d_model": 32, "max_position_embeddings": 128, "init_std": 0.3} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 32))
}


def train_pieces(file, **options):
    lines = [TEXT, "das Haus ist rot", "translate English to German:"]
    with file.open("wb") as stream:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=stream,
            model_type="word",
            vocab_size=15,
            minloglevel=2,
            **options,
        )
    pieces = sentencepiece.SentencePieceProcessor(str(file))
    return [pieces.id_to_piece(n) for n in range(len(pieces))]


def write_vocabulary(folder, tokens):
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(dict.fromkeys(tokens))}))
    return str(folder / "vocab.json")


def marian(hf, folder):
    vocabulary = write_vocabulary(folder, ["</s>", "<unk>", *train_pieces(folder / "source.spm"), "<pad>"])
    shutil.copy(folder / "source.spm", folder / "target.spm")
    tokenizer = hf.MarianTokenizer(str(folder / "source.spm"), str(folder / "target.spm"), vocabulary)
    ids = {"pad_token_id": tokenizer.pad_token_id, "decoder_start_token_id": tokenizer.pad_token_id, "eos_token_id": 0}
    return tokenizer, hf.MarianMTModel(hf.MarianConfig(vocab_size=len(tokenizer), **ids, **BART_SIZES)), TEXT, []


def m2m100(hf, folder):
    file = folder / "sentencepiece.bpe.model"
    vocabulary = write_vocabulary(folder, ["<s>", "<pad>", "</s>", "<unk>", *train_pieces(file)])
    tokenizer = hf.M2M100Tokenizer(vocabulary, str(file), src_lang="en")
    config = hf.M2M100Config(vocab_size=max(tokenizer.lang_code_to_id.values()) + 9, **BART_SIZES)
    return tokenizer, hf.M2M100ForConditionalGeneration(config), TEXT, [tokenizer.get_lang_id("de")]


def t5(hf, folder):
    train_pieces(folder / "spiece.model", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    tokenizer = hf.T5Tokenizer.from_pretrained(folder, extra_ids=0)
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = hf.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    model = hf.T5ForConditionalGeneration(config)
    model.shared.weight.data[0] *= 0.01  # untrained, it would repeat its start token
    return tokenizer, model, f"translate English to German: {TEXT}", []


@pytest.fixture
def settings(home, tmp_path):
    return Clir(home, cache=tmp_path.with_name(tmp_path.name + "-cache")).settings


if HAS_EXTRA:

    @pytest.mark.parametrize("family", [marian, m2m100, t5])
    def test_a_converted_model_starts_as_the_original_does(family, settings, tmp_path):
        import torch
        import transformers

        torch.manual_seed(1)
        tokenizer, original, prompt, start = family(transformers, tmp_path)
        tokenizer.save_pretrained(tmp_path)
        original.save_pretrained(tmp_path)
        decoder = torch.tensor([[original.config.decoder_start_token_id, *start]])
        logits = original.eval()(**tokenizer(prompt, return_tensors="pt"), decoder_input_ids=decoder).logits[0, -1]
        logits[[tokenizer.unk_token_id, tokenizer.eos_token_id]] = -99
        first = tokenizer.convert_ids_to_tokens(int(logits.argmax()))
        folder = locate(str(tmp_path), settings, download=True)
        (found,) = Model(folder, "cpu", 1).decode([TEXT], EN_DE, None, beam_size=1)
        assert found.text.startswith(first.strip("▁"))
        assert locate(str(tmp_path), settings, download=False) == folder


def test_without_the_extra_the_message_says_how_to_install_it(settings, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text('{"model_type": "t5"}')
    (folder / "spiece.model").touch()
    with pytest.raises(ClirError, match=r"pip install.*convert"):
        locate(str(folder), settings, download=True)
