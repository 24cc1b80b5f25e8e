from http.client import HTTPConnection

import requests

from cli.local.endpoints import CALLBACKS_IN_TEN_SECONDS, MAX_BODY_BYTES, Callbacks, Services


def not_found(function, event):
    return {"result": {"statusCode": 404, "body": ""}}


def test_callbacks_are_throttled():
    with Callbacks(0, not_found) as endpoint:
        statuses = [endpoint.answer("/callbacks/x", "", b"").status for _ in range(CALLBACKS_IN_TEN_SECONDS + 1)]
    assert statuses == [404] * CALLBACKS_IN_TEN_SECONDS + [429]


def test_an_oversized_callback_is_refused_unread():
    with Callbacks(0, not_found) as endpoint:
        connection = HTTPConnection(*endpoint.server.server_address)
        connection.request("POST", "/callbacks/x", headers={"Content-Length": str(MAX_BODY_BYTES + 1)})
        assert connection.getresponse().status == 413


def test_the_local_services_answer_only_under_their_secret(tmp_path):
    (tmp_path / "manifest").write_text("[]")
    with Services(tmp_path) as services:
        assert requests.get(f"{services.url('s3')}/bucket/manifest", timeout=10).text == "[]"
        assert requests.get(f"{services.address}/guess/s3/bucket/manifest", timeout=10).status_code == 404
