"""A state machine from its definition file, with its schedule."""

from collections.abc import Mapping

from aws_cdk import ArnFormat, Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_scheduler as scheduler
from aws_cdk import aws_scheduler_targets as targets
from aws_cdk import aws_stepfunctions as sfn
from constructs import Construct

from statemachines import definition_path


class Machine(Construct):
    """`arn` is spelt out from the name, so that the machine and its own functions can be granted it without a cycle."""

    def __init__(
        self,
        scope: Construct,
        name: str,
        *,
        definition: str,
        functions: Mapping[str, lambda_.IFunction],
        bucket: s3.IBucket,
        manifests: str,
        schedule: str,
        machine_name: str = "",
    ) -> None:
        super().__init__(scope, name)
        stack, path = Stack.of(self), definition_path(definition)
        machine_name = machine_name or stack.stack_name
        used = {key: function for key, function in functions.items() if f"${{{key}}}" in path.read_text()}
        substitutions = {key: function.function_arn for key, function in used.items()}
        self.machine = sfn.StateMachine(
            self,
            "Machine",
            state_machine_name=machine_name,
            definition_body=sfn.DefinitionBody.from_file(str(path)),
            definition_substitutions=substitutions | {"bucket": bucket.bucket_name},
        )

        def arn(resource: str, suffix: str = "") -> str:
            return stack.format_arn(
                service="states",
                resource=resource,
                resource_name=machine_name + suffix,
                arn_format=ArnFormat.COLON_RESOURCE_NAME,
            )

        self.arn = arn("stateMachine")
        for function in used.values():
            function.grant_invoke(self.machine)
        bucket.grant_read(self.machine, f"{manifests}*")
        # A Distributed Map runs its children as executions of the same machine.
        children = [arn("execution", ":*"), arn("execution", "/*")]
        for actions, resources in (
            (["states:StartExecution"], [self.arn]),
            (["states:DescribeExecution", "states:StopExecution"], children),
        ):
            self.machine.add_to_role_policy(iam.PolicyStatement(actions=actions, resources=resources))

        scheduler.Schedule(
            self,
            "Schedule",
            schedule=scheduler.ScheduleExpression.expression(schedule),
            target=targets.StepFunctionsStartExecution(
                self.machine, input=scheduler.ScheduleTargetInput.from_object({})
            ),
        )
