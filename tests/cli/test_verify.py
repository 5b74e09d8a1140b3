import json

from support.cli import run


def test_a_certificate_is_written_and_verified(tmp_path):
    solved = run("solve", "paper", "--finish", "land", "--certificate", "proof", cwd=tmp_path)
    assert solved.returncode == 0, solved.stderr
    accepted = run("verify", "proof", "--course", "paper", "--finish", "land", cwd=tmp_path)
    assert accepted.returncode == 0
    assert accepted.stdout.startswith("Accepted: on the course 'paper'")
    assert accepted.stdout.endswith("the shortest path has exactly 10 moves.\n")

    verdict = json.loads(run("verify", "proof", "--json", cwd=tmp_path).stdout)
    assert (verdict["accepted"], verdict["moves"], verdict["rules"]["finish"]) == (True, 10, "land")

    rejected = run("verify", "proof", "--course", "paper", "--json", cwd=tmp_path)
    assert rejected.returncode == 1
    assert "it has finish = land, not stop" in json.loads(rejected.stdout)["reason"]


def test_bad_usage_is_not_a_rejection(tmp_path):
    missing = run("verify", tmp_path / "nowhere")
    assert (missing.returncode, "no such folder" in missing.stderr) == (2, True)
    stray = run("verify", tmp_path, "--max-speed", "2")
    assert (stray.returncode, "--max-speed needs --course" in stray.stderr) == (2, True)
    empty = run("verify", tmp_path)
    assert (empty.returncode, empty.stdout) == (1, "Rejected: claim.json: the file is missing.\n")
