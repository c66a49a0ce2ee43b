"""`mpit list`, the help texts and the man page."""

import json
import re

import pytest

SUBCOMMANDS = ["run", "report", "diff", "top", "tune", "list"]


@pytest.fixture
def list_variables(mpit, run, mpi):
    def by_name(*words, **options):
        command = [mpit, "list", "--json", "--mpi", mpi.name, *words]
        found = json.loads(run(command, check=True, **options).stdout)
        return {entry["name"]: entry for entry in found["variables"]}

    return by_name


def test_the_tree_shows_everything(mpit, run, mpi, list_variables, allreduce_choice):
    text = run([mpit, "list", "--mpi", mpi.name], check=True).stdout
    everything = list_variables()
    assert {"mpit.peer.sent_bytes", "mpit.finalize", allreduce_choice[0]} <= set(everything)
    assert set(everything) <= set(text.split())
    assert re.search(r"^mpit\b.*^  mpit\.p2p\b.*^    mpit\.p2p\.sent_bytes ", text, re.M | re.S)
    assert "\x1b" not in text


def test_values_and_choices(mpit, run, list_variables, allreduce_choice):
    name, value, other = allreduce_choice
    environment = {name: value, f"OMPI_MCA_{name}": value}
    entry = list_variables(name, env=environment)[name]
    assert entry["value"] == value and other in entry["choices"]
    text = run([mpit, "list", name], env=environment).stdout
    assert f"{name} = {value}" in text and other in text


@pytest.mark.single_build
def test_filters(list_variables):
    assert set(list_variables("MPIT.MPI_SEND.")) == {
        f"mpit.MPI_Send.{what}" for what in ("calls", "bytes", "seconds")
    }
    assert set(list_variables("mpit.p2p.[rs]e*_bytes")) == {
        "mpit.p2p.sent_bytes", "mpit.p2p.received_bytes"}
    entries = list_variables("--kind", "control,event", "mpit.").values()
    assert {entry["kind"] for entry in entries} == {"control", "event"}
    entries = list_variables("-v", "user-basic").values()
    assert {entry["verbosity"] for entry in entries} == {"user-basic"}


@pytest.mark.single_build
def test_no_match_names_the_nearest(mpit, run):
    result = run([mpit, "list", "sync_colectives"])
    assert (result.returncode, result.stdout) == (1, "")
    assert "mpit.sync_collectives" in result.stderr


@pytest.mark.single_build
@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_the_man_page_has_every_option(mpit, run, prefix, subcommand):
    page = (prefix / "share" / "man" / "man1" / "mpit.1").read_text().replace("\\-", "-")
    section = page.split(f".SS mpit {subcommand}\n")[1].split("\n.S")[0]
    text = run([mpit, subcommand, "--help"], check=True).stdout
    options = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.M)) - {"--help"}
    assert options and options <= set(re.findall(r"--[\w-]+", section))


@pytest.mark.single_build
@pytest.mark.parametrize("words", [[], ["rnu"], ["run"], ["run", "--"], ["run", "--sett", "x"]])
def test_misuse_points_to_help(mpit, run, words):
    result = run([mpit, *words])
    assert (result.returncode, result.stdout) == (2, "") and "--help" in result.stderr


@pytest.mark.library("openmpi")
def test_a_string_longer_than_the_library_declares(list_variables):
    name, value = "mpi_show_mca_params_file", "x" * 20_000
    assert list_variables(name, env={f"OMPI_MCA_{name}": value})[name]["value"] == value
