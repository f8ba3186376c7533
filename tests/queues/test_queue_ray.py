"""A batch on a real Ray cluster, whose workers take the library from a real Chroma server."""

import pytest
from queue_kit import read_reports, screenshot, start_batch, wait_for_first_reports, write_posts

from assistant.batch.runner import check_queue
from assistant.batch.sources import read_posts
from assistant.settings import Settings
from assistant.wiring import Services
from evaluation.local_cluster import chroma_server, ray_cluster
from retrieval.tidy import new_check

pytest.importorskip("ray.data")
RUMOUR = "The harbour bridge in Port Ellen collapsed last night."


def test_results_equal_a_local_run_although_a_worker_is_killed(tmp_path):
    for name in ("models", "tools"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('not Postcheck')")
    posts, out = write_posts(tmp_path / "a.jsonl", 61), tmp_path / "out.jsonl"
    (tmp_path / "shot.png").write_bytes(screenshot(RUMOUR))
    with posts.open("a") as file:
        file.write(f'{{"text": "{RUMOUR}"}}\n{{"image": "shot.png"}}\n{{oops\n')
    with chroma_server(tmp_path) as server:
        sender = Services(Settings(home=tmp_path / "home", chroma_server=server))
        sender.library.ensure_starter()
        own = new_check(RUMOUR, url="https://example.com/bridge", publisher="Post", rating="False")
        sender.library.add([own])
        local = list(check_queue(sender, read_posts(posts, own_files=True), ["verdict"]))
        sender.library.close()
        with ray_cluster(tmp_path) as cluster:
            settings = cluster.environment | {
                "POSTCHECK_HOME": str(tmp_path / "home"),
                "POSTCHECK_CHROMA_SERVER": server,
            }
            options = ["--only", "verdict", "--ray", cluster.address, "--workers", "2"]
            command = start_batch(tmp_path, posts, "--out", out, *options, settings=settings)
            try:
                wait_for_first_reports(command, out)
                workers = cluster.workers()
                assert workers and not out.exists()
                for worker in workers:
                    worker.kill()
                _, progress = command.communicate(timeout=600)
            finally:
                command.kill()
    assert command.returncode == 0, progress
    assert read_reports(out) == [report.model_dump(mode="json") for report in local]
    assert [report.main_claim.matches[0].url for report in local[-3:-1]] == [own.url] * 2
