"""What stands in AWS's place on one machine: servers, workers and the Step Functions engine."""
