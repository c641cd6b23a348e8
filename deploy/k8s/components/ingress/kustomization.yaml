# Gateway API routes. The Gateway, which ends TLS, is the cluster's own.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - network-policies.yaml
  - routes.yaml
