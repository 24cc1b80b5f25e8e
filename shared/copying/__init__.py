"""Copying an index between OpenSearch or Elasticsearch clusters."""
