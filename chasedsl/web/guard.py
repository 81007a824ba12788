"""What every request must pass, and what every response carries."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    """A page from elsewhere must not reach this server, not even by a name that has been pointed at it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, (address, port) = Headers(scope=scope), scope["server"]
        host = headers.get("host", "")
        is_ours = host in (f"{name}{f':{port}' * (port != 80)}" for name in ("localhost", address))

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        is_own_page = headers.get("origin", f"http://{host}") == f"http://{host}"
        refusal = PlainTextResponse("Open the address that chase serve printed.", 403)
        await (self.app if is_ours and is_own_page else refusal)(scope, receive, guarded)
