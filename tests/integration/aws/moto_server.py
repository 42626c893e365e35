"""moto on 127.0.0.1, checking signatures and policies, with AWS's own client beside it.

Prints its URL. `POST /client` makes a call with boto3, as an administrator unless it names another
`endpoint` and `key`. `GET /sts-calls` gives the forms that STS has been sent.
"""

import json
import logging
import threading
from functools import cache

import boto3
from botocore.config import Config
from botocore.response import StreamingBody
from moto.core.authorization import ActionAuthenticatorMixin
from moto.iam.policy_conditions import CONDITION_OPERATIONS, TrustCondition
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.sts.responses import TokenResponse
from werkzeug import Request, Response
from werkzeug.serving import make_server

sts_calls = []
administrator = ("none", "yet")


def authorize_sts(self, resource="*"):
    """moto demands a signature for AssumeRoleWithWebIdentity, which has none."""
    form = {name: values[0] for name, values in self.querystring.items()}
    sts_calls.append(form)
    if form["Action"] != "AssumeRoleWithWebIdentity":
        ActionAuthenticatorMixin._authenticate_and_authorize_normal_action(self, resource)


def verify_condition(self, values, verify=TrustCondition.verify_condition):
    """In IAM a condition on a missing key is false, unless it says IfExists. In moto it is true."""
    return verify(self, values) if values else self._condition.endswith("IfExists")


TokenResponse._authenticate_and_authorize_normal_action = authorize_sts
TrustCondition.verify_condition = verify_condition
CONDITION_OPERATIONS["StringEqualsIfExists"] = CONDITION_OPERATIONS["StringEquals"]


@cache
def client(service, endpoint, key):
    config = Config(proxies={}, s3={"addressing_style": "path"})
    return boto3.client(
        service,
        region_name="eu-west-1",
        endpoint_url=endpoint,
        aws_access_key_id=key[0],
        aws_secret_access_key=key[1],
        config=config,
    )


making_a_client = threading.Lock()


def call(service, operation, parameters, endpoint=None, key=None):
    with making_a_client:
        made = client(service, endpoint or url, tuple(key or administrator))
    return getattr(made, operation)(**parameters)


def as_text(value):
    return value.read().decode() if isinstance(value, StreamingBody) else str(value)


moto = DomainDispatcherApplication(create_backend_app)
# moto is not safe for threads.
in_moto = threading.Lock()


def application(environ, start_response):
    match environ["PATH_INFO"]:
        case "/client":
            try:
                answer = Response(json.dumps(call(**Request(environ).json), default=as_text))
            except Exception as error:  # noqa: BLE001 - the test shows it
                answer = Response(repr(error), 500)
        case "/sts-calls":
            answer = Response(json.dumps(sts_calls))
        case _:
            with in_moto:
                return list(moto(environ, start_response))
    return answer(environ, start_response)


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, application, threaded=True)
url = f"http://127.0.0.1:{server.port}"
threading.Thread(target=server.serve_forever).start()

# These are the calls that INITIAL_NO_AUTH_ACTION_COUNT lets through.
user = {"UserName": "administrator"}
everything = {"Effect": "Allow", "Action": "*", "Resource": "*"}
policy = json.dumps({"Version": "2012-10-17", "Statement": [everything]})
call("iam", "create_user", user)
call("iam", "put_user_policy", {**user, "PolicyName": "all", "PolicyDocument": policy})
made = call("iam", "create_access_key", user)["AccessKey"]
administrator = (made["AccessKeyId"], made["SecretAccessKey"])
print("listening at", url, flush=True)
