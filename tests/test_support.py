"""What the other suites rely on: that both set-ups are what they say, and that CI notices a skip."""

import os
import subprocess
import sys

import pytest
import redis


def test_the_cluster_set_up_uses_the_servers_whatever_the_order_of_fixtures(app, setup):
    with app.db.read() as connection:
        assert connection.dialect.name == {"embedded": "sqlite", "cluster": "postgresql"}[setup]
    if setup == "cluster":
        with redis.Redis.from_url(app.settings.broker_url.get_secret_value()) as broker:
            assert broker.dbsize() == 0


@pytest.mark.parametrize("source", ["def test_it(): pytest.skip('no')", "pytest.skip('no', allow_module_level=True)"])
def test_a_skip_fails_only_in_ci(tmp_path, source, pytestconfig):
    (tmp_path / "test_it.py").write_text(f"import pytest\n{source}")
    for ci in ("", "true"):
        environment = os.environ | {"CI": ci, "PYTHONPATH": str(pytestconfig.rootpath)}
        environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        command = [sys.executable, "-m", "pytest", "-p", "tests.support.no_skips"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ("CI allows no skips" in done.stdout) == (done.returncode in (1, 2)) == bool(ci)
