# Lets the lobby fetch an OpenID Connect issuer's keys. The overlay sets TIENLEN_OIDC_ISSUER and
# TIENLEN_OIDC_AUDIENCES.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network-policies.yaml
