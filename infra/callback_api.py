"""The public address at which eTranslation calls back."""

from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_lambda as lambda_
from aws_cdk.aws_apigatewayv2_integrations import HttpLambdaIntegration
from constructs import Construct


class CallbackApi(Construct):
    """Has no access log, because each address ends in its request's secret."""

    def __init__(self, scope: Construct, name: str, *, handler: lambda_.IFunction) -> None:
        super().__init__(scope, name)
        api = gateway.HttpApi(self, "Api", create_default_stage=False)
        # At most 50 documents are in flight, and each brings two calls.
        throttle = gateway.ThrottleSettings(rate_limit=25, burst_limit=100)
        api.add_stage("Stage", stage_name="$default", auto_deploy=True, throttle=throttle)
        api.add_routes(
            path="/callbacks/{ticket}",
            methods=[gateway.HttpMethod.POST],
            integration=HttpLambdaIntegration("Callback", handler),
        )
        self.url = f"{api.api_endpoint}/callbacks"
