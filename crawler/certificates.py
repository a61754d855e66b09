"""The root certificates that HTTPS is checked against."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import certifi

_VARIABLE = "SSL_CERT_FILE"


@contextmanager
def root_certificates() -> Iterator[None]:
    """Trust certifi's roots and the system's, unless the user names a file of their own.

    Scrapy's OpenSSL finds no roots on Windows and macOS, and this variable is its only public way to be given some.
    The system's store matters behind a proxy that signs with a company's own root.
    """
    if os.environ.get(_VARIABLE):
        yield
        return
    system = map(ssl.DER_cert_to_PEM_cert, ssl.create_default_context().get_ca_certs(binary_form=True))
    with TemporaryDirectory() as folder:
        bundle = Path(folder, "roots.pem")
        bundle.write_bytes(b"\n".join([Path(certifi.where()).read_bytes(), *map(str.encode, system)]))
        os.environ[_VARIABLE] = str(bundle)
        try:
            yield
        finally:
            del os.environ[_VARIABLE]
