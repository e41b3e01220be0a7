import errno
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import tracemalloc
from collections import Counter

import pyarrow.parquet as pq
import pytest

from jevc import assets
from jevc.dataset import bulk, pipeline
from jevc.dataset.pipeline import Options, compile_specs
from jevc.dataset.spec import load
from jevc.dataset.workers import processes
from jevc.formats.items.schema import SCHEMA
from tests.cases.search.policies import rental
from tests.compiling import Row, bundled_text, compiled

pytestmark = pytest.mark.slow

RENTAL = assets.SPECS / "rental.jev"
SMALL_SPACE = """
    param limit: int 40..59
    fact x: int 0..99
    fact customer: person
    fact extra: int 0..9 when x > 90
    noul q "Over?"
        yes if x > limit
        no otherwise
"""


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(bulk, "CHUNK", 2_048)


def rows_in(path):
    return [Row(cells) for cells in pq.read_table(path).to_pylist()]


def cases_in(path):
    return {(row.params["limit"], row.record["x"]) for row in rows_in(path)}


def test_a_large_set_streams_and_keeps_the_promises(jevc, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_RESERVED", 3_000)  # so that the cases outgrow their first room
    run = jevc("compile", RENTAL, "--items", 10_003, "-o", tmp_path / "a.parquet")
    assert pq.ParquetFile(tmp_path / "a.parquet").num_row_groups == 5
    assert pq.read_schema(tmp_path / "a.parquet") == SCHEMA
    rows = rows_in(tmp_path / "a.parquet")
    assert [row.id for row in rows] == [f"rules7-rental-{number:05}" for number in range(10_003)]
    assert [row.gold for row in rows] == [rental(row.record, row.params) for row in rows]
    assert sorted(Counter(row.gold for row in rows).values()) == [2000, 2000, 2001, 2001, 2001]
    assert sum("policy" in row.notes for row in rows) == 5
    assert 0.1 < sum(row.notes["edge"] for row in rows[2000:]) / 8003 < 0.8
    read = ("age", "years_licensed", "suspended", "payment", "car_class")
    cases = {(*row.params.values(), *map(row.record.get, read)) for row in rows}
    assert f"distinct cases       {len(cases):,}\n" in run.out
    assert "232 of 10,003 rows" in run.out


def test_a_question_is_stored_once_though_unused_params_differ(jevc, tmp_path):
    (tmp_path / "s.jev").write_text(
        "param low: int 1..9\nparam high: int 90..99\nparam test: pick x < low, x > high\n"
        'fact x: int 0..100\nfact customer: person\nnoul q "Odd?"\n    yes if test\n    no otherwise\n'
    )
    assert jevc("compile", tmp_path / "s.jev", "--items", 2_000, "-o", tmp_path / "a.parquet").status == 0
    file = pq.ParquetFile(tmp_path / "a.parquet")
    stored = file.metadata.row_group(0).column(SCHEMA.names.index("questions")).total_uncompressed_size
    assert stored < 1.5 * sum(map(len, set(file.read()["questions"].to_pylist())))


def test_duplicates_across_chunks_are_drawn_again():
    rows = compiled(SMALL_SPACE.replace("person", "int 0..9"), items=9_000).rows
    assert len({(row.state, row.params["limit"]) for row in rows}) == 9_000
    by_limit = Counter((row.params["limit"], row.gold) for row in rows)
    assert all(by_limit[limit, "true"] == by_limit[limit, "false"] for limit in range(40, 60))


def test_tied_facts_that_a_pick_leaves_unread_keep_their_values(jevc, tmp_path):
    """The seed fixes them, however the hits of the sampler's rounds are put together."""
    (spec := tmp_path / "t.jev").write_text(
        "param test: pick x + z = 100, y > 50\nfact customer: person\nfact x, y, z: int 0..99\n"
        'assume y >= x - 20 and y <= x + 20\nchoice decision "What now?"\n'
        '    go "Go" if test\n    stop "Stop" otherwise\n'
    )
    jevc("compile", spec, "--items", 4_000, "-o", tmp_path / "t.parquet")
    assert sum(row.record["y"] for row in rows_in(tmp_path / "t.parquet")) == 199035


def test_workers_give_the_rows_of_one_process(jevc, tmp_path):
    (tmp_path / "tight.jev").write_text(SMALL_SPACE.replace("\n    ", "\n").replace("person", "int 0..9"))
    for workers in (1, 2, 3):
        output = tmp_path / f"{workers}.parquet"
        assert (
            jevc(
                "compile", tmp_path / "tight.jev", "--items", 9_000, "--workers", workers, "-o", output
            ).status
            == 0
        )
        assert pq.read_table(output) == pq.read_table(tmp_path / "1.parquet")


@pytest.mark.parametrize("name", ["a.parquet", "folder"])
@pytest.mark.parametrize(
    ("workers", "cores", "threaded"), [(1, 8, False), (2, 2, False), (2, 3, True), (3, 2, True)]
)
def test_a_thread_writes_where_workers_need_it(jevc, tmp_path, monkeypatch, name, workers, cores, threaded):
    writers = set()
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setattr(pq.ParquetWriter, "write_table", lambda *_: writers.add(threading.current_thread()))
    jevc("compile", RENTAL, "--items", 5_000, "--workers", workers, "-o", tmp_path / name)
    assert [writer is not threading.current_thread() for writer in writers] == [threaded]


@pytest.mark.parametrize("row", [0, 7_000, 9_999])
def test_a_failure_of_the_writing_thread_keeps_the_old_file(jevc, tmp_path, monkeypatch, row):
    def full(writer, table):
        if f"rules7-rental-{row:04}" in table["id"].to_pylist():
            raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(pq.ParquetWriter, "write_table", full)
    (output := tmp_path / "a.parquet").write_text("old")
    run = jevc("compile", RENTAL, "--items", 10_000, "--workers", 3, "-o", output)
    assert (run.status, "No space left" in run.err, output.read_text()) == (1, True, "old")


def test_a_worker_that_dies_ends_the_compile_with_a_message(jevc, tmp_path, monkeypatch):
    def killing(writer, table):
        for child in multiprocessing.active_children():
            child.kill()

    monkeypatch.setattr(pq.ParquetWriter, "write_table", killing)
    run = jevc("compile", RENTAL, "--items", 200_000, "--workers", 2, "-o", tmp_path / "a.parquet")
    assert (run.status, "a worker process died" in run.err, list(tmp_path.iterdir())) == (1, True, [])


def test_a_dask_cluster_gives_the_same_rows_though_a_worker_is_killed(jevc, tmp_path):
    import distributed

    options = ("compile", RENTAL, "--items", 40_000, "-o")
    cluster = distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address=None,
        processes=False,
        protocol="tcp://",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            cluster.scheduler_address,
            "--no-nanny",
            "--nthreads=1",
            "--host=127.0.0.1",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
        ]
        workers = [subprocess.Popen([*command, f"--name={n}"], stderr=subprocess.DEVNULL) for n in range(2)]
        killed = threading.Event()

        class Killer(distributed.SchedulerPlugin):
            def transition(self, key, start, finish, *args, **kwargs):
                if finish == "processing" and cluster.scheduler.n_tasks > 5 and not killed.is_set():
                    killed.set()
                    workers[int(cluster.scheduler.tasks[key].processing_on.name)].kill()

        try:
            client.wait_for_workers(2, timeout=60)
            cluster.scheduler.add_plugin(Killer())
            run = jevc(*options, tmp_path / "cluster.parquet", "--scheduler", cluster.scheduler_address)
            assert (run.status, killed.is_set(), len(client.nthreads())) == (0, True, 1)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    jevc(*options, tmp_path / "alone.parquet")
    assert pq.read_table(tmp_path / "cluster.parquet") == pq.read_table(tmp_path / "alone.parquet")


def test_a_fault_of_the_spec_comes_before_one_of_the_cluster(jevc, tmp_path):
    (spec := tmp_path / "bad.jev").write_text("fact x: whole 0..9\n")
    run = jevc("compile", spec, "--scheduler", "tcp://127.0.0.1:1", "-o", tmp_path / "a.parquet")
    assert (run.status, "bad.jev:1" in run.err, "Dask" in run.err) == (1, True, False)


def test_workers_ignore_ctrl_c_from_their_start():
    with processes(1) as workers:
        (child,) = multiprocessing.active_children()
        os.kill(child.pid, signal.SIGINT)
        assert workers.executor.submit(os.getpid).result() == child.pid


def test_a_missing_dask_gets_the_install_command(jevc, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = jevc("compile", RENTAL, "--scheduler", "tcp://127.0.0.1:1", "-o", tmp_path / "a.parquet")
    assert run.status == 1
    assert 'pip install ".[dask]"' in run.err


@pytest.mark.parametrize("count", [400, 6_000])
def test_exclude_leaves_out_every_case_though_the_spec_was_edited(jevc, tmp_path, count):
    (tmp_path / "test.jev").write_text("state lines\n" + SMALL_SPACE.replace("\n    ", "\n"))
    (tmp_path / "train.jev").write_text(
        SMALL_SPACE.replace("\n    ", "\n").replace("customer: person", "firm: company")
    )
    jevc("compile", tmp_path / "test.jev", "-o", tmp_path / "test.parquet")
    held_out = {
        (row.params["limit"], int(row.state.split("\n")[0][3:])) for row in rows_in(tmp_path / "test.parquet")
    }
    train = ("compile", tmp_path / "train.jev", "--items", count, "-o", tmp_path / "train.parquet")
    jevc(*train)
    assert cases_in(tmp_path / "train.parquet") & held_out
    run = jevc(*train, "--exclude", tmp_path / "test.parquet")
    assert "the cases of 400 rows" in run.out
    assert not cases_in(tmp_path / "train.parquet") & held_out
    assert Counter(row.gold for row in rows_in(tmp_path / "train.parquet")) == {
        "true": count // 2,
        "false": count // 2,
    }


def test_exclude_covers_missing_pairs_and_worlds(jevc, tmp_path):
    (tmp_path / "pairs.jev").write_text(bundled_text("rental").replace("items 400", "items 10\nmissing 20"))
    specs = tmp_path / "pairs.jev", assets.SPECS / "small_games" / "nim.jev"
    jevc("compile", *specs, "-o", tmp_path / "a.parquet")
    assert (
        jevc("compile", *specs, "-o", tmp_path / "b.parquet", "--exclude", tmp_path / "a.parquet").status == 0
    )
    first, second = ({(row.state, row.questions) for row in rows_in(tmp_path / f"{n}.parquet")} for n in "ab")
    assert len(first) == len(second)
    assert not first & second


def test_an_answer_whose_every_case_is_excluded_runs_out(jevc, tmp_path):
    spec, test = tmp_path / "over.jev", tmp_path / "test.parquet"
    spec.write_text('fact x: int 0..999\nnoul q "Over?"\n    yes if x > 499\n    no otherwise\n')
    jevc("compile", spec, "--items", 1_000, "-o", test)
    spec.write_text(spec.read_text() + "fact customer: person\nfact shop: company\n")
    result = jevc("compile", spec, "--exclude", test, "-o", tmp_path / "train.parquet")
    assert (result.status, "ran out after 0" in result.err) == (1, True)


def test_long_states_come_in_smaller_chunks(jevc, tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "_CHUNK_BYTES", 1_000_000)
    state = 'state "{{ x }}' + "." * 1_000 + '"'
    spec = f'{state}\nfact x: int 0..99999\nnoul q "Over?"\n    yes if x > 49999\n    no otherwise\n'
    (tmp_path / "long.jev").write_text(spec)
    jevc("compile", tmp_path / "long.jev", "--items", 4_500, "-o", tmp_path / "long.parquet")
    groups = pq.read_metadata(tmp_path / "long.parquet")
    sizes = [groups.row_group(number).num_rows for number in range(groups.num_row_groups)]
    assert (sum(sizes), max(sizes[1:]) <= 1_000) == (4_500, True)


def test_a_spec_that_waits_its_turn_holds_no_room_for_its_items():
    spec, options = load(RENTAL), Options(items=10_000_000)
    tracemalloc.start()
    run = compile_specs([spec], options)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 4 * run.size
