"""An OpenID Connect provider on loopback, which vouches for whomever the test says."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

CLIENT_ID, CLIENT_SECRET = "steadychat", "the-client-secret"
PAGE = '<!DOCTYPE html><title>Acme</title><form method="post"><button>Approve</button></form>'


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.person = {"sub": "g-1", "preferred_username": "grace", "email": "grace@example.org"}
        self.in_id_token = {}
        self.requests = {}  # by the code that answered each
        self.issued = []
        self.env = {
            "STEADYCHAT_OIDC_ISSUER": self.url,
            "STEADYCHAT_OIDC_CLIENT_ID": CLIENT_ID,
            "STEADYCHAT_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "STEADYCHAT_OIDC_NAME": "Acme",
        }

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def approve(self, url):
        """Returns where the browser goes next."""
        self.asked = self.requests[code := secrets.token_hex()] = dict(parse_qsl(urlsplit(url).query))
        return f"{self.asked['redirect_uri']}?{urlencode({'code': code, 'state': self.asked['state']})}"

    def tokens_for(self, form):
        asked = self.requests.pop(form["code"])
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert proof.decode().rstrip("=") == asked["code_challenge"]
        assert (form["client_secret"], form["redirect_uri"]) == (CLIENT_SECRET, asked["redirect_uri"])
        now = int(time.time())
        claims = {
            "iss": self.url,
            "aud": CLIENT_ID,
            "sub": self.person["sub"],
            "exp": now + 60,
            "auth_time": now,
        }
        tokens = {name: secrets.token_hex() for name in ("access_token", "refresh_token")}
        tokens["id_token"] = jwt.encode(claims | self.in_id_token, self.key, "ES256", {"kid": "1"})
        self.issued += tokens.values()
        return tokens | {"token_type": "Bearer"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        match urlsplit(self.path).path:
            case "/.well-known/openid-configuration":
                url = self.server.url
                endpoints = {
                    f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")
                }
                self.answer(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}))
            case "/authorization":
                self.answer(PAGE, "text/html")
            case "/userinfo" if self.headers["Authorization"].removeprefix("Bearer ") in self.server.issued:
                self.answer(json.dumps(self.server.person))
            case _:
                self.send_error(404)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self.answer(json.dumps(self.server.tokens_for(form)))
        else:
            self.send_response(303)
            self.send_header("Location", self.server.approve(self.path))
            self.end_headers()

    def answer(self, body, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
