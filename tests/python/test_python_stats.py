"""Stats and Delta, with samples of a real GHC program."""

import json
import operator
import pickle

import pandas
import pytest

import rtsstats
from rtsstats import abi
from support.processes import Children
from support.workload import Workload


@pytest.fixture(scope="module")
def samples():
    """Before the first GC, after a major GC, and after two more."""
    with Children() as children:
        target = Workload.start(children, "threaded", "-T")
        with rtsstats.attach(target.pid) as process:
            taken = [process.read()]
            for commands in (["retain 2", "major"], ["allocate 8", "major", "major"]):
                target.do(*commands)
                taken.append(process.read())
    return taken


@pytest.fixture
def stats(samples):
    return samples[-1]


def restored(state):
    """A sample as a pickle with this state would give it."""
    stats = object.__new__(rtsstats.Stats)
    stats.__setstate__(state)
    return stats


def test_fields_equal_the_programs_own(workload):
    target = workload("threaded", "-T", "-A32m")
    target.do("retain 2", "major")
    with rtsstats.attach(target.pid) as process:
        stats = process.read()
    own = target.own_stats()
    for name in ("gcs", "major_gcs", "allocated_bytes", "max_live_bytes", "gc_cpu_ns"):
        assert getattr(stats, name) == own[name] > 0
    for name in ("gen", "live_bytes", "copied_bytes", "elapsed_ns"):
        assert getattr(stats.gc, name) == own[f"gcdetails_{name}"] > 0
    assert (stats.pid, stats.runtime, stats.consistency) == (target.pid, "ghc", "exact")


def test_absent_is_none_and_zero_is_zero(samples, stats):
    assert (samples[0].gcs, samples[0].gc.live_bytes) == (0, None)
    assert (stats.gc.compact_bytes, stats.threads_total, stats.gc_percent) == (0, None, None)


def test_every_property_reads_its_own_field():
    numbers = [field for field in abi.fields() if field.kind != "code"]
    state = {f.name: -f.offset if f.type == "int64" else 2**63 + f.offset for f in numbers}
    full, zero, empty = restored(state), restored(dict.fromkeys(state, 0)), restored({})
    for name, value in state.items():
        get = operator.attrgetter(name)
        assert (get(full), get(zero), get(empty)) == (value, 0, None)
        assert get(restored({name: 0})) == 0
        assert abi.peek(bytes(full), name) == value


def test_codes_are_words_even_when_zero_or_unknown():
    stats = restored({"gc_state": 0, "runtime": 99})
    assert (stats.gc_state, stats.runtime, stats.times_at) == ("mutator", "99", None)


def test_as_dict_is_the_commands_json(workload, plain_cli):
    target = workload("threaded", "-T")
    target.do("retain 2", "major")
    with rtsstats.attach(target.pid, os_fields=True) as process:
        ours, theirs = process.read().as_dict(), plain_cli.get(target.pid)
    moving = ["sampled_ns", "sampled_unix_ns", "process_cpu_ns", "process_rss_bytes"]
    for sample in (ours, theirs):
        sample.update({name: type(sample[name]).__name__ for name in moving})
    assert json.dumps(ours) == json.dumps(theirs)


def test_a_flat_dict_has_the_flat_names(stats):
    assert list(stats.as_dict(flat=True).items()) == [
        ("format_version", 1),
        ("runtime_version", stats.runtime_version),
        *((field.flat_name, operator.attrgetter(field.name)(stats)) for field in abi.fields()),
    ]


def test_samples_make_a_data_frame(samples):
    nested = pandas.DataFrame(s.as_dict() for s in samples)
    assert nested["allocated_bytes"].tolist() == [s.allocated_bytes for s in samples]
    assert nested["sampled_unix_ns"].dtype == "int64"
    flat = pandas.DataFrame(s.as_dict(flat=True) for s in samples)
    assert flat["last_gc_live_bytes"].isna().tolist() == [True, False, False]


def test_samples_are_immutable(stats):
    for view, name in ((stats, "gcs"), (stats, "gc"), (stats, "other"), (stats.gc, "gen")):
        with pytest.raises(AttributeError):
            setattr(view, name, 1)


def test_samples_cannot_be_made_directly():
    with pytest.raises(TypeError, match="attach"):
        rtsstats.Stats()


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickling_keeps_the_value(samples, stats, protocol):
    for value in (samples[0], stats, stats.gc, stats - samples[0]):
        data = pickle.dumps(value, protocol)
        twin = pickle.loads(data)
        assert (twin, hash(twin), repr(twin)) == (value, hash(value), repr(value))
        assert b"rtsstats._" not in data
    assert bytes(pickle.loads(pickle.dumps(stats, protocol))) == bytes(stats)


def test_a_pickle_from_another_release_loads():
    stats = pickle.loads(
        b"ccopy_reg\n_reconstructor\n(crtsstats\nStats\nc__builtin__\nobject\nNtR"
        b"(Vruntime_version\nV9.6.4\nVgcs\nI7\nVgc.gen\nI0\nVfield_of_the_future\nI1\ndb."
    )
    assert (stats.runtime_version, stats.gcs, stats.gc.gen, stats.pid) == ("9.6.4", 7, 0, None)


def test_equality_is_by_value(samples, stats):
    assert len({*samples, *samples}) == len(samples)
    assert stats.gc == stats.gc != samples[1].gc
    assert restored({"gcs": 0}) != restored({}) != restored({"runtime_version": "9.6.4"})
    assert stats != stats.as_dict()


def test_repr_shows_the_main_figures(samples, stats):
    assert repr(stats).startswith(f"<rtsstats.Stats pid={stats.pid}, runtime='ghc', ")
    assert f"major_live_bytes={stats.major_live_bytes}" in repr(stats)
    assert f" live_bytes={stats.gc.live_bytes}" in repr(stats.gc)
    assert repr(restored({}).gc) == "<rtsstats.GCDetails with no values>"


def test_a_delta_has_the_rise_of_counters_and_the_last_of_the_rest(samples):
    _, before, after = samples
    delta = after - before
    assert isinstance(delta, rtsstats.Delta)
    assert delta.allocated_bytes == after.allocated_bytes - before.allocated_bytes > 7 << 20
    assert delta.sampled_ns == after.sampled_ns - before.sampled_ns
    assert (delta.max_live_bytes, delta.gc) == (after.max_live_bytes, after.gc)
    assert delta.share_passes is None
    assert list(delta.as_dict()) == list(after.as_dict())[1:]


def test_rates_are_per_second(samples):
    delta = samples[2] - samples[1]
    assert delta.rate("gcs") == pytest.approx(delta.gcs / (delta.sampled_ns / 1e9))
    assert delta.rate("share_passes") is None
    assert (samples[1] - samples[1]).rate("gcs") is None
    for name, message in (("max_live_bytes", "not a counter"), ("nonsense", "unknown field")):
        with pytest.raises(rtsstats.InvalidError, match=message):
            delta.rate(name)


def test_a_delta_needs_two_samples_of_one_process_in_order(samples, stats, workload):
    with rtsstats.attach(workload("threaded").pid) as process:
        stranger = process.read()
    with pytest.raises(rtsstats.InvalidError, match="process"):
        stranger - stats
    with pytest.raises(rtsstats.InvalidError):
        samples[0] - stats
    with pytest.raises(TypeError):
        stats - (stats - samples[0])
