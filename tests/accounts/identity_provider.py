"""An OpenID Connect provider on loopback, which vouches for whomever the test says."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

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
        self.discovery = {}
        self.secret = CLIENT_SECRET
        self.auth_method = "client_secret_basic"  # the one that the client is registered for
        self.unescape = unquote_plus
        self.refusal_spends_code = False
        self.refusals = 0
        self.directory = None  # the person's groups as Microsoft Graph has them, if the client may ask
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

    def refusal_of(self, form, authorization):
        method, client = "client_secret_post", [form.get("client_id"), form.get("client_secret", "")]
        if authorization:
            pair = base64.b64decode(authorization.removeprefix("Basic ")).decode().split(":", 1)
            method, client = "client_secret_basic", list(map(self.unescape, pair))
        if (method, client) == (self.auth_method, [CLIENT_ID, self.secret]):
            return None if form["code"] in self.requests else "invalid_grant"
        self.refusals += 1
        if self.refusal_spends_code:
            self.requests.pop(form["code"], None)
        return "invalid_client"

    def tokens_for(self, form):
        asked = self.requests.pop(form["code"])
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert proof.decode().rstrip("=") == asked["code_challenge"]
        assert form["redirect_uri"] == asked["redirect_uri"]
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
                endpoints = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token")}
                endpoints |= {"userinfo_endpoint": f"{url}/oidc/userinfo"} | self.server.discovery
                self.answer(json.dumps({"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}))
            case "/authorization":
                self.answer(PAGE, "text/html")
            case "/oidc/userinfo" if self.has_token():
                self.answer(json.dumps(self.server.person))
            case _:
                self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/token":
            self.answer_token(dict(parse_qsl(body)))
        elif self.path == "/v1.0/me/checkMemberGroups":
            self.answer_graph(json.loads(body)["groupIds"])
        else:
            self.send_response(303)
            self.send_header("Location", self.server.approve(self.path))
            self.end_headers()

    def has_token(self):
        return self.headers["Authorization"].removeprefix("Bearer ") in self.server.issued

    def answer_token(self, form):
        if error := self.server.refusal_of(form, self.headers["Authorization"]):
            self.answer(json.dumps({"error": error}), status=400)
        else:
            self.answer(json.dumps(self.server.tokens_for(form)))

    def answer_graph(self, ids):
        if self.server.directory is None or not self.has_token():
            self.send_error(403)
        elif len(ids) > 20 or any(len(each) != 36 for each in ids):
            self.send_error(400)
        else:
            self.answer(json.dumps({"value": [each for each in ids if each in self.server.directory]}))

    def answer(self, body, kind="application/json", status=200):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
