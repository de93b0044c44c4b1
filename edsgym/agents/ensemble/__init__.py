"""Ensemble decision systems (Anderson et al., 2019): voices, arbitrators, selection policies."""
