"""What is learnt from parallel text.

Text comes in through `sources` and is kept by `store`. A `run` of `training` cuts it into `sentences` and finds their
`alignment`, from which `phrases`, `terms`, `patterns` and `examples` each learn a part of a model, in their `model.py`.
`models` keeps the parts, as the arrays of `compact`.
"""
