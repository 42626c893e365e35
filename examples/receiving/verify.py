import hashlib
import hmac
import re
import time


def is_genuine(body: bytes, signature: str, secret: str) -> bool:
    """`body` is the raw request body, and `signature` its X-BeepClock-Signature header."""
    key = secret.strip().encode()
    sent = re.search(r"(?:^|,)\s*t=([0-9]{1,12})\s*(?:,|$)", signature)
    if not key or not sent or abs(time.time() - int(sent[1])) > 300:
        return False
    expected = hmac.new(key, f"{sent[1]}.".encode() + body, hashlib.sha256).hexdigest()
    # During a rotation there is one v1 for each secret.
    offered = re.findall(r"\bv1=([0-9a-f]{64})\b", signature.lower())
    return any(hmac.compare_digest(expected, each) for each in offered)
