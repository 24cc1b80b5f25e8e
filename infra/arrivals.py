"""Starts the feedback machine when files land under `intake/`."""

from aws_cdk import Duration
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_sqs as sqs
from aws_cdk import aws_stepfunctions as sfn
from aws_cdk.aws_lambda_event_sources import SqsEventSource
from constructs import Construct

from infra.functions import function_for
from lambdas.table import START_RUN
from shared.feedback import keys


class Arrivals(Construct):
    """The queue gathers a minute's events into one call, and holds them for as long as a run is under way."""

    def __init__(self, scope: Construct, name: str, *, bucket: s3.IBucket, machine: sfn.IStateMachine) -> None:
        super().__init__(scope, name)
        queue = sqs.Queue(self, "Queue", visibility_timeout=Duration.minutes(3), enforce_ssl=True)
        landed = {"bucket": {"name": [bucket.bucket_name]}, "object": {"key": [{"prefix": keys.INTAKE}]}}
        events.Rule(
            self,
            "Rule",
            event_pattern=events.EventPattern(source=["aws.s3"], detail_type=["Object Created"], detail=landed),
            # A file's name may be a respondent's, and only the time is needed.
            targets=[targets.SqsQueue(queue, message=events.RuleTargetInput.from_object({"landed": True}))],
        )
        function = function_for(
            self, START_RUN, disk=False, environment={"HEMICYCLE_MACHINE": machine.state_machine_arn}
        )
        machine.grant(function, "states:ListExecutions", "states:StartExecution")
        # Two is the least concurrency that a queue allows. Should both calls start a run, the lease orders them.
        function.add_event_source(
            SqsEventSource(
                queue,
                batch_size=5000,
                max_batching_window=Duration.minutes(1),
                max_concurrency=2,
                report_batch_item_failures=True,
            )
        )
