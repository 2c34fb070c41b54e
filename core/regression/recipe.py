"""Every setting of a run, its limits, and its form in a URL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from ..errors import UserError

ACTIVATIONS = ("relu", "silu", "tanh", "sigmoid", "linear")
CHOICES = {
    "optimiser": ("adam", "rmsprop", "momentum", "sgd"),
    "schedule": ("peak", "constant"),
    "regularisation": ("none", "l1", "l2"),
    "scaling": ("standard", "minmax", "none"),
}
# Wide enough to show every failure, and small enough that a shared computer stays usable.
RANGES = {
    "rate": (1e-6, 10),
    "batch": (0, 4096),
    "epochs": (1, 5000),
    "strength": (0, 1000),
    "test_share": (0, 0.9),
    "seed": (0, 2**32 - 1),
}
MAX_LAYERS = 6
MAX_UNITS = 256
MAX_WEIGHTS = 150_000

AUTOMATIC = 0  # as a batch size or a strength
SMALLEST_AUTOMATIC_BATCH = 32
AUTOMATIC_STEPS = 100  # an epoch; more of them make a large table slower, and its fit no better
RISING_EPOCHS = 30  # at the full rate the cars are learnt in one epoch, with nothing to watch
HALVING_EPOCHS = 15  # after its peak the rate halves this often,
LOWEST_RATE_SHARE = 0.02  # down to this share, so that further epochs still teach something
ALL_FEATURES = "*"


class Layer(NamedTuple):
    units: int
    activation: str


@dataclass(frozen=True)
class Recipe:
    """The defaults are the default preset. No `features` means all the usable ones."""

    features: tuple[str, ...] = ("Horsepower",)
    target: str = "Miles_per_Gallon"
    layers: tuple[Layer, ...] = (Layer(64, "relu"), Layer(64, "relu"))
    optimiser: str = "adam"
    rate: float = 0.01
    schedule: str = "peak"
    batch: int = AUTOMATIC
    epochs: int = 100
    regularisation: str = "l2"
    strength: float = float(AUTOMATIC)
    scaling: str = "standard"
    test_share: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise UserError(
                    "The setting “{name}” must be between {low} and {high}.",
                    name=name,
                    low=low,
                    high=high,
                )
        for name, choices in CHOICES.items():
            _check_choice(name, getattr(self, name), choices)
        for layer in self.layers:
            _check_choice("activation", layer.activation, ACTIVATIONS)
        too_wide = any(not 1 <= layer.units <= MAX_UNITS for layer in self.layers)
        if too_wide or len(self.layers) > MAX_LAYERS:
            raise UserError(
                "A network may have up to {layers} hidden layers, of 1 to {units} neurons each.",
                layers=MAX_LAYERS,
                units=MAX_UNITS,
            )

    def batch_size(self, training_rows: int) -> int:
        size = self.batch or SMALLEST_AUTOMATIC_BATCH
        while not self.batch and size * AUTOMATIC_STEPS < training_rows:
            size *= 2
        return size

    def rate_at(self, epoch: int) -> float:
        """Epochs count from 0. The planned number plays no part, so a run can be extended."""
        if self.schedule == "constant":
            return self.rate
        rising = ((epoch + 1) / RISING_EPOCHS) ** 2
        falling = max(0.5 ** ((epoch + 1 - RISING_EPOCHS) / HALVING_EPOCHS), LOWEST_RATE_SHARE)
        return self.rate * min(rising, falling)

    def penalty(self, training_rows: int) -> float:
        """Keras's factor. It shrinks as rows grow, because more evidence needs less restraint."""
        return 0.0 if self.regularisation == "none" else self.strength / training_rows


def to_query(recipe: Recipe) -> dict[str, list[str]]:
    """Defaults are written too, so that a link outlives a change of them."""
    query = {field.name: [str(getattr(recipe, field.name))] for field in fields(recipe)}
    layers = "_".join(f"{units}-{activation}" for units, activation in recipe.layers)
    return query | {
        "features": list(recipe.features or [ALL_FEATURES]),
        "layers": [layers or "none"],
    }


def from_query(query: Mapping[str, Sequence[str]]) -> Recipe:
    """Settings that the query lacks keep their defaults."""
    default = Recipe()
    settings: dict[str, Any] = {}
    for name in (field.name for field in fields(Recipe) if query.get(field.name)):
        text = query[name][-1]
        try:
            if name == "features":
                settings[name] = tuple(dict.fromkeys(f for f in query[name] if f != ALL_FEATURES))
            elif name == "layers":
                parts = [part.split("-") for part in text.split("_") if text != "none"]
                settings[name] = tuple(Layer(int(units), kind) for units, kind in parts)
            else:
                settings[name] = type(getattr(default, name))(text)
        except ValueError as error:
            raise UserError(
                "The link's setting “{name}” cannot be “{value}”.", name=name, value=text[:60]
            ) from error
    return replace(default, **settings)


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise UserError(
            "The setting “{name}” must be one of: {choices}.", name=name, choices=", ".join(choices)
        )
