"""Lets one OpenID Connect identity publish under its own prefix, and nowhere else."""

import re

from aws_cdk import Stack
from aws_cdk import aws_iam as iam
from aws_cdk import aws_s3 as s3
from constructs import Construct

from shared.building.layout import LOCAL, NAME, PUBLISHED


class Publisher(Construct):
    """An account has one provider for each issuer, shared by all its stacks, so the provider must exist already."""

    def __init__(
        self,
        scope: Construct,
        name: str,
        *,
        bucket: s3.IBucket,
        prefix: str,
        issuer: str,
        subject: str,
        audience: str = "sts.amazonaws.com",
    ) -> None:
        super().__init__(scope, name)
        if not re.fullmatch(NAME, prefix) or prefix == LOCAL:
            raise ValueError(f"A publisher's prefix must be lower-case letters, digits, - and _, and not {LOCAL!r}.")
        if not (issuer and subject and audience) or re.search(r"[*?]|\$\{", subject + audience):
            raise ValueError(f"The publisher {prefix} needs an issuer and one exact subject, with no wildcard.")
        host, own = issuer.removeprefix("https://").rstrip("/"), f"{PUBLISHED}{prefix}/*"
        provider = Stack.of(self).format_arn(service="iam", region="", resource="oidc-provider", resource_name=host)
        claims = {"StringEquals": {f"{host}:aud": audience, f"{host}:sub": subject}}
        self.role = iam.Role(self, "Role", assumed_by=iam.WebIdentityPrincipal(provider, claims))
        for statement in (
            iam.PolicyStatement(
                actions=["s3:PutObject", "s3:AbortMultipartUpload"], resources=[bucket.arn_for_objects(own)]
            ),
            iam.PolicyStatement(
                actions=["s3:ListBucket"], resources=[bucket.bucket_arn], conditions={"StringLike": {"s3:prefix": own}}
            ),
        ):
            self.role.add_to_policy(statement)
