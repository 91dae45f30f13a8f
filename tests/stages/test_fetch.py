"""Encoders are fetched from a stand-in hub on loopback, and then load without it."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file

from earmark.cli.profile import profile_text
from earmark.core.errors import EarmarkError
from earmark.core.workspace import Workspace
from earmark.models.shared.encoders import EncoderConfig, build_encoder
from earmark.stages import check, fetch
from tests.encoders import save_wavlm
from tests.graph import ROOT

COMMIT = "c0ffee" + "0" * 34


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The paper profile, checked."""
    monkeypatch.chdir(tmp_path)
    Path("pipeline").symlink_to(ROOT / "pipeline")
    Path("params.yaml").write_text(profile_text(ROOT / "pipeline/profiles/paper.yaml"))
    check.run(made := Workspace())
    return made


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It holds microsoft/wavlm-large as a tiny one, with pickled weights and a needless file."""
    folder = Path(save_wavlm(tmp_path / "served"))
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").rename(folder / "needless.safetensors")
    (folder / "README.md").write_text("---\nlicense: mit\n---\n")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked.append(self.path)
            path = folder / self.path.rpartition("/")[2]
            held = path.exists() and "/microsoft/wavlm-large/" in self.path
            content = path.read_bytes() if held else b""
            self.send_response(200 if held else 404)
            if not held:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.folder = [], folder
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(constants, name, value)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_each_run_fetches_its_own_encoder_which_then_needs_no_network(workspace, hub):
    def wanted(entry):
        listed = json.loads(workspace.data("code", f"{entry}.pretrained").read_text())
        return [model["name"] for model in listed]

    assert wanted("localizers.bam") == wanted("runs.damos") == ["microsoft/wavlm-large"]
    assert wanted("runs.mosa_net_plus") == ["openai/whisper-large-v3"]
    fetch.run(workspace, "runs.dnsmos_pro")
    assert not hub.asked

    fetch.run(workspace, "runs.damos")
    [record] = json.loads(workspace.data("pretrained", "runs.damos.json").read_text())
    weights = hub.folder / "pytorch_model.bin"
    assert record["sha256"][weights.name] == hashlib.sha256(weights.read_bytes()).hexdigest()
    assert (record["revision"], record["licence"]) == (COMMIT, "mit")
    assert not any("needless" in path for path in hub.asked)

    hub.asked.clear()
    encoder = build_encoder(EncoderConfig())
    assert not hub.asked and encoder.config.pretrained["card"]["revision"] == COMMIT
    served = torch.load(weights)
    assert all(value.equal(served[key]) for key, value in encoder.network.state_dict().items())

    with pytest.raises(EarmarkError, match="'facebook/wav2vec2-base' is not a folder"):
        fetch.run(workspace, "runs.ssl_mos")


def test_a_folder_that_lacks_a_file_is_named(tmp_path):
    Path(folder := save_wavlm(tmp_path), "model.safetensors").unlink()
    with pytest.raises(EarmarkError, match=r"has no model\.safetensors or pytorch_model\.bin"):
        build_encoder(EncoderConfig(name=folder))
