"""A real CTranslate2 Transformer whose weights are set by formula, so that it replaces words one for one."""

import string

import pytest

WORDS = {"犬": "dog", "猫": "cat", "鳥": "bird", "税": "tax", "端末": "terminal", "と": "+", "。": "."}
POSITIONS = 512


def build_tiny_model(folder, words=WORDS):
    """It translates both ways and copies other ASCII. Output position n attends to input position n alone."""
    import ctranslate2
    import numpy as np
    import sentencepiece

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "joint.spm.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([" ".join(string.ascii_letters + string.digits + string.punctuation)]),
            model_writer=file,
            model_type="char",
            character_coverage=1.0,
            user_defined_symbols=[*words, *words.values()],
            minloglevel=2,
        )
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "joint.spm.model"))
    vocabulary = [pieces.id_to_piece(n) for n in range(len(pieces))]
    swapped = words | {english: japanese for japanese, english in words.items()} | {"<unk>": "▁"}
    size = len(vocabulary) + POSITIONS
    identity = np.eye(size, dtype=np.float32)
    tokens, positions = identity[: len(vocabulary)], identity[len(vocabulary) :]

    spec = ctranslate2.specs.TransformerSpec.from_config(num_layers=1, num_heads=1)
    encoder, decoder = spec.encoder.layer[0], spec.decoder.layer[0]
    norms = [spec.encoder.layer_norm, spec.decoder.layer_norm, decoder.attention.layer_norm]
    for layer in (encoder, decoder):
        norms += [layer.self_attention.layer_norm, layer.ffn.layer_norm]
        outputs = [*layer.self_attention.linear, layer.ffn.linear_0, layer.ffn.linear_1]
        for linear, times in zip(outputs, (3, 1, 1, 1), strict=True):
            linear.weight = np.zeros((times * size, size), np.float32)
    for norm in norms:
        norm.gamma, norm.beta = np.ones(size, np.float32), np.zeros(size, np.float32)
    for side in (spec.encoder, spec.decoder):
        side.position_encodings.encodings, side.scale_embeddings = positions, False
    spec.encoder.embeddings[0].weight, spec.decoder.embeddings.weight = tokens, 0 * tokens
    query, key_and_value, output = decoder.attention.linear
    query.weight = 4 * positions.T @ positions
    key_and_value.weight = np.vstack([positions.T @ positions, tokens.T @ tokens])
    output.weight = identity
    spec.decoder.projection.weight = np.zeros_like(tokens)
    for n, piece in enumerate(vocabulary):
        spec.decoder.projection.weight[vocabulary.index(swapped.get(piece, piece)), n] = 1
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    return folder


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return build_tiny_model(tmp_path_factory.mktemp("tiny-model"))
