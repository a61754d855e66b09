"""What the two installs and the containers are made from."""

import tomllib

import yaml


def test_the_light_install_bounds_its_libraries_as_the_full_one_does(repository):
    light, full = (
        tomllib.loads((repository / name).read_text("utf-8"))["project"]
        for name in ("light/pyproject.toml", "pyproject.toml")
    )
    assert set(light["dependencies"]) <= {*full["dependencies"], *full["optional-dependencies"]["server"]}


def test_only_one_service_needs_a_gpu_and_those_that_download_get_the_proxy(repository):
    services = yaml.safe_load((repository / "docker-compose.yml").read_text("utf-8"))["services"]
    assert [name for name, service in services.items() if "deploy" in service] == ["train-gpu"]
    for name in ("crawl", "train", "train-gpu"):
        assert {"HF_ENDPOINT", "HTTPS_PROXY", "https_proxy"} <= set(services[name]["environment"])
