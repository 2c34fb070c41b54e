"""A visitor's playgrounds in session state, and their settings in the address bar."""

from dataclasses import dataclass, field

import streamlit as st

from ..errors import UserError
from ..regression.dataset import cars, from_table
from ..regression.playground import Playground, suited_to
from ..regression.presets import PRESETS, preset_of
from ..regression.recipe import Recipe, from_query, to_query
from ..tables import read_table

Query = dict[str, list[str]]
_KEYS = (*to_query(Recipe()), "table")


@dataclass
class Session:
    """The cars and the user's own table each have a playground, so switching loses nothing."""

    cars: Playground = field(default_factory=lambda: Playground(cars(), Recipe()))
    own: Playground | None = None
    on_own_table: bool = False
    linked: tuple[str, Recipe] | None = None  # a link's table and recipe, until that is uploaded
    pace: int = PRESETS["default"].pace  # 0 is as fast as possible
    error: UserError | None = None  # from a callback, for the page to show
    written: Query = field(default_factory=dict)

    @property
    def playground(self) -> Playground | None:
        return self.own if self.on_own_table else self.cars

    def upload(self, name: str, content: bytes) -> None:
        dataset = from_table(read_table(name, content))
        recipe = self.linked[1] if self.linked else self.own.recipe if self.own else Recipe()
        self.own, self.linked = Playground(dataset, suited_to(dataset, recipe)), None

    def follow(self, query: Query) -> None:
        recipe, table = from_query(query), query.get("table", [""])[-1]
        self.on_own_table = bool(table)
        if table and not (self.own and self.own.dataset.name == table):
            self.own, self.linked = None, (table, recipe)
            return
        assert self.playground
        dataset = self.playground.dataset
        for heading in (recipe.target, *recipe.features):
            dataset.column(heading)
        self.playground.use(suited_to(dataset, recipe))
        if preset := preset_of(recipe):
            self.pace = PRESETS[preset].pace

    def query(self) -> Query:
        if not self.on_own_table:
            return to_query(self.cars.recipe)
        if self.own:
            return to_query(self.own.recipe) | {"table": [self.own.dataset.name]}
        return to_query(self.linked[1]) | {"table": [self.linked[0]]} if self.linked else {}


def session() -> Session:
    if "regression" not in st.session_state:
        st.session_state["regression"] = Session()
    return st.session_state["regression"]


def keep_in_step_with_address(state: Session) -> None:
    """An address that this page did not write is a link or the back button, and is followed."""
    address = {key: st.query_params.get_all(key) for key in _KEYS if key in st.query_params}
    if address and address != state.written:
        try:
            state.follow(address)
        except UserError as error:
            state.error = error
    state.written = state.query()
    if address != state.written:
        others = {key: st.query_params.get_all(key) for key in st.query_params if key not in _KEYS}
        st.query_params.from_dict(others | state.written)
