"""Real web servers on loopback, and Netlify's matcher, that say where a URL is sent."""

import atexit
import http.client
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from ada_url import URL

NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;
events {{}}
http {{
    access_log off;
    client_body_temp_path {folder}/1; proxy_temp_path {folder}/2; fastcgi_temp_path {folder}/3;
    uwsgi_temp_path {folder}/4; scgi_temp_path {folder}/5;
    server {{ listen 127.0.0.1:{port}; root {folder}/site; include {folder}/rules; }}
}}
"""
APACHE = """
LoadModule mpm_prefork_module {modules}/mod_mpm_prefork.so
LoadModule authz_core_module {modules}/mod_authz_core.so
LoadModule dir_module {modules}/mod_dir.so
LoadModule rewrite_module {modules}/mod_rewrite.so
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {folder}/pid
ErrorLog {folder}/log
DocumentRoot {folder}/site
<Directory {folder}/site>
    AllowOverride FileInfo
</Directory>
<VirtualHost *>
    AllowEncodedSlashes NoDecode
    Include {folder}/rules
</VirtualHost>
"""
APACHE_MODULES = Path("/usr/lib/apache2/modules")


def _program(name, package):
    found = shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/sbin")
    if not found or (name == "apache2" and not APACHE_MODULES.is_dir()):
        pytest.skip(f"install Debian's {package} to run this test")
    return found


@contextmanager
def serving(server, rules):
    """Yield a function from a URL to its 301 redirect, or None."""

    def location(url):
        status, found = answer(url)
        assert status in (200, 301, 404), (status, url)
        return found

    with answering(server, rules) as answer:
        yield location


@contextmanager
def answering(server, rules):
    """Yield a function from a URL to its status and location. One server answers for all hosts."""
    if server == "netlify":
        assert _ask_netlify(rules=str(rules)) == []
        yield _netlify_answer
        return
    # Not pytest's folder, which an Apache that has given up root could not enter.
    with tempfile.TemporaryDirectory() as name, socket.socket() as probe:
        folder = Path(name)
        (folder / "site").mkdir()
        (folder / "site/index.html").write_text("home")
        (folder / "rules").touch()
        shutil.copy(rules, folder / ("site/.htaccess" if server == "htaccess" else "rules"))
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if server == "nginx":
            config = NGINX
            command = [_program("nginx", "nginx-light"), "-e", folder / "log", "-c"]
        else:
            config = APACHE + ("User #65534\nGroup #65534\n" if os.getuid() == 0 else "")
            command = [_program("apache2", "apache2-bin"), "-X", "-d", folder, "-f"]
        (folder / "conf").write_text(
            config.format(folder=folder, port=port, modules=APACHE_MODULES)
        )
        with subprocess.Popen(
            [*command, folder / "conf"], stderr=subprocess.PIPE, start_new_session=True
        ) as process:
            try:
                _wait_for(process, port)
                yield lambda url: _answer(port, url)
            finally:
                process.kill()


def _wait_for(process, port):
    for _ in range(1_500):
        assert process.poll() is None, process.stderr.read()
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    pytest.fail("the server did not start")


def _answer(port, url):
    url, connection = URL(url), http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("GET", url.pathname + url.search, headers={"Host": url.host})
        response = connection.getresponse()
        assert response.getheader("Set-Cookie") is None
        return response.status, response.getheader("Location")
    finally:
        connection.close()


@cache
def _netlify_process():
    folder = os.environ.get("WEBGRAPH_NETLIFY")
    if not (folder and shutil.which("node")):
        pytest.skip(
            "set WEBGRAPH_NETLIFY to a folder where npm has installed @netlify/redirect-matcher "
            "and @netlify/redirect-parser to run this test"
        )
    command, pipe = ["node", Path(__file__).with_name("netlify.mjs")], subprocess.PIPE
    process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, encoding="utf-8")
    atexit.register(process.communicate)
    return process


def _ask_netlify(**question):
    process = _netlify_process()
    print(json.dumps(question), file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


def _netlify_answer(url):
    if not (match := _ask_netlify(url=url)):
        return 404, None
    if match["status"] == 410:
        return 410, None
    # After matching, Netlify gives the request's query to a destination that has none.
    address, mark, fragment = match["to"].partition("#")
    return match["status"], address + ("" if "?" in address else URL(url).search) + mark + fragment
