import subprocess
import sys
from pathlib import Path

CHECKS = "not_a_server_error,status_code_conformance,response_schema_conformance"


def test_generated_requests_get_no_5xx_and_replies_as_documented(shelf, portal_url, api_token, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{portal_url}/api/openapi.json"]
    options = ["--checks", CHECKS, "--seed", "1", "--max-examples", "20", "--phases", "examples,coverage,fuzzing"]
    token = ["--header", f"Authorization: Bearer {api_token('admin')}"]
    done = subprocess.run([*command, *options, *token], cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-4000:]
    assert "Tested: 9" in done.stdout
