"""The stacks, which connect the constructs and grant access."""

from aws_cdk import App, CfnOutput, Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_secretsmanager as secrets
from constructs import Construct

from infra.callback_api import CallbackApi
from infra.functions import Functions
from infra.machine import Machine
from infra.stores import Buckets, Documents, Network, Search
from lambdas.table import Needs

COMPREHEND_ACTIONS = [
    f"comprehend:BatchDetect{analysis}" for analysis in ("DominantLanguage", "Sentiment", "Entities", "KeyPhrases")
]


class StorageStack(Stack):
    def __init__(self, scope: Construct, name: str) -> None:
        super().__init__(scope, name)
        self.network = Network(self, "Network")
        self.buckets = Buckets(self, "Buckets")
        self.documents = Documents(self, "Documents", network=self.network)
        self.search = Search(self, "Search", network=self.network)
        CfnOutput(self, "ProcessingBucket", value=self.buckets.processing.bucket_name)
        CfnOutput(self, "AttachmentsBucket", value=self.buckets.attachments.bucket_name)
        CfnOutput(self, "SearchEndpoint", value=self.search.domain.domain_endpoint)


class FeedbackStack(Stack):
    def __init__(
        self, scope: Construct, name: str, *, storage: StorageStack, schedule: str, etranslation_secret: str | None
    ) -> None:
        super().__init__(scope, name)
        bucket, login = storage.buckets.processing, storage.documents.cluster.secret
        assert login is not None
        environment = {
            "HEMICYCLE_DOCUMENTS_SECRET": login.secret_arn,
            "HEMICYCLE_PROCESSING_STORE": f"s3://{bucket.bucket_name}",
            "HEMICYCLE_MODELS_STORE": f"s3://{bucket.bucket_name}",
            "HEMICYCLE_SEARCH_URL": f"https://{storage.search.domain.domain_endpoint}:443",
            "HEMICYCLE_SEARCH_SIGNED": "true",
            "HEMICYCLE_ANALYSER": "comprehend",
            # Only /tmp can be written to.
            "HF_HOME": "/tmp/huggingface",
        }
        functions = Functions(self, "Functions", network=storage.network, environment=environment)
        api = CallbackApi(self, "Callbacks", handler=functions.by_name["translation_callback"])
        machine = Machine(
            self, "Feedback", definition="feedback", functions=functions.by_name, bucket=bucket, schedule=schedule
        )

        for function in functions.by_name.values():
            login.grant_read(function)
        for function in functions.needing(Needs.READ_FILES):
            bucket.grant_read(function)
        for function in functions.needing(Needs.WRITE_FILES):
            bucket.grant_read_write(function)
        for function in functions.needing(Needs.SEARCH):
            storage.search.domain.grant_read_write(function)
        for function in functions.needing(Needs.COMPREHEND):
            # Comprehend's built-in models are not resources.
            function.add_to_role_policy(iam.PolicyStatement(actions=COMPREHEND_ACTIONS, resources=["*"]))
        for function in functions.needing(Needs.TASK_TOKENS):
            function.add_to_role_policy(
                iam.PolicyStatement(actions=["states:SendTaskSuccess"], resources=[machine.arn])
            )

        if etranslation_secret:
            account = secrets.Secret.from_secret_name_v2(self, "ETranslation", etranslation_secret)
            for function in functions.by_name.values():
                function.add_environment("HEMICYCLE_TRANSLATOR", "etranslation")
            for function in functions.needing(Needs.ETRANSLATION):
                account.grant_read(function)
                function.add_environment("HEMICYCLE_ETRANSLATION_SECRET", etranslation_secret)
                function.add_environment("HEMICYCLE_CALLBACK_URL", api.url)
        CfnOutput(self, "StateMachine", value=machine.machine.state_machine_arn)
        CfnOutput(self, "CallbackUrl", value=api.url)


def add_stacks(app: App) -> None:
    FeedbackStack(
        app,
        "HemicycleFeedback",
        storage=StorageStack(app, "HemicycleStorage"),
        schedule=app.node.try_get_context("schedule") or "rate(1 hour)",
        etranslation_secret=app.node.try_get_context("etranslationSecret"),
    )
