"""Certificates and proxies, with a TLS server on loopback."""

import datetime
import ipaddress
import os
import ssl
from pathlib import Path

import certifi
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.certificates import root_certificates


@pytest.fixture
def root(tmp_path, site, pages, monkeypatch):
    """The site's self-signed certificate. As on Windows and macOS, OpenSSL's own paths hold no roots."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test root")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .add_extension(x509.BasicConstraints(True, None), True)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (tmp_path / "root.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    site.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    site.tls.load_cert_chain(tmp_path / "root.pem", tmp_path / "key.pem")
    site.url = site.url.replace("http:", "https:")
    site.routes["/item/甲"] = pages.baike("甲")
    for variable in list(os.environ):
        if variable.lower().endswith("_proxy") or variable == "SSL_CERT_FILE":
            monkeypatch.delenv(variable)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    return tmp_path / "root.pem"


def test_certifis_roots_are_trusted_and_no_others(crawl, site, root, tmp_path):
    def accept():
        connection, address = site.socket.accept()
        return site.tls.wrap_socket(connection, server_side=True), address

    site.get_request = accept
    assert "certificate is not trusted" in crawl("baike", ["甲"], exit_code=1)
    # The crawl runs in this folder, so it imports this certifi.
    (tmp_path / "certifi.py").write_text(f"def where(): return {str(root)!r}", encoding="utf-8")
    crawl("baike", ["甲"])
    assert crawl.titles() == ["甲"]


def test_an_http_proxy_is_used_and_a_socks_one_refused(crawl, site, root, monkeypatch):
    address = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("SSL_CERT_FILE", str(root))
    monkeypatch.setenv("https_proxy", f"socks5://{address}")
    assert "SOCKS proxy" in crawl("baike", ["甲"], settings={"HTTPPROXY_ENABLED": True}, exit_code=1)
    monkeypatch.setenv("https_proxy", f"http://{address}")
    crawl("baike", ["甲"], settings={"HTTPPROXY_ENABLED": True})
    assert crawl.titles() == ["甲"] and site.requests[0] == f"CONNECT {address}"


def test_the_systems_roots_are_added(root, monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda self, _: self.load_verify_locations(root))
    with root_certificates():
        bundle = Path(os.environ["SSL_CERT_FILE"]).read_bytes()
    assert root.read_bytes() in bundle and Path(certifi.where()).read_bytes() in bundle
    assert "SSL_CERT_FILE" not in os.environ
