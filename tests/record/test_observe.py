"""Observing recorders from C."""

from support.host import output_of


def test_a_timed_recorder_is_observed_and_an_untimed_one_is_passed_over(build):
    output_of(build.program("observe"))
