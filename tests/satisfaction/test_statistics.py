"""Quick runs of benchmarks/report_statistics.py, and the pieces against references."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.report_statistics import MONDAY, Site, any_finding, called, coverage
from core.satisfaction.contrasts import holm
from core.satisfaction.findings import AFTERNOON, ALL_DAY, EVERY_DAY, WEEKEND
from core.satisfaction.intervals import estimate
from core.satisfaction.scores import points
from core.satisfaction.verdicts import judge
from core.store.logbook import Fix

SPOT, DAY, HOUR = np.ogrid[:5, :56, :24]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("days", [3, 7, 28])
def test_intervals_cover_the_truth_95_times_in_100(days):
    assert 0.92 <= coverage(Site(1), days, 800) <= 0.98


def test_intervals_allow_for_weather_that_runs_over_days():
    assert coverage(Site(1, correlation=0.5), 28, 800) >= 0.9


@pytest.mark.parametrize("site", [Site(), Site(correlation=0.5), Site(1, 30, 0.5)])
def test_a_site_with_no_differences_seldom_has_a_finding(site):
    assert any_finding(site, 28, 60) <= 0.05


@pytest.mark.parametrize(("correlation", "most"), [(0, 0.06), (0.5, 0.08)])
def test_a_change_of_season_does_not_make_a_useless_fix_look_good(correlation, most):
    assert called(Site(correlation=correlation), 14, 0, 300) <= most


def test_a_real_gain_of_five_points_is_found():
    assert called(Site(), 14, 5, 300) >= 0.75


@pytest.mark.parametrize("spots", [2, 3, 5])
def test_one_bad_spot_does_not_make_the_others_look_good(rng, spots):
    (finding,) = Site(spots).findings(rng, 28, -15 * (SPOT[:spots] == 1))
    assert (finding.spot, finding.weekdays, finding.hours) == ("spot 1", EVERY_DAY, ALL_DAY)
    assert finding.gap == pytest.approx(-15, abs=2.5)


def test_a_finding_names_the_time_when_the_trouble_is(rng):
    finding = Site().findings(rng, 28, -14 * (SPOT == 2) * (DAY % 7 >= 5) * (HOUR >= 12))[0]
    assert (finding.spot, finding.weekdays, finding.hours) == ("spot 2", WEEKEND, AFTERNOON)


def test_a_certain_gap_below_three_points_is_not_told(rng):
    assert Site(visits=1e5, own_points=0.1).findings(rng, 28, -2 * (SPOT == 0)) == []


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (-14 * (HOUR == 13), {"kind": "hours", "hours": (13, 14)}),
        (-16 * (DAY % 7 == 0), {"kind": "weekdays", "weekdays": (0,)}),
        (-14 * (DAY >= 28), {"kind": "trend", "since": MONDAY + timedelta(28)}),
    ],
)
def test_a_site_with_one_camera_has_findings_of_its_own(rng, effect, expected):
    finding = Site(1).findings(rng, 28, effect)[0]
    assert finding == replace(finding, spot="spot 0", **expected)
    assert finding.gap < -8


def test_a_spot_that_falls_behind_the_others_is_found(rng):
    findings = Site().findings(rng, 28, -10 * (SPOT == 3) * (DAY >= 42))
    assert (findings[0].kind, findings[0].spot) == ("spot_trend", "spot 3")


def verdicts(daily, known_days, *others):
    fix = Fix(1, 0, MONDAY + timedelta(28), "", 14)
    known = daily.pick(slice(None), slice(known_days))
    return judge(fix, "", [fix, *others], list(range(len(daily.points))), known, MONDAY)


def test_a_verdict_waits_for_its_window_and_then_stands(rng):
    daily = Site().simulate(rng, 56, 12 * (SPOT == 0) * (DAY >= 28))[0]
    assert [verdicts(daily, days).days_needed for days in (20, 28, 41, 42)] == [22, 14, 1, 0]
    assert verdicts(daily, 41).verdict == "undecided"
    assert verdicts(daily, 42) == verdicts(daily, 56)
    assert verdicts(daily, 42).verdict == "better"


def test_an_unclear_fix_gets_one_more_look(rng):
    daily = Site().simulate(rng, 56)[0]
    assert [verdicts(daily, days).days_needed for days in (42, 50, 56)] == [14, 6, 0]


def test_a_camera_that_was_off_delays_the_verdict(rng):
    daily = Site().simulate(rng, 56, 12 * (SPOT == 0) * (DAY >= 28))[0]
    for sums in (daily.readable, daily.points, daily.squares):
        sums[0, 28:40] = 0
    assert verdicts(daily, 42).days_needed == 5
    assert verdicts(daily, 47).verdict == "better"


def test_spots_that_were_fixed_or_disturbed_are_no_comparison(rng):
    daily = Site().simulate(rng, 56, -20 * (SPOT == 1) * (DAY >= 28))[0]
    found = verdicts(daily, 56, Fix(2, 4, MONDAY + timedelta(30), "", 14))
    assert (found.verdict, found.compared_with) == ("undecided", 2)


def test_up_to_a_week_the_interval_is_the_plain_jackknife_with_students_t():
    from scipy import stats

    means = np.array([10.0, 25, 18, 30, 12])
    found = estimate(np.full((1, 5), 1e4), 1e4 * means[None], 1e4 * means[None] ** 2)
    expected = stats.t.interval(0.95, 4, means.mean(), stats.sem(means))
    assert (found.low[0], found.high[0]) == pytest.approx(expected, abs=0.051)


@given(st.lists(st.floats(0, 0.06), min_size=1, max_size=8))
def test_holm_agrees_with_statsmodels(p_values):
    from statsmodels.stats.multitest import multipletests

    adjusted = multipletests(p_values, method="holm")[1]
    clear = abs(adjusted - 0.05) > 1e-9
    assert (holm(np.array(p_values), 0.05) == (adjusted <= 0.05))[clear].all()


@given(st.integers(0, 1000), st.lists(st.integers(-1, 1), min_size=7, max_size=7))
def test_the_correction_undoes_any_models_average_errors(seed, grouping):
    rng = np.random.default_rng(seed)
    response = 0.6 * np.eye(7) + 0.4 * rng.dirichlet(np.ones(7), 7)
    shares = rng.dirichlet(np.ones(7))
    assert shares @ response @ points(grouping, response) == pytest.approx(100 * shares @ grouping)
