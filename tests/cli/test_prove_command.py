import subprocess
import sys


def test_a_written_proof_verifies_and_half_of_it_does_not(run_cli, tmp_path):
    proof = tmp_path / "win.proof"
    assert run_cli("prove", "e5 d5 e4 e3", "--out", proof).returncode == 0
    assert run_cli("verify", proof).stdout.startswith("Verified: x wins in 5 from e5 d5 e4 e3")
    text = proof.read_text()
    refused = run_cli("verify", "-", input=text[: len(text) // 2])
    assert (refused.returncode, refused.stdout) == (2, "")
    assert refused.stderr.startswith("fastsearch: the proof fails at step ")


def test_a_draw_has_no_proof_and_the_old_file_stays(run_cli, tmp_path):
    (proof := tmp_path / "old.proof").write_text("fastsearch proof 1")
    result = run_cli("prove", "-", "--rules", "3x3:3d", "--out", proof)
    assert (result.returncode, proof.read_text()) == (1, "fastsearch proof 1")
    assert "the position is a draw" in result.stderr


def test_verify_loads_nothing_of_the_engine():
    code = "import sys, fastsearch_cli.commands.verify; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fastsearch.proofs.checker" in modules
    banned = ("numba", "numpy", "fastsearch.engine")
    assert not [module for module in modules if module.startswith(banned)]


def test_a_draw_is_proven_when_asked(run_cli, tmp_path):
    proof, position = tmp_path / "draw.proof", ("b2", "--rules", "3x3:3d")
    assert "--draws" in run_cli("prove", *position, "--out", proof).stderr
    assert run_cli("prove", *position, "--draws", "--out", proof).returncode == 0
    lines = proof.read_bytes().split(b"\n")
    assert lines[:3] == [b"fastsearch proof 2", b"rules 3x3:3d", b"position b2"]
    assert lines[3].removeprefix(b"claim draw with ") in (b"a1", b"a3", b"c1", b"c3")
    assert run_cli("verify", proof, "--uncompiled").stdout.startswith("Verified: draw with ")
    with proof.open("rb") as file:
        assert run_cli("verify", "-", input=None, stdin=file).returncode == 0
