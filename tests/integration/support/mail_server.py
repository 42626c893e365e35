"""An SMTP server on 127.0.0.1. It adds each mail that it takes to a file, as a line of JSON."""

import argparse
import asyncio
import email
import email.policy
import json
import re
import ssl
from email.message import EmailMessage
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("port", type=int)
parser.add_argument("mailbox", type=Path)
parser.add_argument("--identity", nargs=2, metavar=("CERTIFICATE", "KEY"))
parser.add_argument("--tls", choices=["offered", "required", "from-the-start"], default="offered")
parser.add_argument("--login", metavar="USER:PASSWORD", help="demand this login")
parser.add_argument("--recipients", default="", help="refuse those that do not match this pattern")
options = parser.parse_args()


def body_of(message: EmailMessage, kind: str) -> str:
    part = message.get_body((kind,))
    return str(part.get_content()) if part else ""


class Mailbox:
    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, _: list[str]
    ) -> str:
        if not re.search(options.recipients, address):
            return "550 5.1.1 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw = envelope.original_content or b""
        message = email.message_from_bytes(raw, policy=email.policy.default)
        recipients = [to.addr_spec for to in message["To"].addresses]
        if recipients != envelope.rcpt_tos:
            return "554 5.6.0 The header and the envelope name different recipients"
        mail = {
            "from": message["From"].addresses[0].addr_spec,
            "to": recipients,
            "subject": message["Subject"],
            "text": body_of(message, "plain"),
            "html": body_of(message, "html"),
            "message_id": message["Message-ID"],
            "raw": raw.decode(),
        }
        with options.mailbox.open("a") as mailbox:
            mailbox.write(json.dumps(mail) + "\n")
        return "250 OK"


def authenticate(
    server: SMTP, session: Session, envelope: Envelope, mechanism: str, given: LoginPassword
) -> AuthResult:
    return AuthResult(success=b":".join(given).decode() == options.login, handled=False)


async def serve() -> None:
    tls = None
    if options.identity:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*options.identity)
    is_from_the_start = options.tls == "from-the-start"

    def converse() -> SMTP:
        return SMTP(
            Mailbox(),
            hostname="mail.example.com",
            tls_context=None if is_from_the_start else tls,
            require_starttls=options.tls == "required",
            authenticator=authenticate,
            auth_required=options.login is not None,
            # Keeping a password off a plain connection is the client's job, which a test checks.
            auth_require_tls=False,
        )

    server = await asyncio.get_running_loop().create_server(
        converse, "127.0.0.1", options.port, ssl=tls if is_from_the_start else None
    )
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(serve())
