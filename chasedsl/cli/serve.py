import errno
import os
import socket
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import click

from chasedsl.about import is_script
from chasedsl.cli import common, console
from chasedsl.problems import Problem, fault
from chasedsl.text import inert

_MOST_CONNECTIONS = 300


@click.command("serve")
@click.argument("path", type=common.PATH, metavar="[FOLDER or FILE]", default=".")
@click.option("--share", is_flag=True, help="Let phones and a television on your network in, each by its own link.")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, metavar="N", help="Default: 8642.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@common.plugin_options
def command(path: Path, share: bool, port: int, no_browser: bool, plugins: tuple[Path, ...]) -> None:
    """Write and run chases in your browser.

    Your scripts and saved games are the files in the folder. Ctrl-C stops it, and loses nothing.

    \b
    Example:
      chase serve
      chase serve my-campaign --share
    """
    import webbrowser

    import uvicorn

    from chasedsl.web.app import Server
    from chasedsl.web.folder import LOG, Folder
    from chasedsl.web.keys import Keys

    if not (path.is_dir() or (path.is_file() and (is_script(path) or path.suffix.lower() == LOG))):
        raise fault("there is no such folder, script or saved game", str(path), "alone, chase serve opens this folder")
    folder = Folder(path if path.is_dir() else path.resolve().parent)
    page = (
        "" if path.is_dir() else f"{'write' if is_script(path) else 'table'}/{quote(os.fsencode(path.resolve().name))}"
    )
    with _listening(port, share=share) as listener:
        port, keys = listener.getsockname()[1], Keys(Path(click.get_app_dir("chasedsl"), "keys"), folder.root)
        address = f"http://{_network_address() if share else '127.0.0.1'}:{port}"
        server, link = (
            Server(folder, plugins, keys, address, is_shared=share),
            f"http://127.0.0.1:{port}/#{keys.gm}/{page}",
        )
        if not os.access(folder.root, os.W_OK):
            console.report([Problem("nothing can be saved in this folder", str(folder.root), warning=True)])
        if not keys.are_kept:
            console.report([Problem("the links cannot be kept, so a restart will need new ones", warning=True)])
        reach = (
            f"Shared on your network, at {address}. Give the players their links from the table."
            if share
            else "Only this computer can reach it. For phones, add --share."
        )
        console.write(
            f"Serving {inert(str(folder.root))}\n{reach}\n\n  {link}\n\nThat address is the GM's alone. Ctrl-C stops.\n"
        )
        if not no_browser:
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        config = uvicorn.Config(
            server.app(),
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ws="none",
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        uvicorn.Server(config).run([listener])


def _listening(port: int, *, share: bool) -> socket.socket:
    try:
        listener = socket.create_server(("" if share else "127.0.0.1", port))
    except OSError as error:
        why = (
            "another program is using it, perhaps another chase serve"
            if error.errno == errno.EADDRINUSE
            else error.strerror
        )
        raise fault(
            f"cannot listen on port {port}: {why}", hint=f"stop that one, or add --port {port % 65535 + 1}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _network_address() -> str:
    """The one that the way out starts from. To connect such a socket sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            raise fault("this computer is on no network", hint="join one, or leave out --share") from None
        return str(probe.getsockname()[0])
