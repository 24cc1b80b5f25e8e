"""A Hugging Face checkpoint's arrays, put into CTranslate2's specifications without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self.weights = load_file(folder / "model.safetensors")

    def first(self, *names: str) -> Any:
        """Of arrays that are tied to one another, a file holds only one."""
        return next(self.weights[name] for name in names if name in self.weights)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma = self.weights[f"{name}.weight"]
        if f"{name}.bias" in self.weights:
            spec.beta = self.weights[f"{name}.bias"]

    def linear(self, spec: Any, *names: str) -> None:
        """Several names are fused into one layer."""
        spec.weight = np.concatenate([self.weights[f"{name}.weight"] for name in names])
        if f"{names[0]}.bias" in self.weights:
            spec.bias = np.concatenate([self.weights[f"{name}.bias"] for name in names])


def save_int8(model: Any, target: Path) -> None:
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
