"""Takes eTranslation's callbacks from API Gateway."""

from base64 import b64decode
from typing import Any

from shared.application import application
from shared.feedback.translation.receiving import receive


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    app = application()
    content = event.get("body") or ""
    body = b64decode(content) if event.get("isBase64Encoded") else content.encode()
    query = event.get("queryStringParameters") or {}
    status = receive(event["pathParameters"]["ticket"], body, query, app.store, app.workflow)
    return {"statusCode": status.value, "headers": {"Content-Type": "text/plain"}, "body": status.phrase}
