"""--set and --config."""

import pytest
import rank_files

CONFIG = "mpit.sync_collectives = on\nmpit.exchange_placement = off\n"
EXPECTED = {"mpit.sync_collectives": "true", "mpit.exchange_placement": "false"}


@pytest.fixture
def apply_config(mpit_run, tmp_path):
    """Runs a config file, and gives what the job was told or the refusal."""

    def run_config(content, *options):
        config = tmp_path / "my.conf"
        config.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = mpit_run(["printenv", "MPIT_RECORD_SETTINGS"], "--config", config, *options)
        if result.returncode == 0:
            return dict(line.split("=", 1) for line in result.stdout.split())
        assert (result.returncode, result.stdout) == (2, "")
        return result.stderr

    return run_config


def test_settings_take_effect(mpit_run, mpi, scenarios, record, allreduce_choice):
    name, value, _ = allreduce_choice
    options = ["--set", f"{name.lower()}={value.upper()}", "--set", "mpit.sync_collectives=1"]
    result = mpit_run(mpi.launch(2, scenarios, "communicators"), *options, check=True)
    expected = {name: value, "mpit.sync_collectives": "true"}
    if mpi.name == "openmpi":
        expected["coll_tuned_use_dynamic_rules"] = "true"
    assert {s["name"]: s["value"] for s in rank_files.run_file(record)["asked"]} == expected
    for rank in rank_files.ranks(record):
        assert {s["name"]: s["value"] for s in rank["setting"]} == expected
        assert rank.value("mpit.collective.imbalance_seconds") > 0
    assert name in result.stderr and value in result.stderr


@pytest.mark.library("mpich")
def test_a_string_variable_takes_effect(mpit_run, mpi, scenarios, record):
    setting = "MPIR_CVAR_DEFAULT_THREAD_LEVEL=MPI_THREAD_SERIALIZED"
    result = mpit_run(mpi.launch(1, scenarios, "thread_level"), "--set", setting, check=True)
    assert result.stdout == "serialized\n"
    assert rank_files.ranks(record)[0]["setting"][0]["value"] == "MPI_THREAD_SERIALIZED"


@pytest.mark.library("mpich")
def test_a_misspelt_string_is_refused_too(mpit_run):
    for setting, hint in [
        ("MPIR_CVAR_IBCAST_TREE_TYPE=knomial1", "Did you mean knomial_1"),
        ("MPIR_CVAR_DEFAULT_THREAD_LEVEL=MPI_THREAD_MULTIPEL", "MPI_Init fails"),
    ]:
        result = mpit_run(["echo", "ran"], "--set", setting)
        assert (result.returncode, result.stdout) == (2, "") and hint in result.stderr


@pytest.mark.library("mpich")
def test_a_bound_variable_is_set_on_each_object(mpit_run, mpi, scenarios, record):
    setting = "mpit.comm.assert_no_any_tag=true"
    mpit_run(mpi.launch(2, scenarios, "communicators"), "--set", setting, check=True)
    for rank in rank_files.ranks(record):
        assert rank["setting"][0]["value"] == "true" and "error" not in rank["setting"][0]
        assert [comm["assertions"] for comm in rank["comm"]] == [1] * 4


@pytest.mark.parametrize(
    "setting, hint",
    [
        ("mpit.sync_colectives=1", "mpit.sync_collectives"),
        ("sync_collectives=1", "mpit.sync_collectives"),
        ("mpit.sync_collectives=maybe", "false, true"),
        ("mpit.sync_collectives", "NAME=VALUE"),
        ("mpit.version=9", "mpit.version"),
        ("mpit.mpi.calls=0", "not a control variable"),
        ("mpit.file.cb_nodes=4k", "a number"),
        ("{name}X={value}", "{name}"),
        ("{name}={value}x", "Did you mean {value}?"),
        ("{name}=999", "{value}"),
    ],
)
def test_a_bad_setting_is_refused_before_the_job(mpit_run, record, allreduce_choice, setting, hint):
    words = dict(zip(["name", "value"], allreduce_choice))
    result = mpit_run(["echo", "ran"], "--set", setting.format(**words))
    assert (result.returncode, result.stdout) == (2, "")
    assert hint.format(**words) in result.stderr
    assert not record.exists()


@pytest.mark.single_build
@pytest.mark.parametrize(
    "content",
    [
        CONFIG,
        "\ufeff" + CONFIG.replace("\n", "\r\n"),
        CONFIG.replace("\n", "\r").upper().strip(),
        "\n \n" + CONFIG.replace(" ", "\u00a0\t").replace("\n", " \n\n  "),
        "# caf\xe9\n".encode("latin-1") + CONFIG.replace("\n", " # why = this\n").encode(),
        "export MPIT_SYNC_COLLECTIVES='1'\nMPIT_EXCHANGE_PLACEMENT=\u201cNo\u201d\n",
        "export\t" + CONFIG.replace("\n", "\u00a0#\u00a0copied from a page\n"),
        "mpit.sync_collectives=off\n" + CONFIG,
    ],
)
def test_a_config_file_however_it_was_saved(apply_config, content):
    assert apply_config(content) == EXPECTED


@pytest.mark.single_build
def test_set_overrides_the_config_file(apply_config):
    seen = apply_config(CONFIG, "--set", "mpit.sync_collectives=no")
    assert seen == {**EXPECTED, "mpit.sync_collectives": "false"}


@pytest.mark.single_build
def test_a_bad_config_file_is_refused_with_its_cause(apply_config, mpit_run, tmp_path):
    assert "my.conf:4: expected NAME=VALUE" in apply_config(CONFIG + "\r\nmpit.version\n")
    assert "my.conf:2: no control variable" in apply_config("\nmpit.x = 1")
    assert "UTF-16" in apply_config(CONFIG.encode("utf-16"))
    assert "1 MiB" in mpit_run(["true"], "--config", "/dev/zero").stderr
    assert "Is a directory" in mpit_run(["true"], "--config", tmp_path).stderr
    assert "No such file" in mpit_run(["true"], "--config", tmp_path / "none").stderr


@pytest.mark.single_build
@pytest.mark.no_sanitizer
def test_fuzzing_the_config_reader(run, source_root, tmp_path):
    sources = ["test/run/config_fuzzer.cpp", "mpit/launch/config.cpp", "mpit/text/strings.cpp",
               "mpit/text/format.cpp"]
    flags = ["-std=c++23", "-Impit", "-fsanitize=fuzzer,address,undefined"]
    flags += ["-fno-sanitize-recover=all", "-o", tmp_path / "fuzzer"]
    run(["clang++-22", *sources, *flags], cwd=source_root, check=True, timeout=600)
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "seed").write_text(CONFIG + "export a='b #' # c\nd=\u201c\"\u201d\n")
    options = ["-seed=1", "-runs=10000", "-max_len=200", "-rss_limit_mb=1024"]
    run([tmp_path / "fuzzer", *options, "corpus"], cwd=tmp_path, check=True, timeout=600)
