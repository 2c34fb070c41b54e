"""Recipes for the cars data, each with what to notice. The tests check that each lesson holds."""

from dataclasses import dataclass, replace

from ..language import N_
from .recipe import Layer, Recipe


@dataclass(frozen=True)
class Preset:
    label: str
    notice: str
    recipe: Recipe
    pace: int = 10  # epochs a second at which the lesson is easy to follow


_PLAIN = Recipe(schedule="constant", regularisation="none")

PRESETS = {
    "default": Preset(
        N_("A good fit"),
        N_(
            "Press Train. The curve starts anywhere, finds the slope, then finds the bend that a "
            "straight line misses."
        ),
        Recipe(),
    ),
    "classic": Preset(
        N_("Classic tutorial"),
        N_(
            "The TensorFlow.js cars tutorial, exactly. It finds a straight line, and in 50 epochs "
            "has only begun on the bend. How far it gets is luck: try other seeds."
        ),
        replace(
            _PLAIN,
            layers=(Layer(20, "linear"), Layer(50, "sigmoid"), Layer(10, "sigmoid")),
            optimiser="adam",
            rate=0.001,
            batch=32,
            epochs=50,
            scaling="minmax",
            test_share=0.0,
        ),
    ),
    "all": Preset(
        N_("All features"),
        N_(
            "Weight, year and the rest say what horsepower cannot. Compare the error with one "
            "feature's, then see which of them the network leans on."
        ),
        Recipe(features=()),
    ),
    "underfitting": Preset(
        N_("Underfitting"),
        N_(
            "Linear layers can only draw a straight line, however many there are. Both errors "
            "stall above the quadratic's, and the residuals form a U."
        ),
        Recipe(layers=(Layer(8, "linear"), Layer(8, "linear")), epochs=60),
    ),
    "overfitting": Preset(
        N_("Overfitting"),
        N_(
            "A large network, few training rows and no regularisation. The curve chases single "
            "cars: the training error keeps falling while the test error climbs."
        ),
        replace(
            _PLAIN,
            features=("Weight_in_lbs",),
            layers=(Layer(64, "relu"),) * 4,
            rate=0.003,
            epochs=1000,
            test_share=0.9,
        ),
        pace=100,
    ),
    "rate": Preset(
        N_("Rate too high"),
        N_(
            "Each step jumps over the best fit, because the learning rate is too high. The "
            "line swings ever wider until training diverges."
        ),
        replace(_PLAIN, layers=(), optimiser="sgd", rate=1.1, batch=512, seed=1),
        pace=2,
    ),
    "unscaled": Preset(
        N_("Unscaled inputs"),
        N_(
            "Weights of thousands of pounds pin every tanh neuron at its limit, so all cars look "
            "alike and the curve stays flat. Turn scaling on and train again."
        ),
        Recipe(features=("Weight_in_lbs",), layers=(Layer(32, "tanh"),) * 2, scaling="none"),
    ),
}


def preset_of(recipe: Recipe) -> str | None:
    """Another seed, or training on for longer, is still that preset."""
    for name, preset in PRESETS.items():
        if replace(recipe, seed=preset.recipe.seed, epochs=preset.recipe.epochs) == preset.recipe:
            return name
    return None
