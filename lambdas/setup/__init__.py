"""What CloudFormation calls on a deployment."""
