"""One Lambda function for each row of lambdas/table.py, each with a role of its own."""

from collections.abc import Mapping
from typing import Any

from aws_cdk import Duration, Size
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from constructs import Construct

from infra.bundles import build_bundle
from infra.stores import PRIVATE, Network
from lambdas.machines import MachineFunction
from lambdas.table import FUNCTIONS, DatasetFunction, Function, Needs


def function_for(
    scope: Construct, row: Function | DatasetFunction | MachineFunction, *, disk: bool, **more: Any
) -> lambda_.Function:
    return lambda_.Function(
        scope,
        row.name.title().replace("_", ""),
        runtime=lambda_.Runtime.PYTHON_3_13,
        architecture=lambda_.Architecture.X86_64,
        code=lambda_.Code.from_asset(str(build_bundle(row.bundle))),
        handler=f"{row.module}.handler",
        memory_size=row.memory,
        timeout=Duration.seconds(row.timeout),
        ephemeral_storage_size=Size.gibibytes(10) if disk else None,
        logging_format=lambda_.LoggingFormat.JSON,
        log_group=logs.LogGroup(scope, f"{row.name}-logs", retention=logs.RetentionDays.THREE_MONTHS),
        **more,
    )


class Functions(Construct):
    def __init__(self, scope: Construct, name: str, *, network: Network, environment: Mapping[str, str]) -> None:
        super().__init__(scope, name)
        self.by_name = {
            row.name: function_for(
                self,
                row,
                # Exports, models, Tesseract and output files pass through the temporary disk.
                disk=bool({Needs.WRITE_FILES, Needs.ATTACHMENTS, Needs.HARVESTS} & set(row.needs)),
                environment=dict(environment),
                vpc=network.vpc,
                vpc_subnets=PRIVATE,
                security_groups=[network.clients],
            )
            for row in FUNCTIONS.values()
        }

    def needing(self, need: Needs) -> list[lambda_.Function]:
        return [self.by_name[row.name] for row in FUNCTIONS.values() if need in row.needs]
