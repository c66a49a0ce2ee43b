import json

import pytest

import records


@pytest.fixture(scope="session")
def report(run, mpit):
    """report(directory, *options): what `mpit report` prints."""
    return lambda *words: run([mpit, "report", *words], check=True).stdout


@pytest.fixture(scope="session")
def report_json(report):
    return lambda *words: json.loads(report(*words, "--json"))


@pytest.fixture(scope="session")
def stencil(tmp_path_factory):
    """The record of a generated job of 64 ranks. Tests must not change it."""
    return records.stencil(tmp_path_factory.mktemp("stencil"), 64)
