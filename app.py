"""The CDK app. `-c etranslationSecret=NAME` turns translation on; see docs/deployment.md."""

from aws_cdk import App

from infra.stacks import add_stacks

app = App()
add_stacks(app)
app.synth()
