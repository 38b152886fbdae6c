"""Where the app is reached, which decides who must sign in."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from highlit.errors import InputError


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def hostname(authority: str) -> str:
    """The name in a Host header, or "" if it is malformed."""
    try:
        return urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True)
class Site:
    """`host` is the address that the server listens on; `public_url` is the origin of a proxy in front."""

    host: str = "127.0.0.1"
    public_url: str | None = None

    @property
    def sign_in(self) -> bool:
        return self.public_url is not None or not is_loopback(self.host)

    @property
    def encrypted(self) -> bool:
        return (self.public_url or "").startswith("https:")

    def answers_to(self, authority: str) -> bool:
        """Any other name may be a foreign site that points its DNS at this machine."""
        name = hostname(authority)
        if self.public_url:
            return name in (urlsplit(self.public_url).hostname, self.host) or is_loopback(name)
        # On a network the machine has names that we cannot know; a foreign one gets no session cookie.
        return self.sign_in or is_loopback(name)

    def origin(self, authority: str) -> str:
        return self.public_url or f"http://{authority}"


def origin_of(url: str) -> str:
    """A public address as a browser writes it in the Origin header."""
    refusal = InputError(
        f"The public URL must look like https://review.example.org, with no path, not {url!r}."
    )
    try:
        parts = urlsplit(url.lower())
        default_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        raise refusal from None
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise refusal
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if default_port else parts.netloc}"
