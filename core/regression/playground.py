"""One learner's playground: the table, the recipe, the run in hand, and earlier runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..errors import UserError
from ..training import Run, State, View
from .baselines import Baseline, automatic_strength, fit_baselines
from .dataset import Dataset
from .explain import curve
from .job import TRAINER, Checkpoint, Job
from .network import Network, weight_count
from .problem import Problem, prepare
from .recipe import AUTOMATIC, MAX_WEIGHTS, RANGES, Recipe

KEPT_RUNS = 8  # as many as a chart can tell apart
MAX_EPOCHS = int(RANGES["epochs"][1])


class Attempt:
    """A recipe on a data set: checked at once, trained when asked, and extended at will."""

    def __init__(self, problem: Problem, baselines: Mapping[str, Baseline], recipe: Recipe) -> None:
        self.weights = weight_count(len(problem.encoding.names), recipe.layers)
        if self.weights > MAX_WEIGHTS:
            raise UserError(
                "This network has {weights:,} weights, and the limit is {limit:,}. Use fewer or "
                "narrower layers.",
                weights=self.weights,
                limit=MAX_WEIGHTS,
            )
        self.problem, self.recipe, self.baselines = problem, recipe, baselines
        self.run: Run | None = None
        self._before: View | None = None  # where the run stood when it was last extended

    @cached_property
    def settled(self) -> Recipe:
        """The recipe as first planned, with a number in place of an automatic strength."""
        if self.recipe.strength != AUTOMATIC or self.recipe.regularisation == "none":
            return self.recipe
        return replace(self.recipe, strength=automatic_strength(self.problem, self.baselines))

    def start(self, pace: float | None = None, paused: bool = False) -> Run:
        return self._launch(self.recipe.epochs, None, pace, paused)

    def extend(self, epochs: int, pace: float | None = None) -> Run:
        """Train a finished network further, exactly as if that had been planned."""
        finished = self.view()
        assert finished and finished.state is State.FINISHED
        longer = replace(self.recipe, epochs=min(self.recipe.epochs + epochs, MAX_EPOCHS))
        run = self._launch(longer.epochs, finished.result, pace, paused=False)
        self.recipe, self._before = longer, finished
        return run

    def view(self) -> View | None:
        """The run with all its extensions, or None before it has started."""
        view = self.run.view() if self.run else None
        if view and self._before:
            snapshot = view.snapshot if view.history else self._before.snapshot
            return replace(view, history=self._before.history + view.history, snapshot=snapshot)
        return view

    def network(self, view: View) -> Network:
        return Network(self.problem, self.recipe.layers, view.snapshot)

    def _launch(
        self, epochs: int, start: Checkpoint | None, pace: float | None, paused: bool
    ) -> Run:
        problem = self.problem
        job = Job(
            replace(self.settled, epochs=epochs),
            problem.encoding.inputs(problem.rows),
            problem.target_scale.apply(problem.actual).astype(np.float32),
            problem.training_rows,
            float(problem.target_scale.spread),
        )
        self.run = Run(TRAINER, "train", job, start, pace=pace, paused=paused)
        return self.run


@dataclass(frozen=True, eq=False)
class PastRun:
    """What is kept for comparison: no rows and no weights, so it is small whatever the table."""

    number: int
    recipe: Recipe  # with the epochs that were really trained
    features: tuple[str, ...]
    target: str
    errors: dict[str, float]  # of the last epoch
    mse_by_epoch: np.ndarray  # on the test rows if there were any
    curve: tuple[np.ndarray, np.ndarray] | None
    failed: bool


class Playground:
    """Any change of recipe puts the run in hand among the earlier ones."""

    def __init__(self, dataset: Dataset, recipe: Recipe) -> None:
        self.dataset, self.recipe = dataset, recipe
        self.earlier: list[PastRun] = []
        self._attempt: Attempt | None = None
        self._prepared: tuple[Problem, dict[str, Baseline]] | None = None
        self._runs = 0

    def attempt(self) -> Attempt:
        """The run in hand, started or not. Raises if the recipe does not suit the table."""
        if self._prepared is None:
            problem = prepare(self.dataset, self.recipe)
            self._prepared = problem, fit_baselines(problem)
        if self._attempt is None:
            self._attempt = Attempt(*self._prepared, self.recipe)
        return self._attempt

    def use(self, recipe: Recipe) -> None:
        if recipe == self.recipe:
            return
        self.reset()
        if _rows_of(recipe) != _rows_of(self.recipe):
            self._prepared = None
        self.recipe = recipe

    def train(self, pace: float | None) -> Run:
        """Begin afresh."""
        self.reset()
        return self.attempt().start(pace)

    def step(self) -> Run:
        attempt = self.attempt()
        if (view := attempt.view()) and view.state is State.FINISHED:
            return self._extend(1, None)
        run = attempt.run or attempt.start(paused=True)
        run.step()
        return run

    def go_on(self, pace: float | None, further_epochs: int) -> Run:
        """Continue a paused run, or give a finished one further epochs."""
        run = self.attempt().run
        if run is None:  # a setting was changed just as the button was pressed
            return self.train(pace)
        if run.view().state is State.FINISHED:
            return self._extend(further_epochs, pace)
        run.set_pace(pace)
        run.resume()
        return run

    def reset(self) -> None:
        if self._attempt and self._attempt.run:
            self._attempt.run.stop()
        if past := self.in_hand():
            self._runs += 1
            self.earlier = [*self.earlier, past][-KEPT_RUNS:]
        self._attempt = None

    def in_hand(self) -> PastRun | None:
        """The present run in the form of the earlier ones, if it has trained at all."""
        attempt = self._attempt
        if not attempt or not (view := attempt.view()) or not view.history:
            return None
        problem, failed = attempt.problem, view.state is State.FAILED
        metric = "test_mse" if len(problem.test) else "train_mse"
        return PastRun(
            self._runs + 1,
            replace(attempt.recipe, epochs=len(view.history) + failed),
            problem.features,
            problem.target,
            view.history[-1],
            np.array([epoch[metric] for epoch in view.history]),
            curve(problem, attempt.network(view).predict) if problem.has_curve else None,
            failed,
        )

    def _extend(self, epochs: int, pace: float | None) -> Run:
        run = self.attempt().extend(epochs, pace)
        self.recipe = self.attempt().recipe
        return run


def suited_to(dataset: Dataset, recipe: Recipe) -> Recipe:
    """The recipe with the table's own spelling of its columns, or its defaults if it lacks one."""
    found = [dataset.find(heading) for heading in (recipe.target, *recipe.features)]
    target, *features = [column for column in found if column] or [""]
    if None in found:
        target = found[0] or dataset.default_target()
        features = list(dataset.default_features(target))
    return replace(recipe, target=target, features=tuple(dict.fromkeys(features)))


def _rows_of(recipe: Recipe) -> tuple[object, ...]:
    """The settings that decide the rows, their split and their scaling."""
    return recipe.features, recipe.target, recipe.scaling, recipe.test_share, recipe.seed
