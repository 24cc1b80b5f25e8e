"""Translation through a service that answers by callback."""
