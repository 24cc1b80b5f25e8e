"""The CDK app. docs/deployment.md lists its context values."""

from aws_cdk import App

from infra.stacks import add_stacks

app = App()
add_stacks(app)
app.synth()
